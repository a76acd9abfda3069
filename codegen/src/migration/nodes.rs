//! Rust types as schemas again, so that the search can tell whether one holds another.

use driftlock::__private::{Bound, Keyword as K, Literal, NodeId, Types, nearest_f64};

use super::Planner;
use crate::model::{Count, Foreign, IntegerRules, Kind, TextRules, Type};

/// How much of a type a schema covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Whole,
    /// Its own rules, such as a list's length, without its items, fields or variants.
    Shell,
}

impl<'a> Planner<'_, 'a> {
    pub(super) fn node_of(&mut self, value: &Type<'a>, depth: Depth) -> NodeId {
        let mut inner = |value: &Type<'a>| (depth == Depth::Whole).then(|| self.node_of(value, depth));
        let keywords = match value {
            Type::Checked(node, _) if depth == Depth::Whole => return *node,
            Type::Named(id) if depth == Depth::Whole => return self.model[*id].node,
            Type::Checked(node, inner) => [self.own_rules(*node), vec![K::Ref(self.node_of(inner, depth))]].concat(),
            Type::Named(id) => match &self.model[*id].kind {
                Kind::Newtype(inner) if !matches!(inner.unchecked(), Type::Nullable(_)) => {
                    return self.node_of(inner, depth);
                }
                Kind::Constants(_) => return self.model[*id].node,
                _ => self.own_rules(self.model[*id].node),
            },
            Type::Nullable(inner) => {
                let branches = [self.node_of(&Type::Null, depth), self.node_of(inner, depth)];
                vec![self.search.any_of(&branches)]
            }
            Type::List { item, length, unique } => {
                let items = [K::Type(Types::ARRAY), K::Items { prefix: &[], rest: inner(item) }];
                items
                    .into_iter()
                    .chain(counted(*length, K::MinItems, K::MaxItems))
                    .chain(unique.map(|_| K::UniqueItems))
                    .collect()
            }
            Type::Tuple(items) => {
                let prefix: Vec<_> = items.iter().filter_map(inner).collect();
                let length = u32::try_from(items.len()).unwrap_or(u32::MAX);
                vec![
                    K::Type(Types::ARRAY),
                    K::Items { prefix: self.search.keep(&prefix), rest: None },
                    K::MinItems(length),
                    K::MaxItems(length),
                ]
            }
            Type::Map { key, value, size, .. } => {
                let members = K::Members { properties: &[], patterns: &[], additional: inner(value) };
                let rules = [K::Type(Types::OBJECT), members, K::PropertyNames(self.search.node(&text(key)))];
                rules.into_iter().chain(counted(*size, K::MinProperties, K::MaxProperties)).collect()
            }
            Type::Never => vec![K::Never],
            Type::Null => vec![K::Type(Types::NULL)],
            Type::Boolean(None) => vec![K::Type(Types::BOOLEAN)],
            Type::Boolean(Some(only)) => vec![K::Enum(self.search.keep(&[Literal::Bool(*only)]))],
            Type::Integer(rules) => self.integer(rules),
            Type::Float(rules) => {
                let limits = [rules.min.map(K::Minimum), rules.max.map(K::Maximum), rules.divisor.map(K::MultipleOf)];
                [K::Type(Types::NUMBER)].into_iter().chain(limits.into_iter().flatten()).collect()
            }
            Type::Text(rules) | Type::Foreign(_, Foreign::Text(rules)) => text(rules),
            Type::Foreign(_, Foreign::Number) => vec![K::Type(Types::NUMBER)],
            Type::Foreign(_, Foreign::Serde) => Vec::new(),
            Type::Raw(types) => vec![K::Type(*types)],
        };
        self.search.node(&keywords)
    }

    /// What a schema says besides which members and items a value has.
    fn own_rules(&self, node: NodeId) -> Vec<K<'a>> {
        let graph = &self.model.graph;
        let conjunction = graph.conjunction(&[node]);
        let is_own = |keyword: &&K<'a>| {
            !matches!(
                keyword,
                K::Members { .. }
                    | K::Required(_)
                    | K::Items { .. }
                    | K::UnevaluatedItems(_)
                    | K::UnevaluatedProperties(_)
            ) && crate::graph::applies_to(keyword) != Types::NONE
        };
        graph.keywords_of(&conjunction).filter(is_own).copied().chain([K::Type(conjunction.types)]).collect()
    }

    fn integer(&self, rules: &IntegerRules<'a>) -> Vec<K<'a>> {
        let literal = |value: i128| &*self.model.graph.arena.alloc_str(&value.to_string());
        let bound = |value| Bound::inclusive(nearest_f64(literal(value)), literal(value));
        let listed = rules
            .listed
            .as_ref()
            .map(|values| values.iter().map(|&value| Literal::Number(literal(value))).collect::<Vec<_>>());
        let types = if rules.is_plain { Types::PLAIN_INTEGER } else { Types::INTEGER };
        [K::Type(types), K::Minimum(bound(rules.min)), K::Maximum(bound(rules.max))]
            .into_iter()
            .chain(rules.divisor.map(K::MultipleOf))
            .chain(listed.map(|values| K::Enum(self.search.keep(&values))))
            .collect()
    }
}

fn text<'a>(rules: &TextRules<'a>) -> Vec<K<'a>> {
    let lengths = counted(rules.length, K::MinLength, K::MaxLength);
    [K::Type(Types::STRING)]
        .into_iter()
        .chain(lengths)
        .chain(rules.pattern.map(K::Pattern))
        .chain(rules.format.map(K::Format))
        .collect()
}

fn counted<'a>(count: Count, min: fn(u32) -> K<'a>, max: fn(u32) -> K<'a>) -> impl Iterator<Item = K<'a>> {
    [min(count.min)].into_iter().chain(count.max.map(max))
}
