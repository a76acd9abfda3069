//! What the documents have used so far, and the way to what they have not.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet, VecDeque};

use driftlock_core::table::{Keyword as K, NodeId};
use fastrand::Rng;

use crate::schema::graph::subschemas_of;

/// How many documents are steered to a subschema in vain before it is given up.
const TRIES: u8 = 3;

/// What a subschema leaves open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Choice {
    Branch,
    Type,
    Value,
}

pub(super) struct Coverage {
    /// The subschemas that the document in the making uses.
    pub(super) used: Vec<NodeId>,
    reached: HashSet<NodeId>,
    /// The step before each subschema on a shortest way from the root.
    parents: HashMap<NodeId, Option<NodeId>>,
    /// The subschemas to steer to, each with the tries that it has left.
    targets: VecDeque<(NodeId, u8)>,
    /// The options that each choice has not dealt yet. It is shuffled anew when it is empty.
    decks: HashMap<(NodeId, Choice, usize), Vec<u32>>,
    /// How many types and values of each subschema have never been dealt.
    undealt: HashMap<NodeId, usize>,
    /// The last target, with that number before its document was made.
    last: Option<(NodeId, u8, usize)>,
}

impl Coverage {
    pub(super) fn new(nodes: &[&[K<'_>]], root: NodeId) -> Self {
        let (mut parents, mut order, mut branches) = (HashMap::from([(root, None)]), vec![root], HashSet::new());
        let mut next = 0;
        while let Some(&parent) = order.get(next) {
            for keyword in nodes[parent as usize].iter().filter(|keyword| !matches!(keyword, K::Not(_))) {
                for child in subschemas_of(std::slice::from_ref(keyword)) {
                    branches.extend(matches!(keyword, K::AnyOf(_) | K::OneOf(_) | K::If { .. }).then_some(child));
                    if let Entry::Vacant(entry) = parents.entry(child) {
                        entry.insert(Some(parent));
                        order.push(child);
                    }
                }
            }
            next += 1;
        }
        order.retain(|&node| !matches!(nodes[node as usize], [K::Never]));
        order.sort_by_key(|node| !branches.contains(node));
        Self {
            used: Vec::new(),
            reached: HashSet::new(),
            parents,
            targets: order.into_iter().map(|node| (node, TRIES)).collect(),
            decks: HashMap::new(),
            undealt: HashMap::new(),
            last: None,
        }
    }

    /// The subschemas from the root to one that has something left to show. Empty if none has.
    pub(super) fn next_route(&mut self) -> Vec<NodeId> {
        self.reached.extend(self.used.drain(..));
        if let Some((node, tries, before)) = self.last.take() {
            let tries = tries - u8::from(self.undealt(node) >= before);
            self.targets.extend((tries > 0).then_some((node, tries)));
        }
        while let Some((node, tries)) = self.targets.pop_front() {
            if !self.reached.contains(&node) || self.undealt(node) > 0 {
                self.last = Some((node, tries, self.undealt(node)));
                let mut route: Vec<_> = std::iter::successors(Some(node), |node| self.parents[node]).collect();
                route.reverse();
                return route;
            }
        }
        Vec::new()
    }

    fn undealt(&self, node: NodeId) -> usize {
        self.undealt.get(&node).copied().unwrap_or(0)
    }

    /// One of `count` options. Each comes once before any comes again.
    pub(super) fn draw(&mut self, node: NodeId, choice: Choice, count: usize, random: &mut Rng) -> usize {
        // Branches are targets of their own.
        let mut uncounted = 0;
        let undealt = if choice == Choice::Branch { &mut uncounted } else { self.undealt.entry(node).or_default() };
        let deck = self.decks.entry((node, choice, count)).or_insert_with(|| {
            *undealt += count;
            Vec::new()
        });
        *undealt = undealt.saturating_sub(1);
        if deck.is_empty() {
            deck.extend((0..).take(count));
            shuffle(deck, random);
        }
        deck.pop().unwrap_or(0) as usize
    }
}

/// A number below `count`, or 0. Unlike [`Rng::usize`], it is the same on 32-bit systems.
pub(super) fn below(count: usize, random: &mut Rng) -> usize {
    random.u32(..u32::try_from(count).unwrap_or(u32::MAX).max(1)) as usize
}

pub(super) fn shuffle<T>(items: &mut [T], random: &mut Rng) {
    (1..items.len()).for_each(|index| items.swap(index, below(index + 1, random)));
}
