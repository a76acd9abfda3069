//! The branches of unions, and which old one each new one stands for.

use std::collections::{HashMap, HashSet};

use driftlock::__private::{Keyword, NodeId, Types};

use crate::graph::{Conjunction, Graph, UnionId};

/// Unions inside unions are no longer opened once there are this many alternatives.
const MAX_ALTERNATIVES: usize = 256;

/// The shapes that a value can have. A union that only says which keys are required stays in each, as a rule.
pub(crate) fn alternatives(graph: &Graph<'_>, nodes: &[NodeId]) -> Vec<Conjunction> {
    let (mut pending, mut done) = (vec![graph.conjunction(nodes)], Vec::new());
    while let Some(next) = pending.pop() {
        let has_room = pending.len() + done.len() < MAX_ALTERNATIVES;
        match next.unions.iter().copied().find(|&union| has_room && !is_a_rule(graph, union)) {
            _ if next.types == Types::NONE => {}
            Some(union) => {
                let (base, branches) = (next.without_union(union), graph.union(union).0.branches);
                pending.extend(branches.iter().rev().map(|branch| graph.conjoin(&base, &[branch.node])));
            }
            None => done.push(next),
        }
    }
    done
}

fn is_a_rule(graph: &Graph<'_>, union: UnionId) -> bool {
    let mut keywords = graph.union(union).0.branches.iter().flat_map(|branch| graph.keywords(branch.node));
    keywords.all(|keyword| matches!(keyword, Keyword::Required(_) | Keyword::Not(_)))
}

/// What tells one alternative from the others.
struct Marks<'a> {
    /// The properties that have one value, with that value.
    tags: HashMap<&'a str, String>,
    keys: HashSet<&'a str>,
    name: Option<&'a str>,
}

impl<'a> Marks<'a> {
    fn of(graph: &Graph<'a>, alternative: &Conjunction) -> Self {
        Self {
            tags: tags(graph, alternative).collect(),
            keys: graph.properties(alternative).map(|(key, _)| key).collect(),
            name: alternative.parts.iter().rev().find_map(|&part| graph.notes(part).name),
        }
    }

    /// How alike two alternatives are, unless a tag tells them apart.
    fn likeness(&self, other: &Self) -> Option<(usize, bool, usize)> {
        let shared = self.tags.iter().filter_map(|(key, value)| Some(other.tags.get(key)? == value));
        let equal_tags = shared.map(|is_equal| is_equal.then_some(1)).sum::<Option<usize>>()?;
        let overlap = 1000 * self.keys.intersection(&other.keys).count() / self.keys.union(&other.keys).count().max(1);
        Some((equal_tags, self.name.is_some() && self.name == other.name, overlap))
    }
}

/// The properties that have one value, with that value.
pub(crate) fn tags<'s, 'a>(
    graph: &'s Graph<'a>,
    alternative: &'s Conjunction,
) -> impl Iterator<Item = (&'a str, String)> + 's {
    graph.properties(alternative).filter_map(|(key, node)| match graph.listed_values(&graph.conjunction(&[node]))? {
        [only] => Some((key, only.to_string())),
        _ => None,
    })
}

/// Gives each alternative the most similar one of the other version that is left, if there is one.
pub(super) fn pair_up<'c>(
    graph: &Graph<'_>,
    old: &'c [Conjunction],
    new: &'c [Conjunction],
) -> Vec<(Option<&'c Conjunction>, Option<&'c Conjunction>)> {
    if let ([old], [new]) = (old, new) {
        return vec![(Some(old), Some(new))];
    }
    let mut marks = [old, new].map(|side| side.iter().map(|one| Marks::of(graph, one)).collect::<Vec<_>>());
    // A constant that all of a version's alternatives have, such as its number, tells none of them apart.
    let is_uniform = |side: &[Marks<'_>], key| side.iter().all(|one| one.tags.get(key) == side[0].tags.get(key));
    let keys = marks[0].first().into_iter().flat_map(|first| first.tags.keys().copied());
    let uniform: Vec<_> = keys.filter(|&key| marks.iter().all(|side| is_uniform(side, key))).collect();
    marks.iter_mut().flatten().for_each(|one| one.tags.retain(|key, _| !uniform.contains(key)));

    let [old_marks, new_marks] = marks;
    let mut candidates = Vec::new();
    for (was, marks) in old_marks.iter().enumerate() {
        let scored = new_marks
            .iter()
            .enumerate()
            .filter_map(|(is, other)| Some((std::cmp::Reverse(marks.likeness(other)?), was, is)));
        candidates.extend(scored);
    }
    candidates.sort_unstable();

    let mut left: Vec<_> = old.iter().map(Some).collect();
    let mut partners = vec![None; new.len()];
    for (_, was, is) in candidates {
        partners[is] = partners[is].or_else(|| left[was].take());
    }
    let removed = left.into_iter().flatten().map(|old| (Some(old), None));
    partners.into_iter().zip(new.iter().map(Some)).chain(removed).collect()
}

/// Whether one alternative's tag is among several values that the other lists under that key.
pub(super) fn share_a_tag(graph: &Graph<'_>, left: &Conjunction, right: &Conjunction) -> bool {
    [(left, right), (right, left)].into_iter().any(|(tagged, other)| {
        tags(graph, tagged).any(|(key, tag)| {
            let listed = graph.listed_values_of(other, key).unwrap_or_default();
            listed.len() > 1 && listed.iter().any(|value| value.to_string() == tag)
        })
    })
}

/// Such as ``the variant with `kind` "card"``.
pub(super) fn label(graph: &Graph<'_>, alternative: &Conjunction) -> String {
    match (tags(graph, alternative).next(), Marks::of(graph, alternative).name) {
        (Some((key, value)), _) => format!("the variant with `{key}` {value}"),
        (None, Some(name)) => format!("the variant `{name}`"),
        (None, None) => format!("a variant that is {}", alternative.types),
    }
}
