//! Whether two schemas say the same in the same words, which is true of most parts of two versions.

use std::collections::HashSet;

use driftlock::__private::{Decimal, Keyword as K, NodeId};

use super::Search;
use crate::graph::subschemas_of;

impl<'a> Search<'a> {
    pub(crate) fn same(&mut self, left: NodeId, right: NodeId) -> bool {
        // Each pair comes with the index of the one that led to it.
        let mut pairs = vec![((left, right), None)];
        let mut seen = HashSet::from([(left, right)]);
        let mut next = 0;
        while let Some(&(pair, _)) = pairs.get(next) {
            let known = if pair.0 == pair.1 { Some(true) } else { self.sameness.get(&pair).copied() };
            let (left, right) = (self.graph.keywords(pair.0), self.graph.keywords(pair.1));
            let are_alike =
                || left.len() == right.len() && left.iter().zip(right).all(|(left, right)| alike(left, right));
            if !known.unwrap_or_else(are_alike) {
                let holders = std::iter::successors(Some(next), |&index| pairs[index].1);
                self.sameness.extend(holders.map(|index| (pairs[index].0, false)));
                return false;
            }
            if known.is_none() {
                let inner = left.iter().flat_map(subschemas_of).zip(right.iter().flat_map(subschemas_of));
                pairs.extend(inner.filter(|&pair| seen.insert(pair)).map(|pair| (pair, Some(next))));
            }
            next += 1;
        }
        self.sameness.extend(pairs.into_iter().map(|(pair, _)| (pair, true)));
        true
    }

    pub(crate) fn same_keyword(&mut self, left: &K<'a>, right: &K<'a>) -> bool {
        alike(left, right)
            && subschemas_of(left).into_iter().zip(subschemas_of(right)).all(|(left, right)| self.same(left, right))
    }
}

/// Whether two keywords are the same, given that their subschemas are.
fn alike(left: &K<'_>, right: &K<'_>) -> bool {
    match (*left, *right) {
        (K::Never, K::Never)
        | (K::UniqueItems, K::UniqueItems)
        | (K::Ref(_), K::Ref(_))
        | (K::Not(_), K::Not(_))
        | (K::PropertyNames(_), K::PropertyNames(_))
        | (K::UnevaluatedItems(_), K::UnevaluatedItems(_))
        | (K::UnevaluatedProperties(_), K::UnevaluatedProperties(_)) => true,
        (K::Type(left), K::Type(right)) => left == right,
        (K::Enum(left), K::Enum(right)) => {
            left.iter().map(ToString::to_string).eq(right.iter().map(ToString::to_string))
        }
        (K::Minimum(left), K::Minimum(right)) | (K::Maximum(left), K::Maximum(right)) => {
            left.is_exclusive == right.is_exclusive && Decimal::new(left.literal) == Decimal::new(right.literal)
        }
        (K::MultipleOf(left), K::MultipleOf(right)) => Decimal::new(left) == Decimal::new(right),
        (K::MinLength(left), K::MinLength(right))
        | (K::MaxLength(left), K::MaxLength(right))
        | (K::MinItems(left), K::MinItems(right))
        | (K::MaxItems(left), K::MaxItems(right))
        | (K::MinProperties(left), K::MinProperties(right))
        | (K::MaxProperties(left), K::MaxProperties(right)) => left == right,
        (K::Pattern(left), K::Pattern(right)) => left.source() == right.source(),
        (K::Format(left), K::Format(right)) => left == right,
        (K::Items { prefix, rest }, K::Items { prefix: other_prefix, rest: other_rest }) => {
            prefix.len() == other_prefix.len() && rest.is_some() == other_rest.is_some()
        }
        (
            K::Contains { min, max, evaluates, .. },
            K::Contains { min: other_min, max: other_max, evaluates: other, .. },
        ) => (min, max, evaluates) == (other_min, other_max, other),
        (
            K::Members { properties, patterns, additional },
            K::Members { properties: other_properties, patterns: other_patterns, additional: other_additional },
        ) => {
            properties.iter().map(|entry| entry.0).eq(other_properties.iter().map(|entry| entry.0))
                && patterns.iter().map(|entry| entry.0.source()).eq(other_patterns.iter().map(|entry| entry.0.source()))
                && additional.is_some() == other_additional.is_some()
        }
        (K::Required(left), K::Required(right)) => left == right,
        (K::DependentRequired(key, keys), K::DependentRequired(other, others)) => (key, keys) == (other, others),
        (K::DependentSchema(left, _), K::DependentSchema(right, _)) => left == right,
        (K::AllOf(left), K::AllOf(right)) => left.len() == right.len(),
        (K::AnyOf(left), K::AnyOf(right)) | (K::OneOf(left), K::OneOf(right)) => {
            left.branches.len() == right.branches.len()
        }
        (K::If { then, otherwise, .. }, K::If { then: other_then, otherwise: other_otherwise, .. }) => {
            then.is_some() == other_then.is_some() && otherwise.is_some() == other_otherwise.is_some()
        }
        _ => false,
    }
}
