//! An answer that could be read and was refused, which a re-ask sets out to mend.

use driftlock::low_level::schema_of;
use driftlock::{Code, Contract, Issue, Rejection, Route};
use driftlock_core::limits::WIDEST;
use driftlock_core::rejection::BuildIssue;
use driftlock_core::text::{Document, Step, Value, View, pointer};

use super::changes::{Allowance, changes};
use crate::json_text::value_at;

/// The name by which issues know the rule that a re-ask leaves valid values alone.
pub(crate) const UNCHANGED_RULE: &str = "unchanged";

#[derive(Clone)]
pub(super) struct Faulty {
    pub(super) json: String,
    pub(super) rejection: Rejection,
}

/// What a later answer has changed that had no issue.
#[derive(Default)]
pub(super) struct Changed {
    /// The JSON Pointer of each change.
    pub(super) paths: Vec<String>,
    /// An issue for each change that the program does not allow.
    pub(super) issues: Vec<Issue>,
}

impl Faulty {
    pub(super) fn changed_in<T: Contract>(&self, later: &str, allowed: &[Allowance]) -> Changed {
        let [Ok(old), Ok(new)] = [&self.json, later].map(|json| Document::parse(json, &WIDEST)) else {
            return Changed::default();
        };
        let (old, new, table) = (old.root(), new.root(), schema_of::<T>().table());
        let find = |allowances: &[_]| changes(old, new, allowances, table.limits.max_issues().saturating_add(1));
        let needed = Allowance::to_mend(&self.rejection);
        let all = find(&needed);
        let refused = if allowed.is_empty() { all.clone() } else { find(&[&needed[..], allowed].concat()) };
        let issue = |path: &Vec<Step>| {
            let [was, is] = [old, new].map(|answer| value_at(answer, path));
            let issue =
                Issue::new(Code::Rule, "what the earlier reply had here, which had no issue", difference(was, is));
            let offset = is.map_or(0, |value| value.span().start);
            let issue = issue.under_rule(UNCHANGED_RULE, Route::Review).at(offset, path, |key| table.mentions(key));
            is.into_iter().fold(issue, |issue, value| issue.quoting(value.source()))
        };
        Changed { paths: all.iter().map(|path| pointer(path)).collect(), issues: refused.iter().map(issue).collect() }
    }
}

fn difference(was: Option<Value<'_>>, is: Option<Value<'_>>) -> &'static str {
    match (was.map(Value::view), is.map(Value::view)) {
        (Some(View::Array(was)), Some(View::Array(is))) if is.len() < was.len() => "a shorter list",
        (Some(View::Array(_)), Some(View::Array(_))) => "a longer list",
        (None, _) => "a new value",
        (_, None) => "no value",
        _ => "another value",
    }
}
