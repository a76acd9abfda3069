//! Chooses the branches and the conditions that one value is to meet.

use std::collections::HashSet;

use driftlock_core::table::{Keyword as K, Literal, NodeId, Types, applies_to};

use super::coverage::{Choice, below};
use super::{Claim, Sampler};
use crate::schema::graph::subschemas_of;

/// What one value is to be.
pub(super) struct Plan<'a, 'r> {
    /// What was asked for and what was chosen. The rest follows from these.
    pub(super) claims: Vec<Claim>,
    /// All the subschemas that are known to apply, and their keywords.
    pub(super) nodes: Vec<NodeId>,
    pub(super) keywords: Vec<K<'a>>,
    /// The shortest `enum`, with its subschema.
    pub(super) list: Option<(NodeId, &'a [Literal<'a>])>,
    types: Types,
    /// The last subschema that has narrowed the types.
    pub(super) typed_by: NodeId,
    /// What is left of the route below the value.
    pub(super) route: &'r [NodeId],
}

impl Plan<'_, '_> {
    /// The types that are worth a sample. `properties` without `type` allows a number, but is about objects.
    pub(super) fn likely_types(&self) -> Types {
        let leads_on = |keyword: &&K<'_>| self.route.first().is_some_and(|&next| leads_to(keyword, next));
        let spoken_of = self.keywords.iter().map(applies_to).filter(|&types| types != Types::ANY);
        match (self.keywords.iter().find(leads_on).map(applies_to), spoken_of.fold(Types::NONE, Types::or)) {
            (Some(types), _) if types.overlaps(self.types) => types.and(self.types),
            (_, types) if self.types == Types::ANY && types != Types::NONE => types,
            _ => self.types,
        }
    }
}

fn leads_to(keyword: &K<'_>, node: NodeId) -> bool {
    subschemas_of(std::slice::from_ref(keyword)).any(|own| own == node)
}

impl<'a> Sampler<'a> {
    /// Takes the branches that are on the route. If it `is_free`, it takes others at random; else they stay open.
    pub(super) fn plan<'r>(&mut self, nodes: &[NodeId], route: &'r [NodeId], is_free: bool) -> Plan<'a, 'r> {
        let mut plan = Plan {
            claims: nodes.iter().copied().map(Claim::holds).collect(),
            nodes: Vec::new(),
            keywords: Vec::new(),
            list: None,
            types: Types::ANY,
            typed_by: nodes.first().copied().unwrap_or(self.search.anything),
            route,
        };
        let (mut pending, mut seen, mut open) = (nodes.to_vec(), HashSet::new(), Vec::new());
        // Conditions often exclude each other, so only one is made to hold.
        let mut may_take_a_condition = is_free;
        loop {
            while let Some(node) = pending.pop() {
                if seen.insert(node) {
                    self.apply(node, &mut plan, &mut pending, &mut open);
                }
            }
            plan.route = &plan.route[plan.route.iter().take_while(|node| seen.contains(node)).count()..];
            let next = plan.route.first().copied();
            let steered = open.iter().position(|(_, keyword)| next.is_some_and(|next| leads_to(keyword, next)));
            if steered.is_none() && (open.is_empty() || !is_free) {
                return plan;
            }
            let (node, keyword) = open.swap_remove(steered.unwrap_or_else(|| below(open.len(), &mut self.random)));
            let (next, is_steered) = (next.filter(|_| steered.is_some()), steered.is_some());
            let is_condition = !matches!(keyword, K::AnyOf(_) | K::OneOf(_));
            if is_condition && !(std::mem::take(&mut may_take_a_condition) || is_steered) {
                continue;
            }
            let claims = self.choose(node, keyword, next, plan.types);
            pending.extend(claims.iter().filter(|claim| claim.holds).map(|claim| claim.node));
            plan.claims.extend(claims);
        }
    }

    fn apply(&self, node: NodeId, plan: &mut Plan<'a, '_>, pending: &mut Vec<NodeId>, open: &mut Vec<(NodeId, K<'a>)>) {
        plan.nodes.push(node);
        for &keyword in self.search.keywords(node) {
            match keyword {
                K::Ref(target) => pending.push(target),
                K::AllOf(nodes) => pending.extend(nodes.iter().rev()),
                K::AnyOf(_) | K::OneOf(_) | K::If { .. } | K::DependentSchema(..) | K::DependentRequired(..) => {
                    open.push((node, keyword));
                }
                K::Type(types) if !types.contains(plan.types) => {
                    (plan.types, plan.typed_by) = (plan.types.and(types), node);
                }
                K::Enum(values) if plan.list.is_none_or(|(_, known)| values.len() < known.len()) => {
                    plan.list = Some((node, values));
                }
                _ => plan.keywords.push(keyword),
            }
        }
    }

    /// One way to keep a keyword: the one that leads to `next`, or else any.
    fn choose(&mut self, node: NodeId, keyword: K<'a>, next: Option<NodeId>, types: Types) -> Vec<Claim> {
        match keyword {
            K::AnyOf(union) | K::OneOf(union) => {
                let count = union.branches.len();
                let draw = |_| union.branches[self.coverage.draw(node, Choice::Branch, count, &mut self.random)];
                let drawn = || (0..count).map(draw).find(|branch| branch.types.overlaps(types));
                Vec::from_iter(next.or_else(|| Some(drawn()?.node)).map(Claim::holds))
            }
            K::If { condition, then, otherwise } => {
                let holds = if next.is_some() { next != otherwise } else { self.random.bool() };
                let consequence = if holds { then } else { otherwise };
                [Claim { node: condition, holds }].into_iter().chain(consequence.map(Claim::holds)).collect()
            }
            K::DependentSchema(key, schema) if next.is_some() || self.random.bool() => {
                vec![Claim::holds(self.requiring(key)), Claim::holds(schema)]
            }
            K::DependentRequired(key, _) if self.random.bool() => vec![Claim::holds(self.requiring(key))],
            _ => Vec::new(),
        }
    }

    fn requiring(&mut self, key: &'a str) -> NodeId {
        let search = &mut self.search;
        *self.requirements.entry(key).or_insert_with(|| search.node(&[K::Required(search.keep(&[key]))]))
    }
}
