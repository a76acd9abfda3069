//! Trace records with a label, as an evaluation keeps them.

use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::value::RawValue;

use super::Trace;
use super::record::Record;
use super::sink::{Readers, Sink};

#[derive(Serialize)]
struct Labelled<'a> {
    #[serde(flatten)]
    record: Record<'a>,
    case: u64,
    expected: &'a RawValue,
}

/// The record of a call with its raw text, the line of its case and its label, as one line of JSON.
pub(crate) fn labelled_record(trace: Trace<'_>, case: u64, expected: &str) -> io::Result<String> {
    let mut record = trace.record();
    trace.add_raw_text(&mut record);
    Ok(serde_json::to_string(&Labelled { record, case, expected: serde_json::from_str(expected)? })?)
}

/// A file of such records, which only its owner may read.
pub(crate) struct LabelledFile(Sink);

impl LabelledFile {
    pub(crate) fn append_to(path: &Path) -> io::Result<Self> {
        Sink::append_to(path, Readers::OnlyOwner).map(Self)
    }

    pub(crate) fn write(&mut self, record: &str) -> io::Result<()> {
        self.0.write(record.into())
    }
}
