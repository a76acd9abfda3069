//! Labelled inputs, run through the program's own calls.

use std::marker::PhantomData;
use std::path::Path;
use std::{fmt, io};

use driftlock::Contract;

use super::tally::Tally;
use super::{Case, Judge, Replay, Report};
use crate::telemetry::{LabelledFile, labelled_record};
use crate::{Outcome, ProviderError, Recovery, Request, Response, Trace};

/// The outcomes of labelled inputs, to compare models and prompts field by field.
///
/// ```
/// use driftlock::{Contract, Export};
/// use driftlock_llm::replay::{Case, Evaluation};
/// use driftlock_llm::{ProviderError, Recovery, Request, Response};
///
/// fn compare<T: Contract + Sync>(
///     export: Export<T>,
///     send: impl Fn(&Request<T>) -> Result<Response, ProviderError>,
/// ) -> std::io::Result<()> {
///     let cases = Case::read_all::<T>(std::fs::File::open("labelled.jsonl")?)?;
///     let mut evaluation = Evaluation::new();
///     for model in ["small", "large"] {
///         evaluation.run(&cases, |case| Recovery::new(Request::new(export).model(model).user(case.input())), &send)?;
///     }
///     println!("{}", evaluation.report());
///     Ok(())
/// }
/// ```
pub struct Evaluation<T> {
    /// Each trace record, with the line of its case.
    records: Vec<(u64, String)>,
    file: Option<LabelledFile>,
    contract: PhantomData<fn(T)>,
}

impl<T: Contract + Sync> Evaluation<T> {
    /// Keeps the outcomes in memory.
    #[must_use]
    pub fn new() -> Self {
        Self { records: Vec::new(), file: None, contract: PhantomData }
    }

    /// Also appends each outcome to a file, for `cargo driftlock replay` and `report`.
    ///
    /// The file holds the labels and the raw replies, which cannot be masked. On Unix only its owner may read it.
    ///
    /// # Errors
    ///
    /// When the file cannot be opened, or made private.
    pub fn to_file_with_raw_text(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { file: Some(LabelledFile::append_to(path.as_ref())?), ..Self::new() })
    }

    /// Makes the `call` of each case, [runs](Recovery::run) it with `send` and records its outcome.
    ///
    /// # Errors
    ///
    /// When the file cannot be written. A call that fails is no error: its labels count as missed.
    pub fn run<'c>(
        &mut self,
        cases: &'c [Case],
        mut call: impl FnMut(&'c Case) -> Recovery<'c, T>,
        mut send: impl FnMut(&Request<T>) -> Result<Response, ProviderError>,
    ) -> io::Result<()> {
        cases.iter().try_for_each(|case| self.record(case, &call(case).run(&mut send)))
    }

    /// Records the outcome of a call that the program drove itself, such as an async one.
    ///
    /// # Errors
    ///
    /// When the file cannot be written.
    pub fn record(&mut self, case: &Case, outcome: &Outcome<T>) -> io::Result<()> {
        let record = labelled_record(Trace::of(outcome), case.number(), &case.expected)?;
        let written = self.file.as_mut().map_or(Ok(()), |file| file.write(&record));
        self.records.push((case.number(), record));
        written
    }

    /// The figures of all that was recorded. Its line numbers are those of the cases.
    #[must_use]
    pub fn report(&self) -> Report {
        let mut records: Vec<_> = self.records.iter().collect();
        records.sort_by_key(|(number, _)| number);
        let replay = Replay::new(Judge::contract::<T>());
        let mut tally = Tally::new(&replay);
        for (number, record) in records {
            tally.read(*number, Ok(record));
        }
        tally.into_report()
    }
}

impl<T: Contract + Sync> Default for Evaluation<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Evaluation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluation").field("records", &self.records.len()).finish_non_exhaustive()
    }
}
