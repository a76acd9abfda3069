//! What one judge made of the documents.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::accuracy::Accuracy;

/// How many kinds of failure, and how many sources, are told apart.
pub(super) const MAX_KINDS: usize = 1000;
/// How many bytes of a name from the input are kept.
const MAX_NAME_BYTES: usize = 100;

pub(super) fn short(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

/// The figures of one version. They hold paths, codes and line numbers, and no value of a document.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// What judged them, such as `triage 2.0.0`.
    pub schema: String,
    /// How many documents were judged. Each answer in a trace record is one.
    pub total: u64,
    /// How many had one whole JSON answer, valid or not.
    pub parsed: u64,
    /// How many were valid only after their syntax or wrapping was mended.
    pub mended: u64,
    /// How many were accepted, the mended ones included.
    pub valid: u64,
    /// How many came with an expected value. A labelled call counts once, with or without an answer.
    pub expected: u64,
    /// How many were valid and equal to their expected value.
    pub correct: u64,
    /// The valid documents that differ from their expected value.
    pub incorrect: Occurrences,
    /// How many were valid and right in all that their expected value names, which may be only a part.
    pub matched: u64,
    /// How often each leaf that the expected values name was right, in the order of the paths.
    pub accuracy: Vec<Accuracy>,
    /// How often each list that has items in an expected value had just as many.
    pub list_lengths: Vec<Accuracy>,
    /// The expected values with a key that the schema does not declare, such as a misspelt one.
    pub unknown_labels: Occurrences,
    /// For each kind of repair, how many valid documents needed it.
    pub repairs: BTreeMap<&'static str, u64>,
    /// What went wrong and where, the most frequent first.
    pub failures: Vec<Failure>,
    /// How many failures are not listed, because there were too many kinds.
    pub unlisted_failures: u64,
    /// The nulls and enum values of the valid documents.
    pub fields: Vec<Field>,
    /// The answers in trace records, and in lines that name a model or prompt, by what produced them.
    pub sources: Vec<Source>,
    /// The labelled calls by the model that was asked first, whichever gave the last answer.
    #[serde(skip)]
    pub(super) callees: Vec<Source>,
    /// How the verdicts differ from those in the trace records, and those that the samples are marked with.
    pub since_recorded: Changes,
}

impl Figures {
    /// The share of the documents that parsed.
    #[must_use]
    pub fn parsed_rate(&self) -> Rate {
        Rate { count: self.parsed, total: self.total }
    }

    /// The share of the documents that were valid once mended.
    #[must_use]
    pub fn mended_rate(&self) -> Rate {
        Rate { count: self.mended, total: self.total }
    }

    /// The share of the documents that were valid.
    #[must_use]
    pub fn valid_rate(&self) -> Rate {
        Rate { count: self.valid, total: self.total }
    }

    /// The share of the documents with an expected value that had it.
    #[must_use]
    pub fn correct_rate(&self) -> Rate {
        Rate { count: self.correct, total: self.expected }
    }

    /// The share of the documents with an expected value that were right in all that it names.
    #[must_use]
    pub fn matched_rate(&self) -> Rate {
        Rate { count: self.matched, total: self.expected }
    }

    /// The parsed, mended, valid and correct rates, each with its name.
    #[must_use]
    pub fn rates(&self) -> [(&'static str, Rate); 4] {
        [
            ("parsed", self.parsed_rate()),
            ("mended", self.mended_rate()),
            ("valid", self.valid_rate()),
            ("correct", self.correct_rate()),
        ]
    }
}

/// A part of a whole. It displays as a percentage, and is serialised as `{"count", "total", "rate"}`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    /// The part.
    pub count: u64,
    /// The whole.
    pub total: u64,
}

impl Rate {
    /// From 0 to 1, unless there is no whole.
    #[must_use]
    #[expect(clippy::cast_precision_loss, reason = "a rate needs no more digits")]
    pub fn fraction(self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }
}

