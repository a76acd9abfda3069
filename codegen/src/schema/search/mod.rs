//! Finds a value that some schemas accept and others refuse, or shows that there is none.
//!
//! The search takes one JSON type at a time. It builds a value from the plain facts that it has, asks
//! the validator which of the remaining claims that value breaks, and splits only on such a claim. So
//! each value that it returns has been confirmed, and most alternatives are never opened.
//!
//! A value shares its equal parts, so its text can be exponentially longer than the schema. A long one is
//! therefore not shown to the validator on the way: all its claims are split, and only the final value is confirmed.

mod arrays;
mod automaton;
mod claims;
mod inclusion;
mod listed;
mod numbers;
mod objects;
mod restriction;
mod sameness;
#[cfg(feature = "tooling")]
mod sample;
mod strings;
mod unevaluated;
mod unions;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use driftlock_core::Limits;
use driftlock_core::pattern::Pattern;
use driftlock_core::table::{Keyword, Literal, NodeId, Shortcuts, Table, Types};
use driftlock_core::text::Document;

use self::claims::{Claim, Fact, SearchCase};
pub use self::inclusion::Verdict;
pub(crate) use self::inclusion::{Effort, includes};
use self::sameness::Wrapping;
#[cfg(feature = "tooling")]
pub(crate) use self::sample::Sampler;
use self::unions::TagIndex;
use crate::schema::graph::{Graph, ObjectKeywords};

/// Why there is no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Miss {
    /// There cannot be one.
    Impossible,
    /// The search gave up.
    Unknown,
}

type Found<T> = Result<T, Miss>;

/// The order in which types are tried, which makes witnesses small and plain.
const CLASSES: [Types; 8] = [
    Types::NULL,
    Types::STRING,
    Types::PLAIN_INTEGER,
    Types::FRACTION,
    Types::BOOLEAN,
    Types::OBJECT,
    Types::ARRAY,
    Types::SPELT_INTEGER,
];

/// How deep the search may recurse.
const MAX_DEPTH: usize = 200;
/// How many bytes of JSON the validator reads in one step.
const BYTES_PER_STEP: usize = 64;
/// The longest JSON text that is confirmed.
const MAX_WITNESS_BYTES: usize = 1 << 23;

pub(crate) struct Search<'a> {
    /// A copy of the graph, which the search adds nodes of its own to.
    pub(crate) graph: Graph<'a>,
    /// The keywords of each node of the graph, in the form that is quickest to search.
    nodes: Vec<&'a [Keyword<'a>]>,
    shortcuts: Shortcuts,
    anything: NodeId,
    /// Whether a schema tells `1` from `1.0`, as draft 4 does. To an `enum` they are one value.
    minds_spelling: bool,
    /// The node of each keyword alone, by the node that has it and its index there.
    singles: HashMap<(NodeId, usize), NodeId>,
    sameness: HashMap<(NodeId, NodeId), bool>,
    /// By node, and by the number of levels that they cover.
    digests: HashMap<(NodeId, u8), u64>,
    representatives: HashMap<NodeId, NodeId>,
    wrappers: HashMap<Vec<Wrapping>, NodeId>,
    /// For each keyword on keys, by the addresses of its lists and its `additionalProperties`.
    object_keywords: HashMap<([usize; 3], Option<NodeId>), Rc<ObjectKeywords<'a>>>,
    /// By the address of the union's branches.
    tag_indices: HashMap<usize, Rc<TagIndex>>,
    /// About how long the text of each array and object is, by the address of its entries.
    lengths: HashMap<usize, usize>,
    /// The nodes that lead to a safeguard's annotation, once that has been asked.
    marked: OnceCell<HashSet<NodeId>>,
    outlines: HashMap<&'static str, Option<Pattern<'a>>>,
    goals: HashMap<Vec<Claim>, Progress<'a>>,
    /// The goals that were missed, oldest first.
    missed: Vec<Vec<Claim>>,
    fuel: usize,
    /// The length of the longest value that is confirmed as soon as it is built.
    short: usize,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Progress<'a> {
    /// `is_assumed` once a value inside has been told that this goal is impossible.
    Started {
        is_assumed: bool,
    },
    Done(Found<Literal<'a>>),
}

impl<'a> Search<'a> {
    /// `graph` must have a node.
    pub(crate) fn new(mut graph: Graph<'a>) -> Self {
        let is_plain = |keyword: &Keyword<'_>| matches!(keyword, Keyword::Type(types) if types.and(Types::NUMBER) == Types::PLAIN_INTEGER);
        let mut search = Self {
            minds_spelling: graph.ids().flat_map(|node| graph.keywords(node)).any(is_plain),
            anything: graph.push(graph.schema(0), &[], Types::ANY),
            nodes: graph.ids().map(|node| graph.keywords(node)).collect(),
            shortcuts: Shortcuts::new(),
            graph,
            singles: HashMap::new(),
            sameness: HashMap::new(),
            digests: HashMap::new(),
            representatives: HashMap::new(),
            wrappers: HashMap::new(),
            object_keywords: HashMap::new(),
            tag_indices: HashMap::new(),
            lengths: HashMap::new(),
            marked: OnceCell::new(),
            outlines: HashMap::new(),
            goals: HashMap::new(),
            missed: Vec::new(),
            fuel: 0,
            short: 0,
            depth: 0,
        };
        search.merge_constants();
        search
    }

