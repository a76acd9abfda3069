//! How far a value is from a schema that refuses it, to tell which branch of a union was meant.
//!
//! The outermost level decides first, and a level further in only breaks a tie. On one level, each key that the schema
//! names and each item that it accepts count for it, and each rule that the value breaks counts against it. A member that
//! has one of the values which the schema lists for it is a label, and outweighs several of those.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::violation::Violation;
use super::walk::Validator;
use crate::table::{Keyword, MemberSchemas, NodeId, Types, Union, item_schema};
use crate::text::{Members, Value, View, is_same_name};

/// How many keys or broken rules one label outweighs.
const LABEL_WEIGHT: i64 = 4;
/// How many broken rules a wrong type counts as, since nothing in such a value can fit.
const TYPE_WEIGHT: u32 = 64;
/// How many levels below a value are told apart. Those further in count with the last.
const LEVELS: usize = 3;
/// How many branches are measured for a value whose tag names none.
const MAX_GUESSES: usize = 64;
/// A measurement is remembered if it took more steps than this.
const FEW_STEPS: usize = 32;

/// A violation, with the id of its value.
pub(super) type Fault<'s> = (Violation<'s>, u32);

/// How one value fits some schemas.
#[derive(Clone, Copy, Default)]
pub(super) struct Distance<'s> {
    /// A bit for each member that the schemas name and each item that they accept. Past 64, they share bits.
    named: u64,
    /// A bit for each member that is a label.
    labels: u64,
    /// Whether the value is one of a list.
    is_listed: bool,
    /// How many rules the value itself breaks.
    broken: u32,
    /// What counts against its parts, level by level.
    below: [u32; LEVELS],
    /// The first thing that is wrong, unless the value is valid.
    pub(super) fault: Option<Fault<'s>>,
}

/// The measurements that took long, so that nested unions do not multiply the work.
#[derive(Default)]
pub(super) struct Distances<'s> {
    /// By the address of a node's keywords or a union's branches, and the id of the value.
    known: HashMap<(usize, u32), Distance<'s>, RandomState>,
}

impl<'s> Distance<'s> {
    /// The closer of two has the lesser rank.
    pub(super) fn rank(&self) -> (i64, [u32; LEVELS]) {
        let in_favour = i64::from(self.named.count_ones()) + LABEL_WEIGHT * i64::from(self.labels.count_ones());
        (i64::from(self.broken) - in_favour, self.below)
    }

    fn breaks(&mut self, violation: Violation<'s>, value: Value<'_>) {
        let is_of_another_type =
            matches!(violation, Violation::Keyword(Keyword::Type(_) | Keyword::AnyOf(_) | Keyword::OneOf(_)));
        self.broken = self.broken.saturating_add(if is_of_another_type { TYPE_WEIGHT } else { 1 });
        self.fault.get_or_insert((violation, value.id()));
    }

    /// Adds another schema of the same value.
    pub(super) fn add(&mut self, other: &Self) {
        self.named |= other.named;
        self.labels |= other.labels;
        self.is_listed |= other.is_listed;
        self.broken = self.broken.saturating_add(other.broken);
        for (own, other) in self.below.iter_mut().zip(other.below) {
            *own = own.saturating_add(other);
        }
        self.fault = self.fault.or(other.fault);
    }

    /// Adds a member or an item. One that is valid counts for nothing, whatever it holds.
    fn add_part(&mut self, part: &Self, value: Value<'_>) {
        if part.fault.is_none() {
            return;
        }
        let keys = if let View::Object(members) = value.view() { members.len() } else { 0 };
        let unnamed = u32::try_from(keys).unwrap_or(u32::MAX).min(u64::BITS).saturating_sub(part.named.count_ones());
        let [first, second, rest] = part.below;
        let below = [part.broken.saturating_add(unnamed), first, second.saturating_add(rest)];
        self.add(&Self { below, fault: part.fault, ..Self::default() });
    }
}

fn bit(place: usize) -> u64 {
    1 << (place % u64::BITS as usize)
}

