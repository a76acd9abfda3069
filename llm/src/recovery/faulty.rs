//! An answer that could be read and was refused, which a re-ask sets out to mend.

use driftlock::low_level::schema_of;
use driftlock::{Code, Contract, Issue, Rejection, Route};
use driftlock_core::limits::WIDEST;
use driftlock_core::rejection::BuildIssue;
use driftlock_core::text::{Document, Step, Value, View, pointer};

use super::changes::{Allowance, changes};
use crate::json_text::{edited, value_at};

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
    /// An issue for each change that was not needed, and that the program does not allow.
    pub(super) issues: Vec<Issue>,
}

impl Faulty {
    /// Compares a later answer with this one. `judge` gives the rejection of any answer, by the schema and the rules.
    pub(super) fn changed_in<T: Contract>(
        &self,
        later: &str,
        allowed: &[Allowance],
        judge: impl Fn(&str) -> Option<Rejection>,
    ) -> Changed {
        let [Ok(old), Ok(new)] = [&self.json, later].map(|json| Document::parse(json, &WIDEST)) else {
            return Changed::default();
        };
        let (old, new, table) = (old.root(), new.root(), schema_of::<T>().table());
        let find = |allowances: &[_]| changes(old, new, allowances, table.limits.max_issues().saturating_add(1));
        let to_mend = Allowance::to_mend(&self.rejection);
        let all = find(&to_mend);
        let mut refused = if allowed.is_empty() { all.clone() } else { find(&[&to_mend[..], allowed].concat()) };
        // With more changes than this, some have not been found.
        if refused.len() <= table.limits.max_issues() {
            self.drop_needed(&mut refused, [old, new], judge);
        }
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

    /// An issue names one place, and mending it can take a change in another. So the changes are undone, and the result
    /// is judged. A list or an object that has changed as a whole is never taken as needed.
    fn drop_needed(
        &self,
        changes: &mut Vec<Vec<Step>>,
        [old, new]: [Value<'_>; 2],
        judge: impl Fn(&str) -> Option<Rejection>,
    ) {
        let is_plain = |path: &[Step]| {
            let is_nested = |value: Value<'_>| matches!(value.view(), View::Array(_) | View::Object(_));
            ![old, new].into_iter().filter_map(|answer| value_at(answer, path)).any(is_nested)
        };
        let is_left_alone = |issue: &Issue| {
            let steps = issue.steps();
            self.rejection.issues().iter().any(|told| (told.path(), told.rule()) == (issue.path(), issue.rule()))
                && value_at(old, &steps) == value_at(new, &steps)
        };
        // Rules run only once the schema is met, so it can take a second round to learn their issues.
        for _ in 0..2 {
            let undone = (!changes.is_empty()).then(|| undone(old, new, changes)).flatten();
            // A change must not get an answer past a rule that would have called a person.
            let rejection = undone.and_then(|json| judge(&json)).filter(|found| found.route() <= Some(Route::Retry));
            let Some(issues) = rejection.as_ref().map(Rejection::issues) else { return };
            // One value has changed in place of those that were reported, as under a rule that compares two fields.
            let is_the_mend = changes.len() == 1 && issues.iter().all(is_left_alone) && judge(new.source()).is_none();
            // Or the old value was not valid after all, as a total that follows a mended line.
            let places: Vec<_> = issues.iter().map(|issue| (issue.steps(), issue.code())).collect();
            let is_faulty = |path: &[Step]| {
                let is_member_of = |place: &[Step]| matches!(path, [holder @ .., Step::Key(_)] if holder == place);
                places.iter().any(|(place, code)| {
                    place == path || (*code == Code::Rule && !place.is_empty() && is_member_of(place))
                })
            };
            changes.retain(|path| !(is_plain(path) && (is_the_mend || is_faulty(path))));
        }
    }
}

/// The new answer with the old one's values at `paths`.
fn undone(old: Value<'_>, new: Value<'_>, paths: &[Vec<Step>]) -> Option<String> {
    let edits: Vec<_> = paths.iter().map(|path| (&path[..], value_at(old, path).map(Value::source))).collect();
    edited(new, &edits)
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
