//! Finds a value that some schemas accept and others refuse, or shows that there is none.
//!
//! The search takes one JSON type at a time. It builds a value from the plain facts that it has, asks
//! the validator which of the remaining claims that value breaks, and splits only on such a claim. So
//! each value that it returns has been confirmed, and most alternatives are never opened.

mod arrays;
mod automaton;
mod claims;
mod listed;
mod numbers;
mod objects;
mod sameness;
mod strings;
mod unevaluated;

use std::collections::HashMap;

use driftlock::__private::{Document, Keyword, Literal, NodeId, Pattern, Types};
use driftlock::Limits;

use self::claims::{Case, Claim, Fact};
use crate::graph::Graph;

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

pub(crate) struct Search<'a> {
    /// A copy of the graph, which the search adds nodes of its own to.
    pub(crate) graph: Graph<'a>,
    anything: NodeId,
    /// Whether a schema tells `1` from `1.0`, as draft 4 does. To an `enum` they are one value.
    minds_spelling: bool,
    /// The node of each keyword alone, by the node that has it and its index there.
    singles: HashMap<(NodeId, usize), NodeId>,
    sameness: HashMap<(NodeId, NodeId), bool>,
    /// The declared properties of each `properties`, by the address of its list.
    indices: HashMap<usize, HashMap<&'a str, NodeId>>,
    outlines: HashMap<&'static str, Option<Pattern<'a>>>,
    goals: HashMap<Vec<Claim>, Progress<'a>>,
    /// The goals that were missed, oldest first.
    missed: Vec<Vec<Claim>>,
    fuel: usize,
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
        Self {
            minds_spelling: graph.ids().flat_map(|node| graph.keywords(node)).any(is_plain),
            anything: graph.push(graph.schema(0), &[], Types::ANY),
            graph,
            singles: HashMap::new(),
            sameness: HashMap::new(),
            indices: HashMap::new(),
            outlines: HashMap::new(),
            goals: HashMap::new(),
            missed: Vec::new(),
            fuel: 0,
            depth: 0,
        }
    }

    /// A value that `from` accepts and `to` refuses. It takes at most about `steps` steps.
    pub(crate) fn counterexample(&mut self, from: NodeId, to: NodeId, steps: usize) -> Found<Literal<'a>> {
        self.goals.clear();
        self.missed.clear();
        self.fuel = steps;
        self.solve(vec![Claim::holds(from), Claim::fails(to)])
    }

    /// Runs `ask` while each of these nodes refuses objects that have its key.
    pub(crate) fn forbidding<R>(&mut self, keys: &[(NodeId, &'a str)], ask: impl FnOnce(&mut Self) -> R) -> R {
        let never = self.node(&[Keyword::Never]);
        let mut forbidden = HashMap::<_, Vec<_>>::new();
        for &(node, key) in keys {
            forbidden.entry(node).or_default().push((key, never));
        }
        let originals: Vec<_> = forbidden.keys().map(|&node| (node, self.graph.keywords(node))).collect();
        for &(node, keywords) in &originals {
            let properties = self.keep(&forbidden[&node]);
            let refusal = Keyword::Members { properties, patterns: &[], additional: None };
            self.replace(node, self.keep(&[&[refusal], keywords].concat()));
        }
        let answer = ask(self);
        for (node, keywords) in originals {
            self.replace(node, keywords);
        }
        answer
    }

    fn replace(&mut self, node: NodeId, keywords: &'a [Keyword<'a>]) {
        self.graph.replace(node, keywords);
        self.singles.clear();
        self.sameness.clear();
    }

    /// Adds a node.
    pub(crate) fn node(&mut self, keywords: &[Keyword<'a>]) -> NodeId {
        self.graph.push(self.graph.schema(self.anything), keywords, Types::ANY)
    }

    pub(crate) fn keep<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.graph.arena.alloc_slice_copy(items)
    }

    fn solve(&mut self, mut goal: Vec<Claim>) -> Found<Literal<'a>> {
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
        let found = self.any(CLASSES, |search, class| search.explore(Case::new(class), &goal, &facts_of(&goal)));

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
    fn explore(&mut self, mut case: Case<'a>, goal: &[Claim], facts: &[Fact<'a>]) -> Found<Literal<'a>> {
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
            Ok(value) if self.broken(&value, goal)?.is_none() => return Ok(value),
            Ok(value) => self.broken(&value, &case.open)?.unwrap_or(0),
            Err(Miss::Impossible) => return Err(Miss::Impossible),
            Err(Miss::Unknown) => 0,
        };
        if case.open.is_empty() {
            return Err(Miss::Unknown);
        }
        let claim = case.open.remove(next);
        let ways = self.ways(claim, case.class);
        self.any(ways, |search, facts| search.explore(case.clone(), goal, &facts))
    }

    /// All the values of a case, if they can be listed.
    fn listed_values(&self, case: &Case<'a>) -> Option<Vec<Literal<'a>>> {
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
    fn build(&mut self, case: &Case<'a>) -> Found<Literal<'a>> {
        match case.class {
            Types::STRING => self.string(&case.facts),
            Types::ARRAY => self.array(&case.facts),
            Types::OBJECT => self.object(&case.facts),
            class => self.number(&case.facts, class),
        }
    }

    /// The index of the first claim that is false of a value.
    fn broken(&mut self, value: &Literal<'_>, claims: &[Claim]) -> Found<Option<usize>> {
        let text = value.to_string();
        self.spend(text.len() / 64 + claims.len() / 8)?;
        let document = Document::parse(&text, &Limits::STANDARD).map_err(|_| Miss::Unknown)?;
        let table = self.graph.table("", Limits::STANDARD);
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
