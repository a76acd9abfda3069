//! `x-quotes`: strings that must occur in a source text.

use std::collections::HashSet;
use std::ops::Range;

use crate::table::{Keyword, Node, NodeId};
use crate::text::{Position, Step, Value, View};
use crate::validate::{Validator, schemas_at};

/// Where a string marked `x-quotes` stands in its source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// Where the string is in the answer, as a JSON Pointer.
    pub path: String,
    /// The name of the source.
    pub source: &'static str,
    /// The bytes of the source at which it first occurs.
    pub span: Range<usize>,
    /// The line and column at which they start.
    pub position: Position,
}

/// The subschemas of a contract that have `x-quotes`.
#[derive(Clone, Copy)]
pub struct Quoting {
    /// The contract's schema.
    pub root: Node<'static>,
    /// Each such subschema, with the name of its source.
    pub sources: &'static [(NodeId, &'static str)],
}

/// A string that claims to be a quote.
pub(super) struct Claim<'d> {
    pub(super) value: Value<'d>,
    pub(super) path: Vec<Step>,
    pub(super) source: &'static str,
}

impl Quoting {
    /// The strings of a valid document to which a marked subschema applies, in the order of the text.
    pub(super) fn claims(self, document: Value<'_>) -> Vec<Claim<'_>> {
        let table = self.root.table;
        let mut validator = Validator::new(table);
        let (mut claims, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = vec![(self.root.id, document, Vec::new())];
        while let Some((node, value, path)) = pending.pop() {
            if !seen.insert((node, value.id())) {
                continue;
            }
            let marks = self.sources.iter().filter(|&&(marked, _)| marked == node && value.as_str().is_some());
            claims.extend(marks.map(|&(_, source)| Claim { value, path: path.clone(), source }));
            for keyword in table.keywords(node) {
                let here = applied_in_place(keyword, value, &mut validator);
                pending.extend(here.into_iter().map(|node| (node, value, path.clone())));
                for (step, inner) in entries(keyword, value) {
                    let mut nodes = Vec::new();
                    schemas_at(keyword, &step, &mut nodes);
                    pending.extend(
                        nodes.into_iter().map(|node| (node, inner, [&path[..], std::slice::from_ref(&step)].concat())),
                    );
                }
            }
        }
        claims.sort_by_key(|claim| (claim.value.id(), claim.source));
        claims.dedup_by_key(|claim| (claim.value.id(), claim.source));
        claims
    }
}

/// The subschemas of a keyword that apply to the value itself.
fn applied_in_place(keyword: &Keyword<'_>, value: Value<'_>, validator: &mut Validator<'_>) -> Vec<NodeId> {
    match *keyword {
        Keyword::Ref(target) => vec![target],
        Keyword::AllOf(nodes) => nodes.to_vec(),
        Keyword::AnyOf(union) | Keyword::OneOf(union) => {
            union.branches.iter().map(|branch| branch.node).filter(|&node| validator.accepts(node, value)).collect()
        }
        Keyword::If { condition, then, otherwise } => {
            Vec::from_iter(if validator.accepts(condition, value) { then } else { otherwise })
        }
        Keyword::DependentSchema(key, node) => Vec::from_iter(value.get(key).map(|_| node)),
        _ => Vec::new(),
    }
}

/// The members or items that a keyword gives schemas to.
fn entries<'d>(keyword: &Keyword<'_>, value: Value<'d>) -> Vec<(Step, Value<'d>)> {
    match (keyword, value.view()) {
        (Keyword::Members { .. }, View::Object(members)) => {
            members.map(|(key, inner)| (Step::Key(key.to_owned()), inner)).collect()
        }
        (Keyword::Items { .. }, View::Array(items)) => {
            items.enumerate().map(|(index, inner)| (Step::Index(index), inner)).collect()
        }
        _ => Vec::new(),
    }
}
