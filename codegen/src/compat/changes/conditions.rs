//! Changes of scale in the schemas that apply to an object only under a condition.

use driftlock::__private::{Keyword, NodeId};

use super::{Place, Walk};
use crate::graph::{Conjunction, Graph};

/// What decides whether a schema applies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trigger<'a> {
    Then,
    Else,
    Key(&'a str),
}

/// A schema that applies under a condition.
struct Consequence<'a> {
    trigger: Trigger<'a>,
    condition: Option<NodeId>,
    node: NodeId,
}

fn consequences<'a>(graph: &Graph<'a>, object: &Conjunction) -> Vec<Consequence<'a>> {
    let mut found = Vec::new();
    for keyword in graph.keywords_of(object) {
        match *keyword {
            Keyword::If { condition, then, otherwise } => {
                for (trigger, node) in [(Trigger::Then, then), (Trigger::Else, otherwise)] {
                    found.extend(node.map(|node| Consequence { trigger, condition: Some(condition), node }));
                }
            }
            Keyword::DependentSchema(key, node) => {
                found.push(Consequence { trigger: Trigger::Key(key), condition: None, node });
            }
            _ => {}
        }
    }
    found
}

impl Walk<'_, '_> {
    /// Pairs the consequences that have the same condition, or the only ones of their kind.
    pub(super) fn compare_consequences(&mut self, place: &Place, old: &Conjunction, new: &Conjunction) {
        let [old, new] = [old, new].map(|side| consequences(&self.search.graph, side));
        for was in &old {
            let is_alike = |other: &&Consequence<'_>| other.trigger == was.trigger;
            let are_alone = [&old, &new].iter().all(|side| side.iter().filter(is_alike).count() == 1);
            let partner = new.iter().filter(is_alike).find(|is| {
                are_alone || was.condition.zip(is.condition).is_some_and(|(was, is)| self.search.same(was, is))
            });
            if let Some(is) = partner {
                self.visit(Place { old: vec![was.node], new: vec![is.node], ..place.for_scales() });
            }
        }
    }
}
