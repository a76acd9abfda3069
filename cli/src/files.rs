//! Writes users' files so that none is ever left half written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

/// Gives a file new content, all at once.
///
/// A pipe or a device, such as `/dev/stdout`, is written to, since moving a file there would destroy it.
pub(crate) fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, text).with_context(|| failure(path));
    }
    write_all([(path, text)])
}

/// Whether a file has these lines already. git may have checked it out with CRLF.
pub(crate) fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && fs::read_to_string(path).is_ok_and(|old| old.lines().eq(text.lines()))
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes each text beside its file, and only when all of that has worked moves them into place.
pub(crate) fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> anyhow::Result<()> {
    let staged = files.into_iter().map(|(path, text)| stage(path, text).with_context(|| failure(path)));
    for (file, path) in staged.collect::<anyhow::Result<Vec<_>>>()? {
        file.persist(&path).with_context(|| failure(&path))?;
    }
    Ok(())
}

/// The new file, with the permissions of the old, and the path that it is to get. A link stays a link.
fn stage(path: &Path, text: &str) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        if old.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok((file, path))
}
