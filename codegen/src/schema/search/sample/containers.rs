//! Fills a plain object or array with varied parts.

use std::collections::{HashMap, HashSet};

use driftlock_core::table::{Keyword as K, Literal, NodeId, Types};
use driftlock_core::text::Step;

use super::coverage::{below, shuffle};
use super::{Place, Plan, Sampler};

/// The most items or undeclared keys that are added.
const EXTRA: usize = 3;
/// How many items of a long array are varied, and how many changes are tried one by one.
const MAX_CHANGES: usize = 64;

/// A new value under a key or at an index, with the subschemas that it uses.
struct Change<'a, Key> {
    key: Key,
    value: Literal<'a>,
    used: Vec<NodeId>,
}

impl<'a> Sampler<'a> {
    pub(super) fn object(
        &mut self,
        plan: &Plan<'a, '_>,
        bare: &[(&'a str, Literal<'a>)],
        place: Place<'_>,
    ) -> Literal<'a> {
        let (next, mut order) = (place.route.first().copied(), HashMap::new());
        let mut keys: Vec<_> = bare.iter().map(|&(key, _)| (key, true)).collect();
        let mut members = Vec::new();
        for &keyword in &plan.keywords {
            if let K::Members { properties, .. } = keyword {
                members.push(self.search.object_keywords(keyword));
                for &(key, node) in properties {
                    let rank = order.len();
                    order.entry(key).or_insert(rank);
                    if Some(node) == next || self.random.f32() < self.density {
                        keys.push((key, Some(node) == next));
                    }
                }
            }
        }
        keys.extend(self.undeclared_keys(plan, place).into_iter().filter(|(key, _)| !order.contains_key(key)));
        // What must be there comes first, and the rest shares the room that is left.
        shuffle(&mut keys, &mut self.random);
        keys.sort_by_key(|&(_, is_needed)| !is_needed);

