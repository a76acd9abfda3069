//! The annotations that programs rely on, above all `x-sensitive`, whose values are masked.

use std::collections::HashSet;

use driftlock_core::table::{Mark, NodeId};

use super::{Graph, Openness};
use crate::schema::load::{Content, Safeguard};

pub(crate) const UNIT: &str = "x-unit";

impl Graph<'_> {
    /// The mark of each node, or none at all if no node has the annotation.
    pub(crate) fn marks(&self) -> Vec<Mark> {
        let mut masked: HashSet<_> = self
            .ids()
            .filter(|&node| self.is_sensitive(node) || self.notes(node).openness == Openness::Masked)
            .collect();
        if masked.is_empty() {
            return Vec::new();
        }
        let all: Vec<_> = self.ids().collect();
        // A quote can repeat any part of its source, the secret included.
        let beside_a_mark = self.reachable(self.leading_to(&all, |node| masked.contains(&node)));
        let is_quote =
            |&node: &NodeId| self.notes(node).dialect.is_some() && self.named_by(Safeguard::Quotes, node).is_some();
        masked.extend(beside_a_mark.into_iter().filter(is_quote));
        let holders = self.leading_to(&all, |node| masked.contains(&node));
        let mark = |node| match (masked.contains(node), holders.contains(node)) {
            (true, _) => Mark::Whole,
            (_, true) => Mark::Inside,
            _ => Mark::None,
        };
        all.iter().map(mark).collect()
    }

    /// Whether a schema has an annotation that takes a reason to remove.
    pub(crate) fn has_safeguard(&self, node: NodeId) -> bool {
        Safeguard::MARKS
            .map(Safeguard::as_str)
            .into_iter()
            .chain([UNIT])
            .any(|name| self.schema(node).get(name).is_some())
    }

    /// Whether a schema has `x-sensitive`. Anything but `false` counts, so that a mistake such as `"true"` gives nothing away.
    pub(crate) fn is_sensitive(&self, node: NodeId) -> bool {
        let is_written = self.notes(node).dialect.is_some();
        is_written
            && self.schema(node).get("x-sensitive").is_some_and(|mark| !matches!(mark.content, Content::Bool(false)))
    }
}
