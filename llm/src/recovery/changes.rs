//! Where a later answer differs from an earlier one, in places that had no reason to change.

use std::collections::HashMap;

use driftlock::{Code, Issue, Rejection};
use driftlock_core::rejection::BuildIssue;
use driftlock_core::text::{Step, Value, View, pointer_key};

use crate::json_text::entries;

/// Leave for the value at a path to differ.
#[derive(Clone)]
pub(super) struct Allowance {
    /// Each key, or index in decimal. `None` stands for any step.
    path: Vec<Option<String>>,
    kind: Leave,
}

#[derive(Clone, Copy, PartialEq)]
enum Leave {
    /// It may be any other value. A member may also come or go.
    Replace,
    /// As `Replace`, and an item may go too.
    Remove,
    /// The object or list may have more entries.
    Grow,
    /// It may have fewer.
    Shrink,
}

impl Allowance {
    /// For the values at a JSON Pointer in which `*` is any step.
    pub(super) fn of_pattern(pattern: &str) -> Self {
        let tokens = pattern.split('/').skip(usize::from(pattern.is_empty() || pattern.starts_with('/')));
        let path = tokens.map(|token| (token != "*").then(|| pointer_key(token).into_owned()));
        Self { path: path.collect(), kind: Leave::Replace }
    }

    /// What it takes to mend the issues of an answer, and no more.
    pub(super) fn to_mend(rejection: &Rejection) -> Vec<Self> {
        let mut allowances = Vec::new();
        for issue in rejection.issues() {
            let token = |step| match step {
                Step::Key(key) => Some(key),
                // The issues that are not listed are mostly the same fault in later items.
                Step::Index(index) => (!rejection.is_truncated()).then(|| index.to_string()),
            };
            let path: Vec<_> = issue.steps().into_iter().map(token).collect();
            // A key that is not allowed may be a misspelling of one that is.
            if let (Code::UnknownKey | Code::PropertyNames, [holder @ .., _]) = (issue.code(), &path[..]) {
                allowances.push(Self { path: holder.to_vec(), kind: Leave::Grow });
            }
            let kind = match issue.code() {
                Code::MinItems | Code::MinProperties => Leave::Grow,
                Code::MaxItems | Code::MaxProperties => Leave::Shrink,
                _ if is_surplus(issue) => Leave::Remove,
                _ => Leave::Replace,
            };
            allowances.push(Self { path, kind });
        }
        allowances
    }
}

/// Whether taking the value out may be what mends an issue.
pub(super) fn is_surplus(issue: &Issue) -> bool {
    matches!(issue.code(), Code::UnknownKey | Code::PropertyNames | Code::Forbidden | Code::UniqueItems)
}

/// The paths at which `new` differs from `old` without leave, up to `limit` of them.
///
/// A list that has gained or lost items is one change, since nothing says which item became which.
pub(super) fn changes(old: Value<'_>, new: Value<'_>, allowances: &[Allowance], limit: usize) -> Vec<Vec<Step>> {
    let scope = Scope(allowances.iter().map(|allowance| (&allowance.path[..], allowance.kind)).collect());
    let mut search = Search { path: Vec::new(), found: Vec::new(), limit };
    search.compare(old, new, &scope);
    search.found
}

/// The allowances at and below one value, each with the rest of its path.
struct Scope<'a>(Vec<(&'a [Option<String>], Leave)>);

impl Scope<'_> {
    fn at(&self, step: Step<&str>) -> Self {
        let is_step = |token: &String| match step {
            Step::Key(key) => token == key,
            Step::Index(index) => token.parse() == Ok(index),
        };
        let inner = self.0.iter().filter_map(|&(path, kind)| {
            path.split_first().filter(|(token, _)| token.as_ref().is_none_or(is_step)).map(|(_, rest)| (rest, kind))
        });
        Self(inner.collect())
    }

    fn allows(&self, kind: Leave) -> bool {
        self.0.iter().any(|&(path, own)| path.is_empty() && own == kind)
    }

    fn is_free(&self) -> bool {
        self.allows(Leave::Replace) || self.allows(Leave::Remove)
    }
}

struct Search<'d> {
    path: Vec<Step<&'d str>>,
    found: Vec<Vec<Step>>,
    limit: usize,
}

impl<'d> Search<'d> {
    fn compare(&mut self, old: Value<'d>, new: Value<'d>, scope: &Scope<'_>) {
        match (old.view(), new.view()) {
            _ if scope.is_free() || self.found.len() >= self.limit => {}
            (View::Object(was), View::Object(is)) => {
                let mut unmatched: HashMap<_, _> = is.clone().collect();
                for (key, member) in was {
                    self.compare_at(Step::Key(key), [Some(member), unmatched.remove(key)], scope);
                }
                for (key, member) in is.filter(|(key, _)| unmatched.contains_key(key)) {
                    self.compare_at(Step::Key(key), [None, Some(member)], scope);
                }
            }
            (View::Array(was), View::Array(is)) if was.len() == is.len() => {
                for (index, (was, is)) in was.zip(is).enumerate() {
                    self.compare_at(Step::Index(index), [Some(was), Some(is)], scope);
                }
            }
            (View::Array(_), View::Array(is)) if is_resized_with_leave(old, &is.clone().collect::<Vec<_>>(), scope) => {
            }
            _ if old == new => {}
            _ => self.report(),
        }
    }

    fn compare_at(&mut self, step: Step<&'d str>, values: [Option<Value<'d>>; 2], outer: &Scope<'_>) {
        let scope = outer.at(step);
        self.path.push(step);
        match values {
            [Some(old), Some(new)] => self.compare(old, new, &scope),
            [old, _] if scope.is_free() || outer.allows(if old.is_some() { Leave::Shrink } else { Leave::Grow }) => {}
            _ => self.report(),
        }
        self.path.pop();
    }

    fn report(&mut self) {
        let owned = |step: &Step<&str>| match *step {
            Step::Key(key) => Step::Key(key.to_owned()),
            Step::Index(index) => Step::Index(index),
        };
        if self.found.len() < self.limit {
            self.found.push(self.path.iter().map(owned).collect());
        }
    }
}

/// Whether a list has only gained or lost items as it may, with the others unchanged and in their order.
fn is_resized_with_leave<'d>(old: Value<'d>, new: &[Value<'d>], scope: &Scope<'_>) -> bool {
    let mut old = entries(old);
    let mut surplus = old.len().saturating_sub(new.len());
    old.retain(|&(step, _)| {
        let is_removed = surplus > 0 && scope.at(step).allows(Leave::Remove);
        surplus -= usize::from(is_removed);
        !is_removed
    });
    let is_same = |&(step, was): &(Step<&str>, Value<'d>), is: Value<'d>| {
        let mut search = Search { path: Vec::new(), found: Vec::new(), limit: 1 };
        search.compare(was, is, &scope.at(step));
        search.found.is_empty()
    };
    let (mut olds, mut news) = (old.iter(), new.iter());
    if surplus > 0 {
        scope.allows(Leave::Shrink) && news.all(|&is| olds.any(|was| is_same(was, is)))
    } else {
        (old.len() == new.len() || scope.allows(Leave::Grow)) && olds.all(|was| news.any(|&is| is_same(was, is)))
    }
}