        let (mut changes, mut seen, mut route) = (Vec::new(), HashSet::new(), place.route);
        for (key, is_needed) in keys {
            if seen.insert(key) && (is_needed || self.has_room(place)) {
                let mut nodes: Vec<_> = members.iter().flat_map(|keywords| keywords.schemas_of(key)).collect();
                if nodes.is_empty() {
                    nodes.extend(plan.keywords.iter().filter_map(|keyword| match *keyword {
                        K::UnevaluatedProperties(node) => Some(node),
                        _ => None,
                    }));
                }
                changes.extend(self.change(key, &nodes, place.level, &mut route));
            }
        }
        self.changed(plan, bare.to_vec(), changes, |this, members| {
            let mut members = members.to_vec();
            members.sort_by_key(|(key, _)| order.get(key).copied().unwrap_or(usize::MAX));
            Literal::Object(this.search.keep(&members))
        })
    }

    /// Keys for `patternProperties` and for maps, each with whether the route needs it.
    fn undeclared_keys(&mut self, plan: &Plan<'a, '_>, place: Place<'_>) -> Vec<(&'a str, bool)> {
        let (text, mut names, mut kinds) = (self.class(Types::STRING), Vec::new(), Vec::new());
        for &keyword in &plan.keywords {
            match keyword {
                K::PropertyNames(node) => names.push(node),
                K::UnevaluatedProperties(node) => kinds.push((text, node)),
                K::Members { properties, patterns, additional } => {
                    for &(pattern, node) in patterns {
                        let entry = self.key_patterns.entry(std::ptr::from_ref(pattern).addr());
                        kinds.push((*entry.or_insert_with(|| self.search.node(&[K::Pattern(pattern)])), node));
                    }
                    // Beside declared keys, `true` is a tolerance and not what writers send.
                    let is_meant = |&node: &NodeId| properties.is_empty() || !self.search.keywords(node).is_empty();
                    kinds.extend(additional.filter(is_meant).map(|node| (text, node)));
                }
                _ => {}
            }
        }
        kinds.retain(|&(_, node)| !self.search.graph.is_false(node));
        let mut keys = Vec::new();
        for (name, node) in kinds {
            let is_on_route = |node: &NodeId| place.route.first() == Some(node);
            let route = if names.iter().any(is_on_route) { place.route } else { &[] };
            let is_needed = is_on_route(&node) || !route.is_empty();
            let count = if self.has_room(place) { below(EXTRA, &mut self.random) } else { 0 };
            for _ in 0..count.max(is_needed.into()) {
                let key = self.value(&[&[text, name], &names[..]].concat(), Place { route, ..place });
                keys.extend(key.and_then(|key| key.as_str()).map(|key| (key, is_needed)));
            }
        }
        keys
    }

    pub(super) fn array(&mut self, plan: &Plan<'a, '_>, bare: &[Literal<'a>], place: Place<'_>) -> Literal<'a> {
        let (next, mut route) = (place.route.first().copied(), place.route);
        let (mut least, mut most, mut tuple, mut loose) = (bare.len(), usize::MAX, 0, Vec::new());
        for &keyword in &plan.keywords {
            match keyword {
                K::MaxItems(count) => most = most.min(count as usize),
                K::Items { prefix, rest } => {
                    let steered = prefix.iter().copied().chain(rest).position(|node| Some(node) == next);
                    (least, tuple) = (least.max(steered.map_or(0, |index| index + 1)), tuple.max(prefix.len()));
                }
                K::Contains { node, .. } | K::UnevaluatedItems(node) => loose.push(node),
                _ => {}
            }
        }
        if loose.iter().any(|&node| Some(node) == next) {
            least = least.max(tuple + 1);
        }
        let length = least.max(tuple * usize::from(self.random.bool())) + below(EXTRA + 1, &mut self.random);
        let mut changes = Vec::new();
        for index in 0..length.min(most).min(MAX_CHANGES) {
            if index >= least && !self.has_room(place) {
                break;
            }
            let mut nodes: Vec<_> = plan.keywords.iter().flat_map(|own| own.schemas_at(Step::Index(index))).collect();
            if index == tuple || nodes.is_empty() {
                nodes.extend(&loose);
            }
            changes.extend(self.change(index, &nodes, place.level, &mut route));
        }
        self.changed(plan, bare.iter().copied().enumerate().collect(), changes, |this, items| {
            Literal::Array(this.search.graph.arena.alloc_slice_fill_iter(items.iter().map(|&(_, item)| item)))
        })
    }

    /// A part that `nodes` apply to. The first part that the route leads to takes it along.
    fn change<Key>(
        &mut self,
        key: Key,
        nodes: &[NodeId],
        level: usize,
        route: &mut &[NodeId],
    ) -> Option<Change<'a, Key>> {
        let is_on_route = route.first().is_some_and(|next| nodes.contains(next));
        let place = Place { level: level + 1, route: if is_on_route { std::mem::take(route) } else { &[] } };
        let start = self.coverage.used.len();
        let value = self.value(nodes, place);
        let used = self.coverage.used.split_off(start);
        Some(Change { key, value: value?, used })
    }

    /// Makes all the changes if the result is valid, and otherwise each one that keeps it valid.
    fn changed<Key: Copy + PartialEq>(
        &mut self,
        plan: &Plan<'a, '_>,
        mut parts: Vec<(Key, Literal<'a>)>,
        changes: Vec<Change<'a, Key>>,
        whole: impl Fn(&Self, &[(Key, Literal<'a>)]) -> Literal<'a>,
    ) -> Literal<'a> {
        let mut attempt = |this: &mut Self, changes: &[Change<'a, Key>]| {
            let mut tried = parts.clone();
            for change in changes {
                match tried.iter_mut().find(|(key, _)| *key == change.key) {
                    Some((_, value)) => *value = change.value,
                    None => tried.push((change.key, change.value)),
                }
            }
            let is_valid = this.fits(plan, &whole(this, &tried));
            if is_valid {
                parts = tried;
                this.coverage.used.extend(changes.iter().flat_map(|change| &change.used));
            }
            is_valid
        };
        if !changes.is_empty() && !attempt(self, &changes) {
            for change in changes.into_iter().take(MAX_CHANGES) {
                attempt(self, &[change]);
            }
        }
        whole(self, &parts)
    }
}
