//! Varied values of a schema.
//!
//! For each value, the sampler chooses branches and a type, and the search finds a plain value that has them. Then its
//! parts are replaced and added to at random. A change stays only if the validator accepts it.

mod choices;
mod containers;
mod coverage;
mod scalars;

use std::collections::HashMap;

use driftlock_core::table::{Keyword as K, Literal, NodeId, Types};
use fastrand::Rng;

use self::choices::Plan;
use self::coverage::{Choice, Coverage};
use super::{Claim, Search};

/// How many steps the search gets for one value.
const STEPS: usize = 200_000;
/// After so many values, a document gets only what it must have.
const ROOM: usize = 200;
/// The same holds below this level.
const ROOMY_LEVELS: usize = 6;
/// Past so many values or levels, what a document must have stays as plain as the search made it.
const MAX_VALUES: usize = 5000;
const MAX_LEVELS: usize = 64;
/// How often random choices are made again because they contradict each other.
const ATTEMPTS: usize = 4;

/// The types that a value is given. An integer is not spelt as `1.0` unless it has to be.
const CLASSES: [Types; 7] =
    [Types::NULL, Types::BOOLEAN, Types::STRING, Types::PLAIN_INTEGER, Types::FRACTION, Types::ARRAY, Types::OBJECT];

pub(crate) struct Sampler<'a> {
    search: Search<'a>,
    root: NodeId,
    random: Rng,
    coverage: Coverage,
    /// The node of each of the [`CLASSES`].
    classes: [NodeId; CLASSES.len()],
    /// The node of the keys that match a pattern, by its address.
    key_patterns: HashMap<usize, NodeId>,
    /// The node of the objects that have a key.
    requirements: HashMap<&'a str, NodeId>,
    /// How many values the document has been given so far.
    values: usize,
    /// How likely an optional key is in this document.
    density: f32,
}

/// Where a value is in its document.
#[derive(Clone, Copy)]
struct Place<'r> {
    level: usize,
    /// The subschemas on the way from here to one that no document has used yet.
    route: &'r [NodeId],
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(mut search: Search<'a>, root: NodeId, seed: u64) -> Self {
        Self {
            coverage: Coverage::new(&search.nodes, root),
            classes: CLASSES.map(|class| search.node(&[K::Type(class)])),
            search,
            root,
            random: Rng::with_seed(seed),
            key_patterns: HashMap::new(),
            requirements: HashMap::new(),
            values: 0,
            density: 0.0,
        }
    }

    /// The next document. None if the search finds none.
    pub(crate) fn document(&mut self) -> Option<Literal<'a>> {
        (self.values, self.density) = (0, 0.1 + 0.8 * self.random.f32());
        let route = self.coverage.next_route();
        let document = self.value(&[self.root], Place { level: 0, route: &route });
        // The search leaves a long value unconfirmed.
        document.filter(|document| self.search.accepts(self.root, document))
    }

    /// A value that all of `nodes` accept.
    fn value(&mut self, nodes: &[NodeId], place: Place<'_>) -> Option<Literal<'a>> {
        self.values += 1;
        let attempts = if self.has_room(place) { ATTEMPTS } else { 0 };
        let free = std::iter::repeat_n((true, place.route), attempts);
        free.chain([(false, place.route), (false, &[])]).find_map(|(is_free, route)| {
            let plan = self.plan(nodes, route, is_free);
            let value = self.planned_value(&plan, Place { route: plan.route, ..place })?;
            self.coverage.used.extend(&plan.nodes);
            Some(value)
        })
    }

    fn class(&self, class: Types) -> NodeId {
        CLASSES.iter().position(|&own| own == class).map_or(self.search.anything, |index| self.classes[index])
    }

    fn has_room(&self, place: Place<'_>) -> bool {
        self.values < ROOM && place.level < ROOMY_LEVELS
    }

    fn planned_value(&mut self, plan: &Plan<'a, '_>, place: Place<'_>) -> Option<Literal<'a>> {
        if let Some((node, values)) = plan.list {
            let draw = |_| {
                let value = values[self.coverage.draw(node, Choice::Value, values.len(), &mut self.random)];
                self.fits(plan, &value).then_some(value)
            };
            return (0..values.len().min(2 * ATTEMPTS)).find_map(draw).or_else(|| self.plain(&plan.claims));
        }
        let types = plan.likely_types();
        let mut classes: Vec<_> = (0..CLASSES.len()).filter(|&index| types.overlaps(CLASSES[index])).collect();
        if classes.len() > 1 {
            let first = self.coverage.draw(plan.typed_by, Choice::Type, classes.len(), &mut self.random);
            classes.rotate_left(first);
        }
        let of_class = |index: usize| self.plain(&[&plan.claims[..], &[Claim::holds(self.classes[index])]].concat());
        let bare = classes.into_iter().find_map(of_class).or_else(|| self.plain(&plan.claims))?;
        if self.values > MAX_VALUES || place.level > MAX_LEVELS || !self.search.is_short(&bare) {
            return Some(bare);
        }
        Some(match bare {
            Literal::Object(members) => self.object(plan, members, place),
            Literal::Array(items) => self.array(plan, items, place),
            Literal::String(text) => self.string(plan, text).unwrap_or(bare),
            Literal::Number(literal) => self.number(plan, Types::of_number(literal)).unwrap_or(bare),
            Literal::Bool(_) => {
                let value = Literal::Bool(self.coverage.draw(plan.typed_by, Choice::Value, 2, &mut self.random) == 0);
                if self.fits(plan, &value) { value } else { bare }
            }
            Literal::Null => bare,
        })
    }

    /// The least value that the claims are true of.
    fn plain(&mut self, claims: &[Claim]) -> Option<Literal<'a>> {
        (self.search.fuel, self.search.short) = (STEPS, STEPS);
        self.search.solve(claims.to_vec()).ok()
    }

    fn fits(&self, plan: &Plan<'a, '_>, value: &Literal<'_>) -> bool {
        self.search.first_false(value, &plan.claims) == Ok(None)
    }
}
