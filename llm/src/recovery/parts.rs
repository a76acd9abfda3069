//! Local repair: which parts of an answer are asked for again, and how they are put in place.

use driftlock::low_level::{read_reply_with, schema_of};
use driftlock::{Contract, Issue, Rejection, Reply};
use driftlock_core::limits::WIDEST;
use driftlock_core::rejection::BuildIssue;
use driftlock_core::table::{Keyword, Mark, Table, Types};
use driftlock_core::text::{Document, Step, Value, View};

use super::changes::is_surplus;
use super::faulty::Faulty;
use crate::json_text::{edited, value_at};
use crate::request::part_key;

/// An answer with more issues than this is asked for whole.
pub(super) const MAX_ISSUES: usize = 24;

/// An object of up to so many bytes is asked for whole, since its other members say which one is meant.
pub(super) const SMALL: usize = 1024;

impl Faulty {
    /// The paths of the parts that hold all its issues, none inside another. `None` if only the whole answer does.
    pub(super) fn parts(&self) -> Option<Vec<Vec<Step>>> {
        let issues = self.rejection.issues();
        if issues.len() > MAX_ISSUES || self.rejection.is_truncated() {
            return None;
        }
        let document = Document::parse(&self.json, &WIDEST).ok()?;
        let mut parts: Vec<Vec<Step>> = Vec::new();
        for issue in issues {
            let part = part_for(issue, document.root())?;
            if !parts.iter().any(|outer| part.starts_with(outer)) {
                parts.retain(|inner| !inner.starts_with(&part));
                parts.push(part);
            }
        }
        Some(parts)
    }

    /// Reads a reply that has the parts at `paths`, and gives the whole answer with those in place.
    pub(super) fn mended_by<T: Contract>(&self, paths: &[Vec<Step>], reply: &str) -> Result<Reply<String>, Rejection> {
        let keys: Vec<_> = (0..paths.len()).map(part_key).collect();
        let required: Vec<_> = keys.iter().map(String::as_str).collect();
        let properties: Vec<_> = required.iter().map(|&key| (key, 1)).collect();
        let members = Keyword::Members { properties: &properties, patterns: &[], additional: Some(2) };
        let object = [Keyword::Type(Types::OBJECT), members, Keyword::Required(&required)];
        // The parts may be anything here, since they are judged where they belong.
        let nodes: [&[Keyword<'_>]; 3] = [&object, &[], &[Keyword::Never]];
        let own = schema_of::<T>().table();
        let marks: &[_] = if own.has_marks() { &[Mark::Whole] } else { &[] };
        let table = Table { nodes: &nodes, marks, shortcuts: None, ..*own };
        let answer = own.parse(&self.json)?;
        read_reply_with(table.node(0), reply, |parts| {
            let edits = paths.iter().zip(&keys).map(|(path, key)| (&path[..], parts.get(key).map(Value::source)));
            edited(answer.root(), &edits.collect::<Vec<_>>()).unwrap_or_default()
        })
    }
}

fn part_for(issue: &Issue, answer: Value<'_>) -> Option<Vec<Step>> {
    let path = issue.steps();
    let (last, outer) = path.split_last()?;
    let holder = value_at(answer, outer)?;
    let is_in_small_object = match (last, holder.view()) {
        (Step::Key(_), View::Object(_)) => !outer.is_empty() && holder.source().len() <= SMALL,
        (Step::Index(index), View::Array(items)) if *index < items.len() => false,
        _ => return None,
    };
    let part = if is_in_small_object || is_surplus(issue) { outer } else { &path };
    (!part.is_empty()).then(|| part.to_vec())
}
