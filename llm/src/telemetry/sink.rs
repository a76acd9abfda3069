//! Where the lines go.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

pub(super) struct Sink {
    writer: Box<dyn Write + Send>,
    /// Whether the last line may have no end, so that the next one would be lost with it.
    is_mid_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Readers {
    AsUsual,
    OnlyOwner,
}

impl Sink {
    pub(super) fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Box::new(writer), is_mid_line: false }
    }

    pub(super) fn append_to(path: &Path, readers: Readers) -> io::Result<Self> {
        let named = |error: io::Error| io::Error::new(error.kind(), format!("cannot open {}: {error}", path.display()));
        let mut options = OpenOptions::new();
        // To read a pipe too would keep it open, and block the caller for good once its real reader has gone.
        options.create(true).append(true);
        let file = match readers {
            Readers::AsUsual => options.open(path),
            Readers::OnlyOwner => open_privately(&mut options, path),
        }
        .map_err(named)?;
        // In doubt, a blank line does no harm.
        let is_mid_line =
            file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) && last_byte(path).ok() != Some(b'\n');
        Ok(Self { is_mid_line, ..Self::new(file) })
    }

    /// Writes a line at once, so that the lines of several processes do not mix.
    pub(super) fn write(&mut self, mut line: Vec<u8>) -> io::Result<()> {
        if self.is_mid_line {
            line.insert(0, b'\n');
        }
        line.push(b'\n');
        let write = AssertUnwindSafe(|| self.writer.write_all(&line).and_then(|()| self.writer.flush()));
        let written = catch_unwind(write).unwrap_or_else(|_| Err(io::Error::other("the writer panicked")));
        self.is_mid_line = written.is_err();
        written
    }
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let (mut file, mut last) = (File::open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last[0])
}

#[cfg(unix)]
fn open_privately(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};

    // With reading, a pipe opens without waiting for a reader, and can be refused.
    let file = options.read(true).mode(0o600).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("raw text goes only to a plain file"));
    }
    // The mode above counts only for a new file.
    file.set_permissions(std::fs::Permissions::from_mode(0o600))?;
    Ok(file)
}

/// Elsewhere a file has the permissions of its folder.
#[cfg(not(unix))]
fn open_privately(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    options.open(path)
}
