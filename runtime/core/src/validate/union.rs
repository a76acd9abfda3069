//! `anyOf` and `oneOf`, and which branch to blame when none fits.

use std::cmp::Ordering;

use super::distance::{Distance, Fault};
use super::violation::{Violation, either};
use super::walk::Validator;
use crate::Issue;
use crate::table::{BranchIndex, KeyFilter, Keyword, NodeId, Shortcut, Types, Union};
use crate::text::{Value, View};

/// How many references and `allOf`s in a row are searched for the `required` that has a union's tag.
const TAG_DEPTH: usize = 4;

/// What to report about a value that fits none of several alternatives.
pub(super) enum Blame<T> {
    /// The issues of this alternative.
    Closest(T),
    /// One issue for alternatives that are equally close, and ask different things of one value.
    Tie(Box<Issue>),
}

impl<'s> Validator<'s> {
    /// Whether exactly one branch fits, of those that are tried until `enough` do.
    #[inline(never)]
    pub(super) fn union(&mut self, union: &Union<'_>, shortcut: &Shortcut, value: Value<'_>, enough: usize) -> bool {
        if let Some(index) = &shortcut.branches
            && let Some(verdict) = self.indexed_verdict(index, union, value, enough)
            && (verdict || !self.is_reporting)
        {
            return verdict;
        }
        let mut candidates = union.candidates(value);
        let Some(first) = candidates.next() else { return self.no_match(union, value) };
        // When one branch is left, its verdict and its issues are the union's.
        let Some(second) = candidates.next() else { return self.node(first, value) };
        if self.is_reporting && self.is_known_to_fail(union, value) {
            return self.no_match(union, value);
        }
        let filter = if let View::Object(members) = value.view() { KeyFilter::of(members) } else { KeyFilter::ALL };
        // A plain loop, since unoptimised adaptors would take stack at every level of a document.
        let mut fitting = 0;
        for node in [first, second].into_iter().chain(candidates) {
            fitting += usize::from(filter.may_have(self.shortcut(node).required_bits) && self.accepts(node, value));
            if fitting == enough {
                break;
            }
        }
        match fitting {
            0 => self.no_match(union, value),
            1 => true,
            _ => self.fail(Violation::SeveralMatches, value),
        }
    }

    #[inline(never)]
    fn indexed_verdict(
        &mut self,
        index: &BranchIndex,
        union: &Union<'_>,
        value: Value<'_>,
        enough: usize,
    ) -> Option<bool> {
        let mut fitting = 0;
        for node in index.candidates(union, value)? {
            fitting += usize::from(self.accepts(node, value));
            if fitting == enough {
                break;
            }
        }
        Some(fitting == 1)
    }

    #[cold]
    fn no_match(&mut self, union: &Union<'_>, value: Value<'_>) -> bool {
        if self.is_reporting
            && let Some(closest) = self.branch_to_report(union, value)
            && self.node(closest, value)
        {
            self.fail(Violation::NoMatch { branches: union.branches.len() }, value);
        }
        false
    }

    /// The branch whose issues are the union's. If there is none, it reports the union's own issue.
    #[inline(never)]
    fn branch_to_report(&mut self, union: &Union<'_>, value: Value<'_>) -> Option<NodeId> {
        let types = union.branches.iter().fold(Types::NONE, |types, branch| types.or(branch.types));
        if !types.admits(&value.view()) {
            self.fail(Violation::Keyword(&Keyword::Type(types)), value);
            return None;
        }
        if let Some(key) = union.tag.filter(|_| Types::of(&value.view()) == Types::OBJECT) {
            match value.get(key) {
                None if union.candidates(value).all(|node| self.requires(node, key, TAG_DEPTH)) => {
                    self.fail(Violation::MissingKey { key, because_of: None }, value);
                    return None;
                }
                Some(label) if union.candidates(value).next().is_none() => {
                    let labels: Vec<_> = union.branches.iter().flat_map(|branch| branch.labels).copied().collect();
                    self.fail(Violation::Keyword(&Keyword::Enum(&labels)), label);
                    return None;
                }
                _ => {}
            }
        }
        match self.blame(union.candidates(value).map(|node| [node]), value) {
            Blame::Closest([node]) => Some(node),
            Blame::Tie(issue) => {
                self.record(*issue);
                None
            }
        }
    }

    fn requires(&self, node: NodeId, key: &str, depth: usize) -> bool {
        let inner = |&node: &NodeId| depth > 0 && self.requires(node, key, depth - 1);
        self.table.keywords(node).iter().any(|keyword| match keyword {
            Keyword::Required(keys) => keys.contains(&key),
            Keyword::Ref(target) => inner(target),
            Keyword::AllOf(nodes) => nodes.iter().any(inner),
            _ => false,
        })
    }

    /// Finds the alternative that is [closest](super::distance) to a value which all refuse. Each is some schemas that
    /// apply together. Of those that are equally close, the first is taken unless they disagree about one value.
    pub(super) fn blame<A: AsRef<[NodeId]>>(
        &mut self,
        alternatives: impl Iterator<Item = A>,
        value: Value<'_>,
    ) -> Blame<A> {
        let was_reporting = std::mem::replace(&mut self.is_reporting, false);
        let (mut closest, mut rivals, mut branches) = (None::<(A, Distance<'s>)>, Vec::<Fault<'s>>::new(), 0);
        for alternative in alternatives {
            let mut distance = Distance::default();
            alternative.as_ref().iter().for_each(|&node| distance.add(&self.distance(node, value)));
            branches += 1;
            match closest.as_ref().map(|(_, least)| distance.rank().cmp(&least.rank())) {
                Some(Ordering::Greater) => {}
                Some(Ordering::Equal) => rivals.extend(distance.fault),
                Some(Ordering::Less) | None => {
                    rivals.clear();
                    closest = Some((alternative, distance));
                }
            }
        }
        self.is_reporting = was_reporting;
        let Some((alternative, Distance { fault: Some((violation, id)), .. })) = closest else {
            return Blame::Tie(Box::new(Violation::NoMatch { branches }.to_issue(self.table, value)));
        };
        if rivals.is_empty() || rivals.iter().any(|&(_, other)| other != id) {
            return Blame::Closest(alternative);
        }
        let violations: Vec<_> = [violation].into_iter().chain(rivals.iter().map(|&(own, _)| own)).collect();
        either(&violations, self.table, value.with_id(id))
            .map_or(Blame::Closest(alternative), |issue| Blame::Tie(issue.into()))
    }
}
