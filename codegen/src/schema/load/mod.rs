//! Reading a schemas folder: its settings, its layout and its JSON and YAML files.

mod canonical;
mod companions;
mod element;
mod file_pattern;
mod layout;
mod manifest;
mod providers;
mod reach;
mod settings;
mod tool_settings;
mod version;
mod version_settings;
mod whereabouts;
pub(crate) mod yaml;

use std::fmt::Display;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use driftlock_core::text::Syntax;

pub(crate) use canonical::{Position, canonical, value_key};
pub(crate) use companions::{Companions, find_companions};
#[cfg(feature = "tooling")]
pub(crate) use element::LIMITS;
pub(crate) use element::{Content, Element, File, FileOrigin, Member, pointer_step};
pub(crate) use file_pattern::{FilePattern, Files};
pub(crate) use layout::{ContractFolder, SHARED_FOLDER, find_contracts};
pub(crate) use manifest::crate_name;
pub(crate) use reach::{Reach, how_to_allow, tidy};
pub use settings::{Formats, Source};
pub(crate) use settings::{Reading, Rules, SETTINGS_FILE, Settings, contract_section, version_section};
pub(crate) use tool_settings::{Risk, ToolSetSettings, ToolSettings};
#[cfg(feature = "tooling")]
pub(crate) use version::Notation;
pub use version::{BadVersion, Bump, Numbering, Version};
pub(crate) use version_settings::{Safeguard, VersionSettings};
pub(crate) use whereabouts::Whereabouts;

use crate::Diagnostic;

/// The longest schema or settings file.
const MAX_FILE_BYTES: u64 = 16 << 20;

pub(crate) fn read_text(path: &Path) -> Result<String, Box<Diagnostic>> {
    let unreadable = |error: &dyn Display, help: &str| {
        Box::new(Diagnostic::error("unreadable", path, format!("cannot read the file: {error}")).help(help))
    };
    // A pipe or a device does not say how long it is.
    let mut bytes = Vec::new();
    let length = fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    if length.map_err(|error| unreadable(&error, "check the path and its permissions"))? as u64 > MAX_FILE_BYTES {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::error("too_large", path, message)
            .help("split it, and join the parts with `$ref`")
            .into());
    }
    if Syntax::is_utf_16(&bytes) {
        return Err(unreadable(&"it is UTF-16", "save it as UTF-8"));
    }
    String::from_utf8(bytes).map_err(|_| unreadable(&"it is not valid UTF-8", "save it as UTF-8"))
}

/// A relative path with forward slashes, so that output is the same on every system.
pub(crate) fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// The [`portable`] way from a folder to a path. Both are absolute.
pub(crate) fn way_between(folder: &Path, path: &Path) -> String {
    let common = folder.iter().zip(path).take_while(|(left, right)| left == right).count();
    let up = folder.iter().skip(common).map(|_| "..".as_ref());
    portable(&up.chain(path.iter().skip(common)).collect::<PathBuf>())
}
