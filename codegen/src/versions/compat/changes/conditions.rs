//! Changes of scale and lost marks in the schemas that apply to an object only under a condition.

use std::collections::BTreeMap;

use driftlock_core::table::NodeId;

use super::{Focus, Place, Walk};
use crate::schema::graph::{Conjunction, Edge, Graph, Via};
use crate::schema::load::{Position, canonical};

/// How many conditions are tried for the one that an old condition has become.
const MAX_CANDIDATES: usize = 256;

/// What decides whether a schema applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trigger<'a> {
    Then,
    Else,
    /// An `if` or a `not`, which applies to no value, but whose marks mask one all the same.
    Test,
    Key(&'a str),
    /// The place of a union that has not been opened, and of a branch in it.
    Branch(usize, usize),
}

/// A schema that applies under a condition.
struct Consequence {
    condition: Option<NodeId>,
    node: NodeId,
}

fn consequences<'a>(graph: &Graph<'a>, object: &Conjunction) -> BTreeMap<Trigger<'a>, Vec<Consequence>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut add = |trigger, condition, node| found.entry(trigger).or_default().push(Consequence { condition, node });
    for Edge { via, node } in graph.conditions(object) {
        match via {
            Via::Then(condition) => add(Trigger::Then, Some(condition), node),
            Via::Else(condition) => add(Trigger::Else, Some(condition), node),
            Via::DependentSchema(key) => add(Trigger::Key(key), None, node),
            _ => add(Trigger::Test, Some(node), node),
        }
    }
    for (place, &union) in object.unions.iter().enumerate() {
        for (index, branch) in graph.branches(union).iter().enumerate() {
            add(Trigger::Branch(place, index), None, branch.node);
        }
    }
    found
}

impl Walk<'_, '_> {
    /// Pairs the consequences that have the same condition, or the only ones of their kind.
    pub(super) fn compare_consequences(&mut self, place: &Place, old: &Conjunction, new: &Conjunction) {
        let [old_groups, new_groups] = [old, new].map(|side| consequences(&self.search.graph, side));
        for (trigger, group) in &old_groups {
            let others = new_groups.get(trigger).map_or(&[][..], Vec::as_slice);
            // Conditions mostly keep their order, so each is looked for from the last one that was found.
            let mut start = 0;
            for was in group {
                let is_marked = self.search.leads_to_a_mark(was.node);
                if *trigger == Trigger::Test && !is_marked {
                    continue;
                }
                let mut nearby = (start..others.len()).chain(0..start).take(MAX_CANDIDATES);
                let found = nearby.find(|&index| {
                    (group.len(), others.len()) == (1, 1)
                        || was.condition.zip(others[index].condition).is_some_and(|(was, is)| self.search.same(was, is))
                });
                start = found.map_or(start, |index| index + 1);
                let partner = found.map(|index| &others[index]);
                if is_marked {
                    self.compare_marks(place, *trigger, was, partner, new);
                }
                if let Some(is) = partner.filter(|_| *trigger != Trigger::Test) {
                    self.visit_for(Focus::Scales, place.with(vec![was.node], vec![is.node]));
                }
            }
        }
    }

    /// A mark or a unit may have moved to where it needs no condition, so `new`, the whole object, is in view too.
    fn compare_marks(
        &mut self,
        place: &Place,
        trigger: Trigger<'_>,
        was: &Consequence,
        partner: Option<&Consequence>,
        new: &Conjunction,
    ) {
        let against =
            |own: Option<NodeId>| place.with(vec![was.node], own.into_iter().chain(new.parts.clone()).collect());
        let applies_less = match (trigger, was.condition.zip(partner.and_then(|is| is.condition))) {
            (Trigger::Then, Some((was, is))) => !self.implies(was, is),
            (Trigger::Else, Some((was, is))) => !self.implies(is, was),
            _ => false,
        };
        if applies_less {
            self.visit_for(Focus::StringMarks, against(None));
        }
        match partner {
            Some(is) if are_written_alike(&self.search.graph, [was.node, is.node]) => {}
            Some(is) => self.visit_for(Focus::Marks, against(Some(is.node))),
            None => {
                self.visit_for(Focus::Marks, against(None));
                if trigger != Trigger::Test {
                    self.visit_for(Focus::Scales, against(None));
                }
            }
        }
    }
}

/// Whether two schemas differ in nothing but layout, and the same holds for all that they refer to.
fn are_written_alike(graph: &Graph<'_>, nodes: [NodeId; 2]) -> bool {
    let [was, is] = nodes.map(|node| graph.reachable([node]));
    let is_alike = |(&was, &is)| {
        let [was, is] = [was, is].map(|node| graph.schema(node));
        was.source() == is.source() || canonical(was, Position::Schema) == canonical(is, Position::Schema)
    };
    was.len() == is.len() && was.iter().zip(&is).all(is_alike)
}
