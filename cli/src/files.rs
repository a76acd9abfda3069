//! Writes users' files so that none is ever left half written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::NamedTempFile;

/// Gives a file new content, all at once.
pub(crate) fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    write_all([(path, text)])
}

/// Writes each text beside its file, and only when all of that has worked moves them into place.
pub(crate) fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> anyhow::Result<()> {
    let failure = |path: &Path| format!("cannot write {}", path.display());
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
