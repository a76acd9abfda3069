//! An image or a PDF in a turn of the user.

use std::fmt;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// An image or a PDF, as [`Request::attach`](crate::Request::attach) adds it. `Debug` leaves out its content.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Attachment {
    pub(crate) file_type: Option<FileType>,
    /// Shared, since a request is cloned for each attempt.
    base64: Arc<str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileType {
    Png,
    Jpeg,
    Gif,
    WebP,
    Pdf,
}

impl FileType {
    /// The bytes decide, because providers refuse a file that is not of its declared type, and names often lie.
    fn of(file: &[u8]) -> Option<Self> {
        match file {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(Self::Gif),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            // Readers look for a PDF's header this far, as some writers put a byte order mark or a line before it.
            _ => memchr::memmem::find(&file[..file.len().min(1024)], b"%PDF-").map(|_| Self::Pdf),
        }
    }

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::WebP => "image/webp",
            Self::Pdf => "application/pdf",
        }
    }
}

impl Attachment {
    pub(super) fn new(file: &[u8]) -> Self {
        Self { file_type: FileType::of(file), base64: STANDARD.encode(file).into() }
    }

    /// Such as `image/png`. It is `application/octet-stream` for a file that no provider takes.
    #[must_use]
    pub fn media_type(&self) -> &'static str {
        self.file_type.map_or("application/octet-stream", FileType::media_type)
    }

    /// The file, in standard Base64.
    #[must_use]
    pub fn base64(&self) -> &str {
        &self.base64
    }

    pub(crate) fn is_pdf(&self) -> bool {
        self.file_type == Some(FileType::Pdf)
    }

    pub(crate) fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type(), self.base64)
    }

    /// The bytes of the file itself.
    pub(super) fn size(&self) -> usize {
        self.base64.trim_end_matches('=').len() * 3 / 4
    }
}

/// The file in Base64.
impl From<Attachment> for String {
    fn from(file: Attachment) -> Self {
        file.base64.as_ref().into()
    }
}

/// From a file in Base64.
impl TryFrom<String> for Attachment {
    type Error = &'static str;

    fn try_from(base64: String) -> Result<Self, Self::Error> {
        STANDARD.decode(base64).map(|file| Self::new(&file)).map_err(|_| "a file is not in Base64")
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attachment").field("media_type", &self.media_type()).field("size", &self.size()).finish()
    }
}
