//! Documents from files or standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::Context;

use crate::progress::Progress;

/// A file or standard input. Its errors name it, and reading it moves a progress bar.
pub(crate) struct Input<'p> {
    source: Box<dyn Read + Send>,
    path: &'p Path,
    progress: &'p Progress,
}

impl<'p> Input<'p> {
    /// Opens a file, or standard input for `-`.
    pub(crate) fn open(path: &'p Path, progress: &'p Progress) -> anyhow::Result<Self> {
        if path == "-" {
            // Somebody who is typing is not waiting.
            if !io::stdin().is_terminal() {
                progress.start_reading(&name_of(path), None);
            }
            return Ok(Self { source: Box::new(io::stdin()), path, progress });
        }
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let length = file.metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| metadata.len());
        progress.start_reading(&name_of(path), length);
        Ok(Self { source: Box::new(file), path, progress })
    }

    /// Reads all of it, or enough to show that it is longer than `limit`.
    pub(crate) fn read_whole(self, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("cannot read {}: {error}", name_of(self.path)));
        self.source.read(buffer).map_err(named).inspect(|&length| self.progress.advance(length))
    }
}

/// What messages call an input.
pub(crate) fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.to_string_lossy().into_owned() }
}
