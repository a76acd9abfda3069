//! The annotations that programs rely on: what is masked, what a string is held against, and what a null or a number means.

use std::collections::{BTreeMap, HashSet};

use driftlock_core::table::{NodeId, Types};

use super::annotations::annotating;
use super::{ChangeKind, Finding, Focus};
use crate::schema::fingerprint::{Position, canonical};
use crate::schema::graph::{Case, Conjunction, Graph, UNIT, Via};
use crate::schema::load::{Element, Safeguard};

/// How many bytes of a text a message shows.
const EXCERPT_LENGTH: usize = 80;
/// The description of a list or a map speaks of its numbers through this many levels.
const MAX_NESTING: usize = 2;

/// What the schemas of one value state about it.
#[derive(Clone)]
pub(super) struct Stated<'a> {
    types: Types,
    /// The types of the values that are masked whole.
    masked: Types,
    /// Whether it can be a list, and each item of that is masked.
    masks_items: bool,
    /// Each source or list that a string may be held against, and whether every string is.
    string_marks: BTreeMap<(Safeguard, &'a str), bool>,
    null_meanings: Vec<String>,
    units: Vec<String>,
    /// The descriptions, if it is a number or holds numbers. Those of single constants are compared one by one.
    descriptions: Option<Vec<String>>,
}

impl<'a> Stated<'a> {
    /// What the branches of its unions state.
    pub(super) fn by_branches(graph: &Graph<'a>, all: &[Case]) -> Self {
        let types_of =
            |some: &mut dyn Iterator<Item = &Case>| some.fold(Types::NONE, |types, one| types.or(one.schema.types));
        let (secret, plain): (Vec<_>, Vec<_>) = all.iter().partition(|one| is_masked(graph, one));
        // A mark counts for every value of its type, except that a tag picks one variant of an object.
        let masked = types_of(&mut secret.into_iter()).without(types_of(&mut plain.into_iter()).and(Types::OBJECT));
        let mut lists = all.iter().filter(|one| one.schema.types.overlaps(Types::ARRAY)).peekable();
        let mut stated = Self {
            types: types_of(&mut all.iter()),
            masked,
            masks_items: lists.peek().is_some() && lists.all(|one| masks_items(graph, &one.schema)),
            string_marks: BTreeMap::new(),
            null_meanings: Vec::new(),
            units: Vec::new(),
            descriptions: None,
        };
        let (mut strings, mut counts) = (0, BTreeMap::<_, usize>::new());
        for one in all {
            let (nodes, listed) = (annotating(graph, &one.branches), graph.listed_values(&one.schema));
            stated.add(graph, &nodes);
            if holds_numbers(graph, &one.schema, MAX_NESTING) {
                let is_constant = matches!(listed, Some([_]));
                let own = texts(graph, if is_constant { &[] } else { &nodes }, "description");
                stated.descriptions.get_or_insert_default().extend(own);
            }
            if one.schema.types.overlaps(Types::STRING) && listed.is_none() {
                strings += 1;
                for mark in certain_marks(graph, &one.branches) {
                    *counts.entry(mark).or_default() += 1;
                }
            }
        }
        stated.string_marks.extend(counts.into_iter().map(|(mark, count)| (mark, count == strings)));
        stated.deduplicated()
    }

    /// Also what `nodes` state, which apply to the value whatever its branch is.
    pub(super) fn with(mut self, graph: &Graph<'a>, nodes: &[NodeId]) -> Self {
        let applied = annotating(graph, nodes);
        self.add(graph, &applied);
        self.string_marks.extend(certain_marks(graph, nodes).into_iter().map(|mark| (mark, true)));
        if applied.iter().any(|&node| graph.is_sensitive(node)) {
            self.masked = Types::ANY;
        }
        if let Some(descriptions) = &mut self.descriptions {
            descriptions.extend(texts(graph, &applied, "description"));
        }
        self.deduplicated()
    }

