//! Judges recorded replies again, to show what a change would do to past traffic.
//!
//! The input is JSON Lines: trace records, samples and plain `{"reply": "..."}` lines, in any mix.
//! `cargo driftlock replay` runs this same code on schema files. An [`Evaluation`] makes new calls for labelled inputs.
//!
//! ```
//! use driftlock::Contract;
//! use driftlock_llm::replay::{Judge, Limit, Replay};
//!
//! fn gate<Old: Contract, New: Contract>(traffic: std::fs::File) -> std::io::Result<()> {
//!     let report = Replay::new(Judge::contract::<New>()).against(Judge::contract::<Old>()).run(traffic)?;
//!     assert!(report.breaches(&[Limit::MinValid(0.98), Limit::MaxChanged(0)]).is_empty(), "{report}");
//!     Ok(())
//! }
//! ```

mod accuracy;
mod calls;
mod case;
mod comparison;
mod evaluation;
mod field_counts;
mod figures;
mod judge;
mod judge_tally;
mod labels;
mod limits;
mod line;
mod report;
mod shifts;
mod sources;
mod tally;
mod text;

use std::io::{self, Read};
use std::num::NonZero;

use driftlock::Limits;

pub use self::accuracy::Accuracy;
pub use self::calls::{Calls, RuleFailure};
pub use self::case::Case;
pub use self::comparison::AccuracyRow;
pub use self::evaluation::Evaluation;
pub use self::figures::{Changes, Failure, Field, Figures, Occurrences, Rate, Share, Source};
pub use self::judge::Judge;
pub use self::limits::{Breach, Limit};
pub use self::line::{Damage, Line};
pub use self::report::{Damaged, PassedOver, Reasks, Report};
pub use self::shifts::Shift;
use self::tally::Tally;
use crate::lines::{Batches, Lines};

/// One or two [`Judge`]s, and how to run them over a file.
pub struct Replay<'a> {
    judge: Judge<'a>,
    against: Option<Judge<'a>>,
    contract: Option<String>,
    version: Option<String>,
    takes_only_traces: bool,
    threads: Option<NonZero<usize>>,
}

impl<'a> Replay<'a> {
    /// Replays against one version.
    #[must_use]
    pub fn new(judge: Judge<'a>) -> Self {
        Self { judge, against: None, contract: None, version: None, takes_only_traces: false, threads: None }
    }

    /// Judges each document a second time, usually by the version in use, and compares.
    #[must_use]
    pub fn against(mut self, mut judge: Judge<'a>) -> Self {
        self.judge.counter.count_nulls_as(&judge.counter);
        judge.counter.count_nulls_as(&self.judge.counter);
        Self { against: Some(judge), ..self }
    }

    /// Takes the trace records of this contract, in place of those of the judge's.
    #[must_use]
    pub fn records_of(self, contract: impl Into<String>) -> Self {
        Self { contract: Some(contract.into()), ..self }
    }

    /// Passes over the trace records of replies that were asked for any other version, such as `1.2.0`.
    #[must_use]
    pub fn asked_for(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// Passes over samples and plain replies, which do not say what contract they are for.
    #[must_use]
    pub fn only_traces(self) -> Self {
        Self { takes_only_traces: true, ..self }
    }

    /// Works on this many threads, and not on one for each core.
    #[must_use]
    pub fn threads(self, threads: NonZero<usize>) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Reads all of `input`, in bounded memory. A damaged line is noted in the report, and the rest is still read.
    ///
    /// # Errors
    ///
    /// When `input` cannot be read.
    pub fn run(&self, input: impl Read + Send) -> io::Result<Report> {
        let mut whole = Tally::new(self);
        let work = |lines: &mut Lines<'_>| {
            let mut tally = Tally::new(self);
            lines.for_each(|(number, line)| tally.read(number, line));
            tally
        };
        let collect = |tally| {
            whole.append(tally);
            Ok(())
        };
        Batches { max_line_bytes: self.line_limits().max_bytes(), threads: self.threads }.run(input, work, collect)?;
        Ok(whole.into_report())
    }

    fn judges(&self) -> impl Iterator<Item = &Judge<'a>> {
        std::iter::once(&self.judge).chain(&self.against)
    }

    /// The contract whose trace records are read. Without one, all are.
    fn contract(&self) -> Option<&str> {
        self.contract.as_deref().or_else(|| self.judges().find_map(Judge::contract_name))
    }

    /// Limits under which a line has room for any reply, and for no sample that a judge would find too deep.
    fn line_limits(&self) -> Limits {
        let bytes =
            self.judges().map(|judge| judge.limits().max_bytes()).fold(Limits::STANDARD.max_bytes(), usize::max);
        let depth = self.judges().map(|judge| judge.limits().max_depth()).min().unwrap_or_default();
        Limits::STANDARD.with_max_bytes(bytes).with_max_depth(depth + 1)
    }
}
