//! Holds an answer against a label, leaf by leaf.
//!
//! A label is partial: an object says nothing of the keys that it leaves out. Paths are spelt from the schema, so
//! nothing from a label can get into a report.

use std::sync::Arc;

use driftlock_core::table::Node;
use driftlock_core::text::{Step, Value, View, pointer};
use driftlock_core::validate::PathSchemas;
use foldhash::HashMap;

/// Deeper paths end in `/**`, as those of failures do.
const MAX_STEPS: usize = 16;
/// So many keys are quicker to search than to hash.
const FEW_KEYS: usize = 16;

/// One thing that a label says, and whether the answer agrees.
pub(super) struct Check {
    pub(super) path: Arc<str>,
    pub(super) measure: Measure,
    pub(super) is_correct: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Measure {
    /// The value of a scalar, or that a list is empty.
    Leaf,
    /// How many items a list has. Its leaves alone would not show an item too many.
    Length,
}

/// All that one label says.
#[derive(Default)]
pub(super) struct Checks {
    pub(super) all: Vec<Check>,
    /// The path of the first key that the schema has no place for.
    pub(super) unknown_key: Option<Arc<str>>,
}

/// The paths of a schema, laid out as labels reach them, since a recursive schema has no end of them.
pub(super) struct Labels<'a> {
    /// The root first.
    paths: Vec<Path<'a>>,
}

struct Path<'a> {
    name: Arc<str>,
    steps: usize,
    schemas: Option<PathSchemas<'a>>,
    inner: Option<Inner<'a>>,
}

impl Path<'_> {
    fn refuses_null(&self) -> bool {
        self.schemas.as_ref().is_some_and(|schemas| schemas.keywords().next().is_some() && !schemas.may_be_null())
    }
}

/// The indices of the paths inside one.
struct Inner<'a> {
    declared: HashMap<&'a str, usize>,
    /// That of its items, and of all other keys.
    others: usize,
    /// Whether it declares keys, and describes no others.
    is_record: bool,
}

impl<'a> Labels<'a> {
    pub(super) fn of(root: Node<'a>) -> Self {
        Self { paths: vec![Path { name: "".into(), steps: 0, schemas: Some(PathSchemas::root(root)), inner: None }] }
    }

    /// Without an answer, every check fails.
    pub(super) fn compare(&mut self, label: Value<'_>, answer: Option<Value<'_>>) -> Checks {
        let mut checks = Checks::default();
        self.compare_at(0, label, answer, &mut checks);
        checks
    }

    fn compare_at(&mut self, at: usize, label: Value<'_>, answer: Option<Value<'_>>, found: &mut Checks) {
        let mut check =
            |measure, is_correct| found.all.push(Check { path: self.paths[at].name.clone(), measure, is_correct });
        match label.view() {
            View::Object(members) => {
                let by_key: Option<HashMap<_, _>> = match answer.map(Value::view) {
                    Some(View::Object(answered)) if members.len() > FEW_KEYS => Some(answered.collect()),
                    _ => None,
                };
                for (key, label) in members {
                    let inner = self.inner(at);
                    let declared = inner.declared.get(key).copied();
                    let next = declared.unwrap_or(inner.others);
                    if declared.is_none() && inner.is_record {
                        found.unknown_key.get_or_insert_with(|| self.paths[next].name.clone());
                    }
                    let own = by_key.as_ref().map_or_else(|| answer?.get(key), |by_key| by_key.get(key).copied());
                    let is_absent = own.is_none() && matches!(answer.map(Value::view), Some(View::Object(_)));
                    // Where no answer can have null, a label can only mean by it that the key is to be left out.
                    let means_absent = is_absent && label.is_null() && self.paths[next].refuses_null();
                    self.compare_at(next, label, if means_absent { Some(label) } else { own }, found);
                }
            }
            View::Array(items) if items.len() > 0 => {
                let mut answered = if let Some(View::Array(own)) = answer.map(Value::view) { Some(own) } else { None };
                check(Measure::Length, answered.as_ref().is_some_and(|answered| answered.len() == items.len()));
                let next = self.inner(at).others;
                for label in items {
                    self.compare_at(next, label, answered.as_mut().and_then(Iterator::next), found);
                }
            }
            _ => check(Measure::Leaf, answer == Some(label)),
        }
    }

    fn inner(&mut self, at: usize) -> &Inner<'a> {
        let inner = self.paths[at].inner.take().unwrap_or_else(|| self.lay_out(at));
        self.paths[at].inner.insert(inner)
    }

    fn lay_out(&mut self, at: usize) -> Inner<'a> {
        let (name, steps) = (self.paths[at].name.clone(), self.paths[at].steps + 1);
        let entries = self.paths[at].schemas.as_ref().filter(|_| steps <= MAX_STEPS).map(PathSchemas::entries);
        let mut add = |step: &str, schemas| {
            self.paths.push(Path { name: format!("{name}{step}").into(), steps, schemas, inner: None });
            self.paths.len() - 1
        };
        let (mut declared, mut rest) = (HashMap::default(), None);
        for (key, schemas) in entries.unwrap_or_default() {
            match key {
                Some(key) => _ = declared.insert(key, add(&pointer(&[Step::Key(key.to_owned())]), Some(schemas))),
                None => rest = Some(schemas),
            }
        }
        let is_record = !declared.is_empty() && rest.as_ref().is_none_or(|rest| rest.keywords().next().is_none());
        let others = match steps {
            ..=MAX_STEPS => add("/*", rest),
            _ if steps == MAX_STEPS + 1 => add("/**", None),
            _ => at,
        };
        Inner { declared, others, is_record }
    }
}
