//! The outcome of a replay.

use std::collections::BTreeMap;

use serde::Serialize;

use super::calls::Calls;
use super::figures::{Changes, Figures, Rate};
use super::line::Damage;
use super::shifts::{self, Shift};

/// All that a [`Replay`](super::Replay) found. It holds no value of any document.
///
/// `Display` gives the text of `cargo driftlock replay`, and serde gives its JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The figures of the first judge.
    #[serde(flatten)]
    pub figures: Figures,
    /// The figures that they are compared against.
    pub against: Option<Figures>,
    /// How the first judge's verdicts differ from the second's, if both judged the same documents.
    pub changed: Option<Changes>,
    /// How null rates and enum shares differ from those compared against, the greatest shift first.
    pub shifts: Vec<Shift>,
    /// For each version that trace records asked for, how many of its replies were accepted at the time.
    pub as_recorded: BTreeMap<String, Rate>,
    /// How the calls ended when the traces were recorded, and what the rules found.
    pub calls: Calls,
    /// What asking again cost when the traces were recorded.
    pub reasks: Reasks,
    /// What was read and has no verdict.
    pub passed_over: PassedOver,
    /// The lines that could not be used.
    pub damaged: Damaged,
}

impl Report {
    /// Compares against the replay of other traffic, such as last week's, in place of a second judge.
    #[must_use]
    pub fn against_baseline(self, baseline: Figures) -> Self {
        let shifts = shifts::between(&baseline.fields, &self.figures.fields);
        Self { against: Some(baseline), changed: None, shifts, ..self }
    }

    /// The changes of verdict that matter: from the second judge's, or else from the recorded ones.
    #[must_use]
    pub fn changes(&self) -> &Changes {
        self.changed.as_ref().unwrap_or(&self.figures.since_recorded)
    }
}

/// The attempts after each call's first, in trace records with or without their text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reasks {
    /// How many of the calls had any.
    pub calls: Rate,
    /// How many there were.
    pub attempts: u64,
    /// The tokens that were sent in them.
    pub input_tokens: u64,
    /// The tokens that came back.
    pub output_tokens: u64,
    /// Both together, out of the tokens of all attempts.
    pub tokens: Rate,
}

impl Reasks {
    /// Token counts come from the file, so they may be anything.
    pub(super) fn append(&mut self, later: Self) {
        let sums = [
            (&mut self.calls.count, later.calls.count),
            (&mut self.calls.total, later.calls.total),
            (&mut self.attempts, later.attempts),
            (&mut self.input_tokens, later.input_tokens),
            (&mut self.output_tokens, later.output_tokens),
            (&mut self.tokens.count, later.tokens.count),
            (&mut self.tokens.total, later.tokens.total),
        ];
        for (sum, more) in sums {
            *sum = sum.saturating_add(more);
        }
    }
}

/// What is counted as neither valid nor invalid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PassedOver {
    /// Trace records without the raw replies, which are kept only when capture is switched on.
    pub not_captured: u64,
    /// Trace records of other contracts, or of none, and those of a version that was not [wanted](super::Replay::asked_for).
    pub other_contracts: u64,
    /// Attempts that ended in tool calls, in a failed request, or in a pause that was resumed.
    pub no_answer: u64,
}

/// The lines that could not be used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Damaged {
    /// How many.
    pub count: u64,
    /// The first 1,000, each with its number.
    #[serde(serialize_with = "as_objects")]
    pub lines: Vec<(u64, Damage)>,
}

impl Damaged {
    const LISTED: usize = 1000;

    pub(super) fn add(&mut self, count: u64, lines: impl IntoIterator<Item = (u64, Damage)>) {
        self.count += count;
        self.lines.extend(lines.into_iter().take(Self::LISTED - self.lines.len()));
    }
}

fn as_objects<S: serde::Serializer>(lines: &[(u64, Damage)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lines.iter().map(|(line, reason)| serde_json::json!({"line": line, "reason": reason})))
}
