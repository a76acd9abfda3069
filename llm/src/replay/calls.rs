//! How the recorded calls ended, and what the rules found in them. None of it needs the raw replies.

use std::collections::{BTreeMap, BTreeSet};

use driftlock_core::table::Table;
use driftlock_core::text::{Value, View, pointer_key};
use serde::Serialize;

use super::figures::{MAX_KINDS, Occurrences, Rate, short};

/// Any other is counted as `other`, since it may be any text.
const STATES: [&str; 7] = ["accepted", "tool_calls", "text", "refused", "ask_user", "review", "failed"];

/// What trace records say of their calls, with or without raw text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Calls {
    /// How many ended in each [state](crate::State::as_str).
    pub states: BTreeMap<&'static str, u64>,
    /// Those that went to a person for review.
    pub review: Rate,
    /// Those in which some attempt broke a rule other than `x-quotes`.
    pub broke_a_rule: Rate,
    /// Those in which some attempt had a misquote.
    pub misquoted: Rate,
    /// Which rules failed and where, the most frequent first.
    pub rule_failures: Vec<RuleFailure>,
}

/// One rule that failed at one place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleFailure {
    /// The name of the rule. That of a misquote is `x-quotes`.
    pub rule: String,
    /// The place, with `*` for each index and each key that the schema does not name.
    pub path: String,
    /// The calls in which it did.
    #[serde(flatten)]
    pub calls: Occurrences,
}

/// The running counts behind [`Calls`].
#[derive(Default)]
pub(super) struct CallTally {
    states: BTreeMap<&'static str, u64>,
    broke_a_rule: u64,
    misquoted: u64,
    /// By rule and path.
    failures: BTreeMap<(String, String), Occurrences>,
}

impl CallTally {
    /// Counts a call, from its state and the lists of issues that rules found in its attempts.
    pub(super) fn add<'v>(
        &mut self,
        line: u64,
        state: &str,
        lists: impl Iterator<Item = Value<'v>>,
        table: &Table<'_>,
    ) {
        *self.states.entry(STATES.into_iter().find(|&known| known == state).unwrap_or("other")).or_default() += 1;
        let (mut kinds, mut broke_a_rule, mut misquoted) = (BTreeSet::new(), false, false);
        let issues = lists.filter_map(|list| if let View::Array(issues) = list.view() { Some(issues) } else { None });
        for issue in issues.flatten() {
            let [code, rule, path] = ["code", "rule", "path"].map(|key| issue.get(key).and_then(Value::as_str));
            let Some(rule) = rule else { continue };
            *(if code == Some("misquote") { &mut misquoted } else { &mut broke_a_rule }) = true;
            kinds.insert((short(rule).to_owned(), schema_path(path.unwrap_or_default(), table)));
        }
        self.broke_a_rule += u64::from(broke_a_rule);
        self.misquoted += u64::from(misquoted);
        for kind in kinds {
            self.failures.entry(kind).or_default().add(line);
        }
    }

    /// Adds the counts of the lines that follow.
    pub(super) fn append(&mut self, later: Self) {
        for (state, count) in later.states {
            *self.states.entry(state).or_default() += count;
        }
        self.broke_a_rule += later.broke_a_rule;
        self.misquoted += later.misquoted;
        for (kind, calls) in later.failures {
            if self.failures.len() < MAX_KINDS || self.failures.contains_key(&kind) {
                self.failures.entry(kind).or_default().append(calls);
            }
        }
    }

    pub(super) fn into_calls(self) -> Calls {
        let rate = |count| Rate { count, total: self.states.values().sum() };
        let mut rule_failures: Vec<_> =
            self.failures.into_iter().map(|((rule, path), calls)| RuleFailure { rule, path, calls }).collect();
        rule_failures.sort_by_key(|failure| std::cmp::Reverse(failure.calls.count));
        Calls {
            review: rate(self.states.get("review").copied().unwrap_or_default()),
            broke_a_rule: rate(self.broke_a_rule),
            misquoted: rate(self.misquoted),
            rule_failures,
            states: self.states,
        }
    }
}

/// A recorded path in the schema's words alone.
fn schema_path(path: &str, table: &Table<'_>) -> String {
    path.split('/')
        .skip(1)
        .flat_map(|step| ["/", if table.mentions(&pointer_key(step)) { step } else { "*" }])
        .collect()
}
