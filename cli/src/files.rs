//! Writing files so that an interruption leaves the old ones whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;

/// Gives a file new content, all at once. It keeps its permissions, and a link to it stays a link.
pub(crate) fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |new| File::create_new(new))?;
        if let Ok(old) = fs::metadata(&path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
