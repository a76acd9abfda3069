//! Labelled inputs.

use std::fmt;
use std::io::{self, ErrorKind, Read};

use driftlock::low_level::schema_of;
use driftlock::{Contract, Limits};
use driftlock_core::text::{Document, Value, View};
use foldhash::HashMap;

use super::labels::Labels;
use super::line::Damage;
use crate::lines::{Batches, Lines};

/// One input with its label, from a line such as `{"input": "Dear Sir, ...", "expected": {"total": 120}}`.
///
/// `Debug` shows only the number of the line.
#[derive(Clone)]
pub struct Case {
    number: u64,
    pub(super) expected: String,
    input: String,
    others: HashMap<String, String>,
}

impl Case {
    /// Reads JSON Lines of inputs that are labelled for a `T`.
    ///
    /// # Errors
    ///
    /// When `lines` cannot be read or has no case, or a line is damaged, lacks `input`, labels nothing or labels a key
    /// that `T` does not declare. So a mistake in the file shows before any call is paid for.
    pub fn read_all<T: Contract>(lines: impl Read + Send) -> io::Result<Vec<Self>> {
        let invalid = |reason| io::Error::new(ErrorKind::InvalidData, reason);
        let limits = Limits::STANDARD.with_max_depth(T::LIMITS.max_depth() + 1);
        let work = |lines: &mut Lines<'_>| {
            let mut labels = Labels::of(schema_of::<T>());
            let read = |(number, line): (u64, Result<&str, &[u8]>)| {
                line.map_err(|bytes| Damage::of_bytes(bytes, limits.max_bytes()).to_string())
                    .and_then(|text| Self::read(number, text, &limits, &mut labels))
                    .map_err(|reason| invalid(format!("line {number}: {reason}")))
            };
            lines.map(read).collect::<io::Result<Vec<_>>>()
        };
        let mut cases = Vec::new();
        let collect = |more: io::Result<Vec<_>>| more.map(|more| cases.extend(more));
        Batches { max_line_bytes: limits.max_bytes(), threads: None }.run(lines, work, collect)?;
        if cases.is_empty() { Err(invalid("there is no labelled input".to_owned())) } else { Ok(cases) }
    }

    fn read(number: u64, text: &str, limits: &Limits, labels: &mut Labels<'_>) -> Result<Self, String> {
        let document =
            Document::parse(text, limits).map_err(|error| Damage::of_syntax(error.syntax, error.offset).to_string())?;
        let line = document.root();
        let (View::Object(members), Some(input), Some(expected)) =
            (line.view(), line.get("input").filter(|input| !input.is_null()), line.get("expected"))
        else {
            return Err("not an object with `input` and `expected`".to_owned());
        };
        let checks = labels.compare(expected, None);
        if let Some(path) = checks.unknown_key {
            return Err(format!("`expected` has a key at `{path}` that the schema does not declare"));
        } else if checks.all.is_empty() || expected.is_null() {
            return Err("`expected` labels nothing".to_owned());
        }
        let as_text = |value: Value<'_>| value.as_str().unwrap_or(value.source()).to_owned();
        let others = members.filter(|&(key, value)| !matches!(key, "input" | "expected") && !value.is_null());
        Ok(Self {
            number,
            expected: expected.source().to_owned(),
            input: as_text(input),
            others: others.map(|(key, value)| (key.to_owned(), as_text(value))).collect(),
        })
    }

    /// The number of its line, from 1.
    #[must_use]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Its `input`. One that is no string is given as JSON text.
    #[must_use]
    pub fn input(&self) -> &str {
        &self.input
    }

    /// The value under another key of its line, such as the name of an attachment, in the same form as the input.
    #[must_use]
    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.others.get(key).map(String::as_str)
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case").field("number", &self.number).finish_non_exhaustive()
    }
}