    fn add(&mut self, graph: &Graph<'a>, nodes: &[NodeId]) {
        for mark in nodes.iter().flat_map(|&node| graph.string_marks(node)) {
            self.string_marks.entry(mark).or_insert(false);
        }
        self.null_meanings.extend(texts(graph, nodes, Safeguard::NullMeans.as_str()));
        self.units.extend(texts(graph, nodes, UNIT));
    }

    fn deduplicated(mut self) -> Self {
        for texts in [&mut self.null_meanings, &mut self.units].into_iter().chain(&mut self.descriptions) {
            let mut seen = HashSet::new();
            texts.retain(|text| seen.insert(text.clone()));
        }
        self
    }

    pub(super) fn masks(&self, class: Types) -> bool {
        self.masked.contains(class)
    }

    /// What `new` no longer keeps to, each with the name of its annotation.
    pub(super) fn losses(&self, new: &Self, focus: Focus) -> Vec<(&'static str, Finding)> {
        let mut losses = Vec::new();
        // What was masked whatever it was stays a secret when its type changes.
        let own = self.types.without(Types::NULL);
        let secret = if own != Types::NONE && self.masked.contains(own) { Types::ANY } else { self.masked.and(own) };
        let covered = if new.masks_items { new.masked.or(Types::ARRAY) } else { new.masked };
        if secret.without(covered).without(Types::NULL).overlaps(new.types) {
            losses.push((Safeguard::Sensitive.as_str(), unmasked()));
        }

        if new.types.overlaps(Types::STRING) {
            losses.extend(
                Safeguard::STRING_MARKS.into_iter().filter_map(|mark| Some((mark.as_str(), self.lost(mark, new)?))),
            );
        }

        // Where only a part of the old schema is in view, the new one may well say more.
        let is_kept = focus != Focus::All && self.null_meanings.iter().all(|text| new.null_meanings.contains(text));
        if !is_kept && self.types.and(new.types).overlaps(Types::NULL) {
            let message = restatement("the meaning of null", &self.null_meanings, &new.null_meanings);
            losses.extend(message.map(|text| (Safeguard::NullMeans.as_str(), (ChangeKind::NullRedefined, text))));
        }
        if new.types.without(Types::NULL) != Types::NONE {
            losses.extend(
                restatement("its unit", &self.units, &new.units).map(|text| (UNIT, (ChangeKind::Rescaled, text))),
            );
        }
        if let (Some(was), Some(is)) = (&self.descriptions, &new.descriptions) {
            let message = restatement("the description of its numbers", was, is);
            losses.extend(message.map(|text| ("description", (ChangeKind::Rescaled, text))));
        }
        losses
    }

    /// How `new` holds fewer strings against what `mark` names, if it does.
    fn lost(&self, mark: Safeguard, new: &Self) -> Option<Finding> {
        let is_lost =
            |key: &(Safeguard, &str), is_certain| new.string_marks.get(key).is_none_or(|now| now < is_certain);
        let (&(_, name), _) =
            self.string_marks.iter().find(|(key, is_certain)| key.0 == mark && is_lost(key, *is_certain))?;
        let (kind, [verb, present]) = match mark {
            Safeguard::Quotes => (ChangeKind::Unquoted, ["quote", "quotes"]),
            _ => (ChangeKind::Unlisted, ["come from the list", "comes from"]),
        };
        Some(match new.string_marks.keys().find(|key| key.0 == mark && !self.string_marks.contains_key(*key)) {
            Some((_, other)) => (kind, format!("it had to {verb} `{name}`, and now {present} `{other}`")),
            None => (kind, format!("it no longer has to {verb} `{name}`")),
        })
    }
}

pub(super) fn unmasked() -> Finding {
    (ChangeKind::Unmasked, "it is no longer masked by `x-sensitive`".to_owned())
}

/// Whether one of its branches marks it, or its keys are marked, which masks all of an object.
pub(super) fn is_masked(graph: &Graph<'_>, one: &Case) -> bool {
    let edges = graph.edges_of(&one.schema);
    let names = edges.filter(|edge| matches!(edge.via, Via::PropertyNames)).map(|edge| graph.applied_with(edge.node));
    annotating(graph, &one.branches).into_iter().chain(names.flatten()).any(|node| graph.is_sensitive(node))
}

