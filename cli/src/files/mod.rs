//! Writes users' files so that none is ever left half written.

mod staged;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;

use self::staged::Staged;

/// Gives a file new content, all at once.
///
/// A pipe, a device or an open descriptor such as `/dev/stdout` is written to, since moving a file there would destroy it.
pub(crate) fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    let mut stream: Box<dyn Write> = match descriptor(path) {
        // Opening these anew would not move the place at which the shell writes next.
        Some(1) => Box::new(io::stdout()),
        Some(2) => Box::new(io::stderr()),
        _ if !is_stream(path) => return write_all([(path, text)]),
        _ => Box::new(fs::File::options().append(true).open(path).with_context(|| failure(path))?),
    };
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush()).with_context(|| failure(path))
}

pub(crate) fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some() || (path.exists() && !path.is_file())
}

/// The number of the open descriptor that a path names, by any chain of links.
fn descriptor(path: &Path) -> Option<u32> {
    const MAX_LINKS: usize = 40;
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let follow = |link: &std::path::PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut chain = std::iter::successors(std::path::absolute(path).ok(), follow).take(MAX_LINKS);
    let named =
        chain.find(|link| link.parent().and_then(|folder| folder.canonicalize().ok()).as_ref() == Some(&descriptors));
    named?.file_name()?.to_str()?.parse().ok()
}

/// Whether a file has these lines already. git may have checked it out with CRLF.
pub(crate) fn holds(path: &Path, text: &str) -> bool {
    path.is_file()
        && descriptor(path).is_none()
        && fs::read_to_string(path).is_ok_and(|old| old.lines().eq(text.lines()))
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes each text beside its file, and only when all of that has worked moves them into place.
pub(crate) fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> anyhow::Result<()> {
    let stage = |(path, text)| Staged::new(path, text).map(|file| (file, path)).with_context(|| failure(path));
    for (file, path) in files.into_iter().map(stage).collect::<anyhow::Result<Vec<_>>>()? {
        file.commit().with_context(|| failure(path))?;
    }
    Ok(())
}