    /// A value that `from` accepts and `to` refuses. It takes at most about `steps` steps.
    pub(crate) fn counterexample(&mut self, from: NodeId, to: NodeId, steps: usize) -> Found<Literal<'a>> {
        self.goals.clear();
        self.missed.clear();
        (self.fuel, self.short) = (steps, 4096 + steps / 8);
        let goal = [Claim::holds(from), Claim::fails(to)];
        let value = self.solve(goal.to_vec())?;
        self.fuel = steps.min(MAX_WITNESS_BYTES / BYTES_PER_STEP);
        if self.is_short(&value) || self.broken(&value, &goal)?.is_none() { Ok(value) } else { Err(Miss::Unknown) }
    }

    /// Whether `node` accepts a value.
    pub(crate) fn accepts(&self, node: NodeId, value: &Literal<'_>) -> bool {
        self.first_false(value, &[Claim::holds(node)]) == Ok(None)
    }

    /// Whether a schema, or one that it leads to, has an annotation that takes a reason to remove.
    pub(crate) fn leads_to_a_mark(&self, node: NodeId) -> bool {
        let graph = &self.graph;
        let find = || graph.leading_to(&graph.ids().collect::<Vec<_>>(), |node| graph.has_safeguard(node));
        self.marked.get_or_init(find).contains(&node)
    }

    /// Adds a node.
    pub(crate) fn node(&mut self, keywords: &[Keyword<'a>]) -> NodeId {
        let node = self.graph.push(self.graph.schema(self.anything), keywords, Types::ANY);
        self.nodes.push(self.graph.keywords(node));
        node
    }

    fn keywords(&self, node: NodeId) -> &'a [Keyword<'a>] {
        self.nodes[node as usize]
    }

    pub(crate) fn keep<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.graph.arena.alloc_slice_copy(items)
    }

    fn solve(&mut self, mut goal: Vec<Claim>) -> Found<Literal<'a>> {
        for claim in &mut goal {
            claim.node = self.representative(claim.node);
        }
        goal.sort_unstable();
        goal.dedup();
        match self.goals.get_mut(&goal) {
            Some(Progress::Done(found)) => return *found,
            // The least value that meets a goal holds no other that does.
            Some(Progress::Started { is_assumed }) => {
                *is_assumed = true;
                return Err(Miss::Impossible);
            }
            None => {}
        }
        self.goals.insert(goal.clone(), Progress::Started { is_assumed: false });
        let missed_before = self.missed.len();
        let found = self.any(CLASSES, |search, class| search.explore(SearchCase::new(class), &goal, &facts_of(&goal)));

        let progress = self.goals.insert(goal.clone(), Progress::Done(found));
        if matches!(progress, Some(Progress::Started { is_assumed: true })) && found.err() != Some(Miss::Impossible) {
            for doubtful in self.missed.split_off(missed_before) {
                self.goals.remove(&doubtful);
            }
        }
        if found.is_err() {
            self.missed.push(goal);
        }
        found
    }

    /// Looks for a value that meets `goal` in a case, to which `facts` are added.
    fn explore(&mut self, mut case: SearchCase<'a>, goal: &[Claim], facts: &[Fact<'a>]) -> Found<Literal<'a>> {
        self.spend((case.facts.len() + case.open.len() + facts.len()) / 8)?;
        if !facts.iter().all(|&fact| self.assume(&mut case, fact)) {
            return Err(Miss::Impossible);
        }
        if let Some(values) = self.listed_values(&case) {
            return self.any(values, |search, value| match search.broken(&value, goal)? {
                None => Ok(value),
                Some(_) => Err(Miss::Impossible),
            });
        }
        // A refusal is the likelier to contradict what is known, so those are opened first.
        case.open.sort_by_key(|claim| claim.holds);
        let next = match self.build(&case) {
            Ok(value) if !self.is_short(&value) && case.open.is_empty() => return Ok(value),
            Ok(value) if !self.is_short(&value) => 0,
            Ok(value) if self.broken(&value, goal)?.is_none() => return Ok(value),
            Ok(value) => self.broken(&value, &case.open)?.unwrap_or(0),
            Err(Miss::Impossible) => return Err(Miss::Impossible),
            Err(Miss::Unknown) => 0,
        };
        if case.open.is_empty() {
            return Err(Miss::Unknown);
        }
        let claim = case.open.remove(self.claim_to_split(&case, next));
        let ways = self.ways(claim, &case)?;
        self.spend(ways.len() / 8)?;
        self.any(ways, |search, facts| {
            // Most ways to break a long list of schemas are about one that has not changed, and need no case of their own.
            if facts.iter().any(|&fact| search.contradicts(&case, fact)) {
                return Err(Miss::Impossible);
            }
            search.explore(case.clone(), goal, &facts)
        })
    }

    /// All the values of a case, if they can be listed.
    fn listed_values(&self, case: &SearchCase<'a>) -> Option<Vec<Literal<'a>>> {
        let values: &[Literal<'a>] = match case.class {
            Types::NULL => &[Literal::Null],
            Types::BOOLEAN => &[Literal::Bool(true), Literal::Bool(false)],
            _ => {
                let lists = case.facts.iter().filter_map(|fact| match *fact {
                    Fact::Keeps(Keyword::Enum(values)) => Some(values),
                    _ => None,
                });
                lists.min_by_key(|values| values.len())?
            }
        };
        let of_class = values.iter().filter(|value| value.types().overlaps(case.class));
        let spelt = of_class.map(|value| match value {
            Literal::Number(literal) => self.spelt(literal, case.class),
            _ => *value,
        });
        Some(spelt.collect())
    }

    /// A value that keeps to the facts of a case. Its open claims are left out of account.
    fn build(&mut self, case: &SearchCase<'a>) -> Found<Literal<'a>> {
        match case.class {
            Types::STRING => self.string(&case.facts),
            Types::ARRAY => self.array(&case.facts),
            Types::OBJECT => self.object(&case.facts),
            class => self.number(&case.facts, class),
        }
    }

    /// The index of the first claim that is false of a value.
    fn broken(&mut self, value: &Literal<'_>, claims: &[Claim]) -> Found<Option<usize>> {
        let length = self.length(value);
        self.spend(length / BYTES_PER_STEP + claims.len() / 8)?;
        self.first_false(value, claims)
    }

    fn is_short(&mut self, value: &Literal<'_>) -> bool {
        self.length(value) <= self.short
    }

    /// About how many bytes its JSON text has. A part that it holds many times is measured once.
    fn length(&mut self, value: &Literal<'_>) -> usize {
        let (address, items, members) = match *value {
            Literal::Number(text) | Literal::String(text) => return text.len() + 2,
            Literal::Array(items @ [_, ..]) => (items.as_ptr().addr(), items, &[][..]),
            Literal::Object(members @ [_, ..]) => (members.as_ptr().addr(), &[][..], members),
            _ => return 4,
        };
        if let Some(&known) = self.lengths.get(&address) {
            return known;
        }
        let entries =
            items.iter().map(|item| (1, item)).chain(members.iter().map(|(key, inner)| (key.len() + 4, inner)));
        let length =
            entries.fold(2_usize, |sum, (own, inner)| sum.saturating_add(own).saturating_add(self.length(inner)));
        self.lengths.insert(address, length);
        length
    }

    fn first_false(&self, value: &Literal<'_>, claims: &[Claim]) -> Found<Option<usize>> {
        let text = value.to_string();
        let document = Document::parse(&text, &Limits::STANDARD).map_err(|_| Miss::Unknown)?;
        let table =
            Table { nodes: &self.nodes, shortcuts: Some(&self.shortcuts), ..self.graph.table("", Limits::STANDARD) };
        Ok(claims.iter().position(|claim| table.node(claim.node).accepts(document.root()) != claim.holds))
    }

    /// The first success among some attempts. It is impossible only if each of them is.
    fn any<O, T>(
        &mut self,
        options: impl IntoIterator<Item = O>,
        mut attempt: impl FnMut(&mut Self, O) -> Found<T>,
    ) -> Found<T> {
        if self.depth >= MAX_DEPTH {
            return Err(Miss::Unknown);
        }
        let mut miss = Miss::Impossible;
        for option in options {
            self.spend(1)?;
            self.depth += 1;
            let found = attempt(self, option);
            self.depth -= 1;
            match found {
                Ok(value) => return Ok(value),
                Err(Miss::Unknown) => miss = Miss::Unknown,
                Err(Miss::Impossible) => {}
            }
        }
        Err(miss)
    }

    fn spend(&mut self, steps: usize) -> Found<()> {
        self.fuel = self.fuel.saturating_sub(steps);
        if self.fuel == 0 { Err(Miss::Unknown) } else { Ok(()) }
    }
}

fn facts_of<'a>(goal: &[Claim]) -> Vec<Fact<'a>> {
    goal.iter().copied().map(Fact::Claim).collect()
}

/// The values of all attempts. One that is impossible settles it, even after one that is unknown.
fn all<T>(attempts: impl Iterator<Item = Found<T>>) -> Found<Vec<T>> {
    let mut values = Ok(Vec::new());
    for attempt in attempts {
        match (attempt, &mut values) {
            (Err(Miss::Impossible), _) => return Err(Miss::Impossible),
            (Ok(value), Ok(values)) => values.push(value),
            _ => values = Err(Miss::Unknown),
        }
    }
    values
}