/// It never rounds to 0% or to 100%, so that one failure in a million still shows.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fraction() {
            None => f.pad("-"),
            Some(..0.001) if self.count > 0 => f.pad("<0.1%"),
            Some(0.9995..) if self.count < self.total => f.pad(">99.9%"),
            Some(fraction) => f.pad(&format!("{:.1}%", fraction * 100.0)),
        }
    }
}

impl Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self::default(), |sum, rate| Self {
            count: sum.count.saturating_add(rate.count),
            total: sum.total.saturating_add(rate.total),
        })
    }
}

impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3))?;
        map.serialize_entry("count", &self.count)?;
        map.serialize_entry("total", &self.total)?;
        map.serialize_entry("rate", &self.fraction())?;
        map.end()
    }
}

/// How many documents something is true of, and where the first ones are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Occurrences {
    /// How many documents.
    pub count: u64,
    /// The numbers of the first 100 lines.
    pub lines: Vec<u64>,
}

impl Occurrences {
    const LISTED: usize = 100;

    pub(super) fn add(&mut self, line: u64) {
        self.count += 1;
        if self.lines.len() < Self::LISTED && self.lines.last() != Some(&line) {
            self.lines.push(line);
        }
    }

    pub(super) fn append(&mut self, later: Self) {
        self.count += later.count;
        self.lines.extend(later.lines.into_iter().take(Self::LISTED - self.lines.len()));
    }
}

/// One kind of failure at one place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The place, as [`Issue::schema_path`](driftlock::Issue::schema_path) gives it.
    pub path: String,
    /// An issue's code; `refusal`, `blocked`, `cut_off` or `empty` from the provider; or `migration`.
    pub code: &'static str,
    /// The rule that found it, or the migration's rule that declined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'static str>,
    /// The documents that have it.
    #[serde(flatten)]
    pub documents: Occurrences,
}

/// What the valid documents hold at one place. The rates are of the values that they have there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// The place, with `*` for the items of a list and the members of a map.
    pub path: String,
    /// How often it is null, if one of the judges allows that.
    pub nulls: Option<Rate>,
    /// How often it is each value of its enum, or true and false. A place marked `x-sensitive` has none.
    pub shares: Vec<Share>,
}

/// How often a [`Field`] has one of the values that the schema lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The value, as JSON text.
    pub value: String,
    /// How often.
    #[serde(flatten)]
    pub rate: Rate,
}

/// The answers that were recorded under one version, prompt and model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The version that they were asked for. It is empty for lines that are no trace records.
    pub version: String,
    /// The revision of the prompt.
    pub prompt: Option<u64>,
    /// The model.
    pub model: Option<String>,
    /// How many are valid now.
    pub valid: Rate,
    /// How many of those with a label are right in all that it names. Only a model's last answer in a call counts,
    /// and a call that no model answered is missed by the first.
    pub matched: Rate,
    /// As [`Figures::accuracy`], for these answers.
    pub accuracy: Vec<Accuracy>,
    /// As [`Figures::list_lengths`], for these answers.
    pub list_lengths: Vec<Accuracy>,
}

/// The documents whose verdict is not what it was.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// How many documents had a verdict to compare with.
    pub compared: u64,
    /// The documents that were valid before.
    pub now_invalid: Occurrences,
    /// The documents that were invalid before.
    pub now_valid: Occurrences,
}

impl Changes {
    /// How many verdicts changed, either way.
    #[must_use]
    pub fn count(&self) -> u64 {
        self.now_invalid.count + self.now_valid.count
    }

    pub(super) fn add(&mut self, line: u64, was_valid: bool, is_valid: bool) {
        self.compared += 1;
        match (was_valid, is_valid) {
            (true, false) => self.now_invalid.add(line),
            (false, true) => self.now_valid.add(line),
            _ => {}
        }
    }

    pub(super) fn append(&mut self, later: Self) {
        self.compared += later.compared;
        self.now_invalid.append(later.now_invalid);
        self.now_valid.append(later.now_valid);
    }
}
