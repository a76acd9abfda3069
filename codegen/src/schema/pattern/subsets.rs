//! The subset construction: each state of the DFA is a set of the NFA's threads.

use std::collections::HashMap;

use driftlock_core::pattern::{Condition, Nfa, Threads};

use super::char_set::CharSet;
use super::table::{Budget, Cell, LOOKUP_WORK, Table};
use crate::schema::interner::Interner;

/// Builds the table of a program without lookarounds, given one character of each column.
pub(super) fn determinize(nfa: &Nfa<'_>, samples: &[u32], budget: &mut Budget) -> Option<Table> {
    let length = nfa.program.len() / 4;
    let word = CharSet::word();
    let side = |&code| {
        if word.contains(code) { Side::Word } else { Side::Other }
    };
    let mut subsets = Subsets {
        nfa,
        samples,
        sides: samples.iter().map(side).collect(),
        members: vec![None; nfa.sets.len() / 4],
        threads: Threads::new(length),
        states: Interner::new(),
        reached: Default::default(),
        budget,
    };
    let width = samples.len() + 1;
    let mut cells = Vec::new();
    if let verdict @ Cell::Verdict(_) = subsets.reach(&[0], Side::Edge)? {
        cells.resize(width, verdict);
    }
    while let Some(state) = subsets.states.values.get(cells.len() / width).cloned() {
        Budget::admit(subsets.states.values.len() * width)?;
        subsets.add_row(&state, &mut cells)?;
    }
    Some(Table { width, cells })
}

/// What lies on one side of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Edge,
    Word,
    Other,
}

/// All that the rest of a match depends on. `$` and `\b` make that depend on what comes next.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    before_other: Outlook,
    /// `None` if it is the same as before any other character.
    before_word: Option<Outlook>,
    accepts_at_end: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Outlook {
    Accepted,
    /// As [`Threads::waiting`], in ascending order.
    Waiting(Vec<(u32, u32)>),
}

struct Subsets<'a> {
    nfa: &'a Nfa<'a>,
    samples: &'a [u32],
    sides: Vec<Side>,
    /// For each set that has been met, by its offset, the indices of the samples that it holds.
    members: Vec<Option<Vec<usize>>>,
    threads: Threads,
    states: Interner<State>,
    /// Where addresses have led after other characters, and after those of words.
    reached: [HashMap<Vec<u32>, Cell>; 2],
    budget: &'a mut Budget,
}

impl Subsets<'_> {
    fn add_row(&mut self, state: &State, cells: &mut Vec<Cell>) -> Option<()> {
        cells.push(Cell::Verdict(state.accepts_at_end));
        let other = self.successors(&state.before_other)?;
        let word = match &state.before_word {
            Some(outlook) => &self.successors(outlook)?,
            None => &other,
        };
        for index in 0..self.samples.len() {
            let side = self.sides[index];
            let successors = if side == Side::Word { word } else { &other };
            cells.push(match successors.get(index) {
                None => Cell::Verdict(true),
                Some(addresses) if addresses.is_empty() => Cell::Verdict(false),
                Some(addresses) => self.reach_once(addresses, side)?,
            });
        }
        Some(())
    }

    /// For each sample, the addresses at which threads go on after it. Empty after a match.
    fn successors(&mut self, outlook: &Outlook) -> Option<Vec<Vec<u32>>> {
        let Outlook::Waiting(threads) = outlook else {
            return Some(Vec::new());
        };
        let mut successors = vec![Vec::new(); self.samples.len()];
        for &(address, set) in threads {
            let members = self.members[set as usize].get_or_insert_with(|| {
                let is_member = |&index: &usize| self.nfa.contains(set, self.samples[index]);
                (0..self.samples.len()).filter(is_member).collect()
            });
            self.budget.spend(members.len())?;
            for &index in &*members {
                successors[index].push(address + 1);
            }
        }
        Some(successors)
    }

    /// [`reach`](Self::reach), remembered. In a search for many words, most cells lead back to the same few states.
    fn reach_once(&mut self, addresses: &[u32], behind: Side) -> Option<Cell> {
        let side = usize::from(behind == Side::Word);
        if let Some(&cell) = self.reached[side].get(addresses) {
            return Some(cell);
        }
        let cell = self.reach(addresses, behind)?;
        self.reached[side].insert(addresses.to_vec(), cell);
        Some(cell)
    }

    /// The state that `addresses` lead to at a position with `behind` before it.
    fn reach(&mut self, addresses: &[u32], behind: Side) -> Option<Cell> {
        self.budget.spend(LOOKUP_WORK)?;
        let asked = self.follow(addresses, behind, Side::Other)?;
        let before_other = self.outlook();
        let mut before_word = None;
        if asked.contains(&Condition::WordBoundary) {
            self.follow(addresses, behind, Side::Word)?;
            before_word = Some(self.outlook()).filter(|outlook| *outlook != before_other);
        }
        if !asked.is_empty() {
            self.follow(addresses, behind, Side::Edge)?;
        }
        let accepts_at_end = self.threads.accepted;
        Some(match (&before_other, &before_word, accepts_at_end) {
            (Outlook::Accepted, None, true) => Cell::Verdict(true),
            (Outlook::Waiting(threads), None, false) if threads.is_empty() => Cell::Verdict(false),
            _ => Cell::Row(self.states.intern(State { before_other, before_word, accepts_at_end })),
        })
    }

    /// Runs the threads up to their next character, and returns the conditions that they tested.
    fn follow(&mut self, addresses: &[u32], behind: Side, ahead: Side) -> Option<Vec<Condition>> {
        let mut asked = Vec::new();
        self.threads.clear();
        for &address in addresses {
            self.threads.follow(self.nfa, address, |condition| {
                asked.push(condition);
                match condition {
                    Condition::Start => behind == Side::Edge,
                    Condition::End => ahead == Side::Edge,
                    Condition::WordBoundary => (behind == Side::Word) != (ahead == Side::Word),
                    Condition::Found(_) => false,
                }
            });
        }
        self.budget.spend(self.threads.visits())?;
        Some(asked)
    }

    fn outlook(&self) -> Outlook {
        if self.threads.accepted {
            return Outlook::Accepted;
        }
        let mut waiting = self.threads.waiting.clone();
        waiting.sort_unstable();
        Outlook::Waiting(waiting)
    }
}
