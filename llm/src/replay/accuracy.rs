//! How often each labelled field is right.

use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use super::figures::{Occurrences, Rate};
use super::labels::{Check, Measure};

/// How many paths are told apart. The rest are counted under `/**`.
const MAX_PATHS: usize = 4096;

/// How the answers compare with their labels at one place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Accuracy {
    /// The place, with `*` for each index and each key that the schema does not declare.
    pub path: String,
    /// How many values the labels have there. Each item of a list is one.
    pub expected: u64,
    /// How many of them a valid answer has too.
    pub correct: u64,
    /// The others.
    #[serde(skip)]
    pub missed: Occurrences,
}

impl Accuracy {
    /// The share of the labelled values that the answers have.
    #[must_use]
    pub fn rate(&self) -> Rate {
        Rate { count: self.correct, total: self.expected }
    }
}

/// The running counts behind a list of [`Accuracy`].
#[derive(Default)]
pub(super) struct Scores {
    /// The labelled documents that pass every check.
    pub(super) matched: Rate,
    by_path: HashMap<(Arc<str>, Measure), Accuracy>,
}

impl Scores {
    pub(super) fn add(&mut self, line: u64, is_valid: bool, checks: &[Check]) {
        self.matched.total += 1;
        self.matched.count += u64::from(is_valid && checks.iter().all(|check| check.is_correct));
        for check in checks {
            let score = self.by_path.entry((check.path.clone(), check.measure)).or_default();
            score.expected += 1;
            if check.is_correct { score.correct += 1 } else { score.missed.add(line) }
        }
    }

    /// Adds the counts of the lines that follow.
    pub(super) fn append(&mut self, later: Self) {
        self.matched = [self.matched, later.matched].into_iter().sum();
        for (mut key, more) in later.into_sorted() {
            if self.by_path.len() >= MAX_PATHS && !self.by_path.contains_key(&key) {
                key.0 = "/**".into();
            }
            let score = self.by_path.entry(key).or_default();
            score.expected += more.expected;
            score.correct += more.correct;
            score.missed.append(more.missed);
        }
    }

    /// The figures of the leaves and those of the lengths of lists, each in the order of their paths.
    pub(super) fn into_figures(self) -> (Vec<Accuracy>, Vec<Accuracy>) {
        let (mut leaves, mut lengths) = (Vec::new(), Vec::new());
        for ((path, measure), score) in self.into_sorted() {
            let list = if measure == Measure::Leaf { &mut leaves } else { &mut lengths };
            list.push(Accuracy { path: path.to_string(), ..score });
        }
        (leaves, lengths)
    }

    fn into_sorted(self) -> Vec<((Arc<str>, Measure), Accuracy)> {
        let mut scores: Vec<_> = self.by_path.into_iter().collect();
        scores.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        scores
    }
}
