//! Documents from files or standard input, read in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    if path == "-" {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
}

/// Reads all of `input`, or enough to show that it is longer than `limit`.
pub(crate) fn read_whole(input: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The lines of a JSON Lines file that are not blank.
pub(crate) struct Lines<R> {
    input: R,
    limit: usize,
    line: Vec<u8>,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// Of a line longer than `limit`, only enough is kept to show that it is.
    pub(crate) fn new(input: R, limit: usize) -> Self {
        Self { input, limit, line: Vec::new(), number: 0 }
    }

    /// The next line and its number.
    pub(crate) fn next(&mut self) -> io::Result<Option<(usize, &[u8])>> {
        loop {
            self.line.clear();
            self.number += 1;
            if (&mut self.input).take(self.limit as u64 + 2).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(None);
            }
            if self.line.pop_if(|last| *last == b'\n').is_some() {
                self.line.pop_if(|last| *last == b'\r');
            } else {
                self.input.skip_until(b'\n')?;
            }
            let content = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line);
            if self.line.len() > self.limit || !content.trim_ascii().is_empty() {
                return Ok(Some((self.number, &self.line)));
            }
        }
    }
}