/// Whether one of `nodes` masks the whole value.
pub(super) fn masks(graph: &Graph<'_>, nodes: &[NodeId]) -> bool {
    annotating(graph, nodes).into_iter().any(|node| graph.is_sensitive(node))
}

fn masks_items(graph: &Graph<'_>, list: &Conjunction) -> bool {
    graph.array(&list.parts).parts.iter().any(|part| part.prefix.is_empty() && masks(graph, part.rest.as_slice()))
}

/// The change to what a numeric constant stands for, from the branches that have it in each version.
pub(super) fn redefined_constant(graph: &Graph<'_>, value: &str, branches: [&[NodeId]; 2]) -> Option<Finding> {
    let [was, is] = branches.map(|branches| annotating(graph, branches));
    ["description", "title"].into_iter().find_map(|name| {
        let subject = format!("the {name} of {value}");
        Some((ChangeKind::Rescaled, restatement(&subject, &texts(graph, &was, name), &texts(graph, &is, name))?))
    })
}

/// The marks on strings that `nodes` have under no condition.
fn certain_marks<'a>(graph: &Graph<'a>, nodes: &[NodeId]) -> HashSet<(Safeguard, &'a str)> {
    graph.certain_with(nodes).into_iter().flat_map(|node| graph.string_marks(node)).collect()
}

/// Whether it is meant to be a number, or a list or map of them. A schema that takes anything is not.
fn holds_numbers(graph: &Graph<'_>, one: &Conjunction, nesting: usize) -> bool {
    let holds = |node| graph.cases_of(&[node]).iter().any(|inner| holds_numbers(graph, inner, nesting - 1));
    let is_numeric = |entry| {
        // Entries that can be objects have descriptions of their own.
        let types = graph.notes(entry).types;
        nesting > 0 && !types.overlaps(Types::OBJECT) && types.overlaps(Types::NUMBER.or(Types::ARRAY)) && holds(entry)
    };
    let maps: Vec<_> = one.parts.iter().copied().filter(|&part| graph.declared_by(part).is_empty()).collect();
    let values = graph.object(&maps).parts.into_iter().flat_map(|part| part.undeclared());
    let items = graph.array(&one.parts).parts.into_iter().flat_map(|part| part.prefix.iter().copied().chain(part.rest));
    let has_bounds = || graph.assertions(&one.parts).any(|assertion| assertion.types == Types::NUMBER);
    (one.types.overlaps(Types::NUMBER) && (!one.types.overlaps(Types::OBJECT) || has_bounds()))
        || items.chain(values).any(is_numeric)
}

/// The values of the annotation `name`. How a text is wrapped counts for nothing.
pub(crate) fn texts(graph: &Graph<'_>, nodes: &[NodeId], name: &str) -> Vec<String> {
    let text = |value: &Element<'_>| match value.as_str() {
        Some(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        None => canonical(value, Position::Data),
    };
    nodes.iter().filter_map(|&node| graph.schema(node).get(name)).map(text).filter(|text| !text.is_empty()).collect()
}

/// How a statement has changed, unless there was none. Taking one away counts, or two steps could reverse it.
fn restatement(subject: &str, was: &[String], is: &[String]) -> Option<String> {
    let kept = was.iter().zip(is).take_while(|(was, is)| was == is).count();
    let excerpt = |text: &String| {
        let (start, rest) = text.split_at(text.floor_char_boundary(EXCERPT_LENGTH));
        format!("\"{start}{}\"", if rest.is_empty() { "" } else { "…" })
    };
    (!was.is_empty() && was != is).then(|| match [was, is].map(|texts| texts.get(kept).map(excerpt)) {
        [Some(was), Some(is)] => format!("{subject} was {was}, and is now {is}"),
        [Some(was), None] => format!("{subject} was {was}, which is gone"),
        [None, is] => format!("{subject} is now also {}", is.unwrap_or_default()),
    })
}