impl<'s> Validator<'s> {
    /// Must be called while nothing is reported.
    pub(super) fn distance(&mut self, node: NodeId, value: Value<'_>) -> Distance<'s> {
        self.measured += 1;
        let (keywords, mut distance) = (self.table.keywords(node), Distance::default());
        if self.is_out_of_stack() {
            return distance;
        }
        for keyword in keywords {
            self.measure(node, keyword, value, &mut distance);
            // As in a report, a value of the wrong type breaks nothing else.
            if distance.broken > 0 && matches!(keyword, Keyword::Type(_) | Keyword::Enum(_)) {
                break;
            }
        }
        distance
    }

    /// Whether a measurement has shown that no branch fits.
    #[inline]
    pub(super) fn is_known_to_fail(&self, union: &Union<'_>, value: Value<'_>) -> bool {
        let known =
            self.distances.as_ref().and_then(|all| all.known.get(&(union.branches.as_ptr().addr(), value.id())));
        known.is_some_and(|own| own.fault.is_some_and(|(violation, _)| !matches!(violation, Violation::SeveralMatches)))
    }

    fn measure(&mut self, node: NodeId, keyword: &'s Keyword<'s>, value: Value<'_>, distance: &mut Distance<'s>) {
        match (keyword, value.view()) {
            (&Keyword::Members { properties, patterns, additional }, View::Object(members)) => {
                self.measure_members(node, &MemberSchemas { properties, patterns, additional }, members, distance);
            }
            (Keyword::Required(keys), View::Object(members)) => {
                self.measure_required(keys, None, value, &members, distance);
            }
            (&Keyword::DependentRequired(key, keys), View::Object(members)) if self.keys.has(value, key) => {
                self.measure_required(keys, Some(key), value, &members, distance);
            }
            (&Keyword::Items { prefix, rest }, View::Array(items)) => {
                let nodes = (0..).map_while(|index| item_schema(prefix, rest, index));
                for (place, (node, item)) in nodes.zip(items).enumerate() {
                    let part = self.distance(node, item);
                    distance.named |= if part.fault.is_none() { bit(place) } else { 0 };
                    distance.add_part(&part, item);
                }
            }
            (Keyword::Type(types), view) if !types.admits(&view) => distance.breaks(Violation::Keyword(keyword), value),
            (Keyword::Type(_), _) => {}
            _ => self.measure_in_place(node, keyword, value, distance),
        }
    }

    fn measure_in_place(&mut self, node: NodeId, keyword: &'s Keyword<'s>, value: Value<'_>, sum: &mut Distance<'s>) {
        let target = match *keyword {
            Keyword::AllOf(nodes) => return nodes.iter().for_each(|&node| self.measure_target(node, value, sum)),
            Keyword::AnyOf(ref union) | Keyword::OneOf(ref union) => {
                let closest = |this: &mut Self| this.closest_branch(node, keyword, union, value);
                return self.remembered(union.branches.as_ptr().addr(), value, sum, closest);
            }
            Keyword::Ref(target) => Some(target),
            Keyword::DependentSchema(key, schema) => self.keys.has(value, key).then_some(schema),
            Keyword::If { condition, then, otherwise } => {
                if self.accepts_again(condition, value) {
                    then
                } else {
                    otherwise
                }
            }
            _ if self.keeps(node, keyword, value) => return sum.is_listed |= matches!(keyword, Keyword::Enum(_)),
            _ => return sum.breaks(Violation::Keyword(keyword), value),
        };
        if let Some(target) = target {
            self.measure_target(target, value, sum);
        }
    }

    fn measure_target(&mut self, target: NodeId, value: Value<'_>, sum: &mut Distance<'s>) {
        let address = std::ptr::from_ref(&self.table.nodes[target as usize]).addr();
        self.remembered(address, value, sum, |this| this.distance(target, value));
    }

    fn remembered(
        &mut self,
        address: usize,
        value: Value<'_>,
        sum: &mut Distance<'s>,
        measure: impl FnOnce(&mut Self) -> Distance<'s>,
    ) {
        let (key, start) = ((address, value.id()), self.measured);
        if let Some(known) = self.distances.as_ref().and_then(|all| all.known.get(&key)) {
            return sum.add(known);
        }
        let distance = measure(self);
        if self.measured - start > FEW_STEPS {
            self.distances.get_or_insert_default().known.insert(key, distance);
        }
        sum.add(&distance);
    }

    fn measure_members(
        &mut self,
        node: NodeId,
        schemas: &MemberSchemas<'s>,
        members: Members<'_>,
        distance: &mut Distance<'s>,
    ) {
        for (place, value) in members.values().enumerate() {
            crate::steps::step!();
            self.measured += 1;
            let key = value.key();
            let declared = schemas.position(self.shortcut(node), key.name(), key.name_hash());
            // Most members are plainly valid, and no label.
            if let Some(&(_, own)) = declared.map(|index| &schemas.properties[index])
                && schemas.patterns.is_empty()
                && self.shortcut(own).fast_accept.covers(value)
                && matches!(self.table.keywords(own), [Keyword::Type(_)])
            {
                distance.named |= bit(place);
                continue;
            }
            let mut part = declared.map(|index| self.distance(schemas.properties[index].1, value));
            let name = if schemas.patterns.is_empty() { "" } else { key.as_str().unwrap_or_default() };
            let additional = schemas.beyond_properties(name, declared.is_some(), |node| {
                part.get_or_insert_default().add(&self.distance(node, value));
            });
            match additional.map(|node| (node, self.table.keywords(node))) {
                Some((_, [Keyword::Never])) => {
                    distance.breaks(Violation::UnknownKey { declared: schemas.properties }, value);
                }
                Some((node, [_, ..])) => part = Some(self.distance(node, value)),
                _ => {}
            }
            if let Some(part) = &part {
                distance.named |= bit(place);
                distance.labels |= if part.is_listed && part.fault.is_none() { bit(place) } else { 0 };
                distance.add_part(part, value);
            }
        }
    }

    #[inline(never)]
    fn measure_required(
        &mut self,
        keys: &[&'s str],
        because_of: Option<&'s str>,
        object: Value<'_>,
        members: &Members<'_>,
        distance: &mut Distance<'s>,
    ) {
        self.measured += keys.len();
        for &key in keys {
            let mut first = members.clone().values().take(u64::BITS as usize);
            match first.position(|member| is_same_name(member.key().name(), key.as_bytes())) {
                Some(place) => distance.named |= bit(place),
                None if members.len() > u64::BITS as usize && self.keys.has(object, key) => {}
                None => distance.breaks(Violation::MissingKey { key, because_of }, object),
            }
        }
    }

    /// The distance from a union inside a branch.
    fn closest_branch(
        &mut self,
        node: NodeId,
        keyword: &'s Keyword<'s>,
        union: &Union<'_>,
        value: Value<'_>,
    ) -> Distance<'s> {
        let (mut closest, mut fitting) = (None::<Distance<'s>>, 0);
        let order = |distance: &Distance<'_>| (distance.fault.is_some(), distance.rank());
        for branch in self.likely_branches(node, union, value) {
            let distance = self.distance(branch, value);
            fitting += usize::from(distance.fault.is_none());
            if closest.as_ref().is_none_or(|closest| order(&distance) < order(closest)) {
                closest = Some(distance);
            }
        }
        let mut distance = closest.unwrap_or_default();
        if closest.is_none() {
            distance.breaks(Violation::Keyword(keyword), value);
        } else if fitting > 1 && matches!(keyword, Keyword::OneOf(_)) {
            distance.breaks(Violation::SeveralMatches, value);
        }
        distance
    }

    /// The branches that the type and the tag of a value leave. If the tag is the mistake, the other keys still say
    /// how close the union is.
    #[inline(never)]
    fn likely_branches(&self, node: NodeId, union: &Union<'_>, value: Value<'_>) -> Vec<NodeId> {
        let indexed = self.shortcut(node).branches.as_ref().and_then(|index| index.candidates(union, value));
        let mut branches: Vec<_> = indexed.map_or_else(|| union.candidates(value).collect(), Iterator::collect);
        if branches.is_empty() {
            let types = Types::of(&value.view());
            let first = union.branches.iter().take(MAX_GUESSES);
            branches.extend(first.filter(|branch| branch.types.overlaps(types)).map(|branch| branch.node));
        }
        branches
    }
}
