//! The effects that handlers have had, in a file that several processes append to.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

/// Each line is `begun <id>` or `done <id> <mark>`.
#[derive(Clone)]
pub struct Journal(pub PathBuf);

impl Journal {
    pub(crate) fn begin(&self, id: &str) {
        self.append(&format!("begun {id}\n"));
    }

    pub(crate) fn finish(&self, id: &str, mark: &str) {
        self.append(&format!("done {id} {mark}\n"));
    }

    pub(crate) fn has_begun(&self, id: &str) -> bool {
        self.begun().iter().any(|begun| begun == id)
    }

    pub(crate) fn mark_of(&self, id: &str) -> Option<String> {
        self.after(&format!("done {id} ")).pop()
    }

    /// The id of each effect that has begun, as often as it has.
    #[must_use]
    pub fn begun(&self) -> Vec<String> {
        self.after("begun ")
    }

    fn after(&self, prefix: &str) -> Vec<String> {
        let text = fs::read_to_string(&self.0).unwrap_or_default();
        text.lines().filter_map(|line| Some(line.strip_prefix(prefix)?.to_owned())).collect()
    }

    fn append(&self, line: &str) {
        OpenOptions::new().create(true).append(true).open(&self.0).unwrap().write_all(line.as_bytes()).unwrap();
    }
}
