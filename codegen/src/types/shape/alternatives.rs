//! Splits a schema into the cases that need different Rust types.

use std::collections::HashSet;

use driftlock_core::table::{Keyword, NodeId, Types};

use super::{CLASSES, Shaper};
use crate::schema::graph::{Conjunction, Graph, UnionId, applies_to};
use crate::types::model::Check;

/// The most cases that the further unions on one value may multiply each branch of the first by.
const MAX_PRODUCT: usize = 32;
/// The most fields that may be repeated across the variants of one union.
pub(super) const MAX_REPEATED_FIELDS: usize = 2_000;

pub(super) struct Alternative {
    pub(super) conjunction: Conjunction,
    /// The branch that it comes from.
    pub(super) branch: Option<NodeId>,
}

pub(super) struct Split<'a> {
    pub(super) alternatives: Vec<Alternative>,
    /// The objects of an open union whose tag is not listed, with their branch. They fit none of the alternatives.
    pub(super) unknown: Option<(Conjunction, NodeId)>,
    /// Types that the schema accepts but says nothing about, as when `type` is left out.
    pub(super) strays: Types,
    /// Whether every value of those types is valid.
    pub(super) are_strays_free: bool,
    pub(super) tag: Option<&'a str>,
    /// When a value that fits one alternative may not be valid, as in an overlapping `oneOf`.
    pub(super) check: Check,
    /// Whether the alternatives are the branches of an `anyOf`, so that a valid value may fit several.
    pub(super) is_any_of: bool,
    /// The schemas whose `discriminator` speaks of those branches.
    pub(super) discriminators: Vec<NodeId>,
}

impl Split<'_> {
    pub(super) fn empty() -> Self {
        Self {
            alternatives: Vec::new(),
            unknown: None,
            strays: Types::NONE,
            are_strays_free: true,
            tag: None,
            check: Check::Never,
            is_any_of: false,
            discriminators: Vec::new(),
        }
    }
}

impl<'a> Shaper<'a, '_> {
    /// Splits by a union that shapes the value, or else by JSON type or by a condition. `None` if there is only one case.
    pub(super) fn split(&mut self, conjunction: &Conjunction) -> Option<Split<'a>> {
        let mut split = Split::empty();
        let Some(id) = shaping_union(&self.graph, conjunction) else {
            if CLASSES.iter().any(|class| class.contains(conjunction.types)) {
                return (conjunction.types == Types::OBJECT).then(|| self.split_by_condition(conjunction))?;
            }
            self.split_by_type(conjunction, None, &mut split);
            return Some(split);
        };

        let (union, is_exclusive) = self.graph.union(id);
        let cases = self.graph.split(conjunction, id).map(|(branch, case)| (case, branch.node));
        // An `anyOf` may repeat a branch to no effect.
        let mut seen = HashSet::new();
        let cases = cases.filter(|(case, _)| case.types != Types::NONE && (is_exclusive || seen.insert(case.clone())));
        let mut cases: Vec<_> = cases.collect();
        split.unknown = cases.pop_if(|(case, branch)| case.types == Types::OBJECT && self.graph.is_unknown(*branch));
        (split.tag, split.is_any_of) = (union.tag, !is_exclusive);
        split.discriminators = self.discriminators.over(
            &self.graph,
            id.node,
            &cases.iter().map(|&(_, branch)| branch).collect::<Vec<_>>(),
        );
        if is_exclusive {
            split.check = self.overlap(&cases.iter().map(|(case, _)| case).collect::<Vec<_>>(), union.tag);
        }
        for (case, branch) in cases {
            // Null is left here only by a schema without `type`, which keeps it with its strays.
            if case.types.contains(Types::NULL) || self.is_untyped(&case) {
                self.split_by_type(&case, Some(branch), &mut split);
            } else {
                split.alternatives.push(Alternative { conjunction: case, branch: Some(branch) });
            }
        }
        merge_scalars(conjunction, &mut split.alternatives);
        Some(split)
    }

    fn is_untyped(&self, conjunction: &Conjunction) -> bool {
        conjunction.types.or(Types::NULL) == Types::ANY
            && !conjunction.unions.iter().any(|&union| shapes_the_value(&self.graph, conjunction, union))
    }

    fn split_by_type(&self, conjunction: &Conjunction, branch: Option<NodeId>, split: &mut Split<'a>) {
        let is_untyped = conjunction.types.or(Types::NULL) == Types::ANY;
        let mut strays = conjunction.types.and(Types::NULL);
        for class in CLASSES.into_iter().filter(|class| class.overlaps(conjunction.types)) {
            let case = conjunction.only(class);
            if !is_untyped || self.describes(&case, 2) {
                split.alternatives.push(Alternative { conjunction: case, branch });
            } else {
                strays = strays.or(class);
            }
        }
        split.strays = split.strays.or(strays);
        split.are_strays_free &= strays == Types::NONE || self.takes_all(&conjunction.only(strays), |_| false);
    }

    /// Whether the schema has a keyword for values of this one class, itself or in a branch of a union.
    fn describes(&self, case: &Conjunction, nesting: usize) -> bool {
        let branches = case.unions.iter().filter(|_| nesting > 0).flat_map(|&union| self.graph.branches(union));
        self.graph.keywords_of(case).map(applies_to).any(|types| types != Types::ANY && types.overlaps(case.types))
            || branches.filter(|branch| branch.types.overlaps(case.types)).any(|branch| {
                branch.types != Types::ANY
                    || self.describes(&self.graph.conjunction(&[branch.node]).only(case.types), nesting - 1)
            })
    }
}

