//! A schema in disjunctive normal form, to judge a value of which only the start is known.
//!
//! `allOf: [A, anyOf: [B, C]]` has the alternatives `A and B` and `A and C`. Each part of the value that arrives drops
//! the alternatives that refuse it.

use super::walk::Validator;
use crate::Issue;
use crate::table::{Keyword, Node, NodeId, Table, Types, Union};
use crate::text::{Step, Value, View};

/// Past this many alternatives, a union is left to be judged when its value is complete.
const MAX_ALTERNATIVES: usize = 256;

/// Schemas that all apply to one value.
#[derive(Clone)]
pub(super) struct Alternative<'s> {
    pub(super) table: &'s Table<'s>,
    nodes: Vec<NodeId>,
}

/// Validates a value while it arrives, and reports each issue as soon as nothing that follows could mend it.
///
/// It holds the ways in which the value can still be valid. It may miss an issue, but never reports a wrong one. The
/// paths of its issues start at the value.
pub struct PartialValue<'s>(pub(super) Vec<Alternative<'s>>);

impl<'s> Alternative<'s> {
    pub(super) fn keywords(&self) -> impl Iterator<Item = &'s Keyword<'s>> {
        self.nodes.iter().flat_map(|&node| self.table.keywords(node))
    }

    /// The schemas of one member or item.
    pub(super) fn at(&self, step: &Step) -> Self {
        Self { nodes: self.table.schemas_at(&self.nodes, step.borrowed()), ..*self }
    }

    pub(super) fn accepts(&self, value: Value<'_>) -> bool {
        let mut validator = Validator::within(self.table, value);
        self.nodes.iter().all(|&node| validator.accepts(node, value))
    }

    /// What is wrong with a value. The paths start at the root of its document.
    pub(super) fn issues(&self, value: Value<'_>) -> Vec<Issue> {
        self.nodes.iter().flat_map(|&node| Validator::new(self.table).issues(node, value)).collect()
    }

    /// The alternative accepts no value of another type.
    pub(super) fn types(&self) -> Types {
        let own = |keyword: &Keyword<'_>| match *keyword {
            Keyword::Never => Types::NONE,
            Keyword::Type(types) => types,
            Keyword::Enum(_) => self.table.sorted_names(keyword).types,
            _ => Types::ANY,
        };
        self.keywords().map(own).fold(Types::ANY, Types::and)
    }

    /// Whether an object could take one more key.
    fn has_room(&self, object: Value<'_>, length: usize) -> bool {
        let is_at_most =
            |keyword: &Keyword<'_>| matches!(*keyword, Keyword::MaxProperties(most) if most as usize <= length);
        !self.keywords().any(is_at_most)
            && self
                .keywords()
                .filter_map(|keyword| self.table.only_keys(keyword))
                .all(|keys| keys.iter().any(|(key, _)| object.get(key).is_none()))
    }
}

impl AsRef<[NodeId]> for Alternative<'_> {
    fn as_ref(&self) -> &[NodeId] {
        &self.nodes
    }
}

impl<'s> PartialValue<'s> {
    /// A value of the schema `node`, of which nothing is known yet.
    #[must_use]
    pub fn of(node: Node<'s>) -> Self {
        Self::new([Alternative { table: node.table, nodes: vec![node.id] }])
    }