/// The union whose branches become the variants of a value's type, if one does.
pub(crate) fn shaping_union(graph: &Graph<'_>, conjunction: &Conjunction) -> Option<UnionId> {
    let mut shaping = conjunction.unions.iter().copied().filter(|&union| shapes_the_value(graph, conjunction, union));
    let first = shaping.next()?;
    let product = shaping.fold(1_usize, |product, union| product.saturating_mul(graph.branches(union).len()));
    (product <= MAX_PRODUCT).then_some(first)
}

/// Whether the branches of a union give the value different shapes, and are not just further conditions on it.
fn shapes_the_value(graph: &Graph<'_>, conjunction: &Conjunction, id: UnionId) -> bool {
    let (union, _) = graph.union(id);
    let live = graph.live_branches(id, conjunction.types);
    let branches: Vec<_> = live.map(|branch| graph.conjunction(&[branch]).only(conjunction.types)).collect();
    let typed = graph.properties(conjunction).filter(|&(_, node)| graph.notes(node).types != Types::ANY);
    let typed: HashSet<_> = typed.map(|(key, _)| key).collect();
    if branches.len() == 1 {
        return true;
    }
    if typed.len().saturating_mul(branches.len()) > MAX_REPEATED_FIELDS {
        return false;
    }
    let has_items = !graph.array(&conjunction.parts).parts.is_empty();
    let adds_shape = |branch: &Conjunction| {
        graph.keywords_of(branch).filter(|keyword| applies_to(keyword).overlaps(branch.types)).any(|keyword| {
            match *keyword {
                Keyword::Members { properties, .. } if !typed.is_empty() => {
                    union.tag.is_some() || properties.iter().any(|(key, _)| !typed.contains(key))
                }
                Keyword::Members { .. } => true,
                Keyword::Items { .. } => !has_items,
                _ => false,
            }
        }) || (!branch.unions.is_empty() && branch.types.overlaps(Types::OBJECT.or(Types::ARRAY)) && typed.is_empty())
    };
    branches.iter().any(|branch| branch.types != branches[0].types || adds_shape(branch))
}

/// Several branches of one scalar type are one case: a string is a `String` whichever pattern it matches.
fn merge_scalars(whole: &Conjunction, alternatives: &mut Vec<Alternative>) {
    for class in [Types::STRING, Types::NUMBER, Types::BOOLEAN] {
        let alike: Vec<_> =
            (0..alternatives.len()).filter(|&index| class.contains(alternatives[index].conjunction.types)).collect();
        let [first, _, ..] = alike[..] else { continue };
        let types = alternatives[first].conjunction.types;
        if types != whole.types && alike.iter().all(|&index| alternatives[index].conjunction.types == types) {
            alternatives[first] = Alternative { conjunction: whole.only(types), branch: None };
            let mut index = 0..;
            alternatives.retain(|other| index.next() == Some(first) || other.conjunction.types != types);
        }
    }
}