    /// Follows references, and makes one alternative of each choice of branches.
    pub(super) fn new(starts: impl IntoIterator<Item = Alternative<'s>>) -> Self {
        let mut found: Vec<Alternative<'s>> = Vec::new();
        let unexpanded = |start: Alternative<'s>| (Alternative { nodes: Vec::new(), ..start }, start.nodes, Vec::new());
        let mut work: Vec<(_, _, Vec<&Union<'_>>)> = starts.into_iter().map(unexpanded).collect();
        // The work is a stack, and the alternatives are to come out in the order of the schema.
        work.reverse();
        let mut count = work.len();
        while let Some((mut alternative, mut pending, mut unions)) = work.pop() {
            while let Some(node) = pending.pop() {
                if alternative.nodes.contains(&node) {
                    continue;
                }
                alternative.nodes.push(node);
                for keyword in alternative.table.keywords(node) {
                    match keyword {
                        Keyword::Ref(target) => pending.push(*target),
                        Keyword::AllOf(nodes) => pending.extend(*nodes),
                        Keyword::AnyOf(union) | Keyword::OneOf(union) => unions.push(union),
                        _ => {}
                    }
                }
            }
            if let Some(union) = unions.pop().filter(|union| count + union.branches.len() <= MAX_ALTERNATIVES) {
                count += union.branches.len();
                work.extend(
                    union.branches.iter().rev().map(|branch| (alternative.clone(), vec![branch.node], unions.clone())),
                );
            } else if found.iter().all(|known| known.nodes != alternative.nodes) {
                found.push(alternative);
            }
        }
        Self(found)
    }

    /// No alternative accepts a value of another type.
    pub(super) fn types(&self) -> Types {
        self.0.iter().map(Alternative::types).fold(Types::NONE, Types::or)
    }

    /// A member or item of this value, of which nothing is known yet.
    #[must_use]
    pub fn at(&self, step: &Step) -> Self {
        Self::new(self.0.iter().map(|alternative| alternative.at(step)))
    }

    /// Keeps the alternatives that pass a test. If none does, it says so and keeps them all, so that
    /// the rest of a wrong value can still be judged.
    pub(super) fn narrow(&mut self, mut test: impl FnMut(&Alternative<'s>) -> bool) -> bool {
        let Some(first) = self.0.iter().position(&mut test) else { return false };
        let mut index = 0;
        self.0.retain(|alternative| {
            index += 1;
            index == first + 1 || (index > first && test(alternative))
        });
        true
    }
}

impl<'s> Node<'s> {
    /// The types that a value of this schema may have.
    #[inline]
    #[must_use]
    pub fn types(self) -> Types {
        let stated = self.table.keywords(self.id).iter().find_map(|keyword| match *keyword {
            Keyword::Type(types) => Some(types),
            _ => None,
        });
        stated.unwrap_or_else(|| PartialValue::of(self).types())
    }

    /// Whether the schema may take an object with an undeclared key. Only its own keywords are looked at.
    #[inline]
    #[must_use]
    pub fn takes_other_keys(self) -> bool {
        !self.table.keywords(self.id).iter().any(|keyword| {
            matches!(keyword, Keyword::Type(types) if !types.overlaps(Types::OBJECT))
                || self.table.only_keys(keyword).is_some()
        })
    }

    /// Whether an object of `length` members could have one more, going by the keys that this node itself allows.
    #[must_use]
    pub fn allows_more_keys(self, length: usize) -> bool {
        self.table
            .keywords(self.id)
            .iter()
            .filter_map(|keyword| self.table.only_keys(keyword))
            .all(|keys| keys.len() > length)
    }

    /// The keys that the schema or its items declare, sorted.
    pub fn outermost_keys(self) -> Vec<&'s str> {
        let own = PartialValue::of(self);
        let items = own.at(&Step::Index(0));
        let declared =
            |keyword: &Keyword<'s>| if let Keyword::Members { properties, .. } = *keyword { properties } else { &[] };
        let keywords = own.0.iter().chain(&items.0).flat_map(Alternative::keywords);
        let mut keys: Vec<_> = keywords.flat_map(declared).map(|&(key, _)| key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Whether a valid document could go on from `object`, in which `depth` objects are still open:
    /// itself, its last member, the last member of that, and so on.
    #[must_use]
    pub fn has_room(self, mut object: Value<'_>, depth: usize) -> bool {
        let mut partial = PartialValue::of(self);
        for level in 1..=depth {
            let View::Object(members) = object.view() else { return true };
            let length = members.len();
            partial.narrow(|alternative| alternative.types().overlaps(Types::OBJECT));
            for (key, value) in members.clone().take(if level < depth { length.saturating_sub(1) } else { length }) {
                let step = Step::Key(key.to_owned());
                partial.narrow(|alternative| alternative.at(&step).accepts(value));
            }
            let Some((key, last)) = members.last() else { return true };
            if partial.0.iter().any(|alternative| alternative.has_room(object, length)) {
                return true;
            }
            (partial, object) = (partial.at(&Step::Key(key.to_owned())), last);
        }
        false
    }
}
