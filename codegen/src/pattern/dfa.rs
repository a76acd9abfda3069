//! Makes a pattern deterministic, where the table stays small.

use std::mem;

use bumpalo::Bump;
use driftlock::__private::pattern::{Condition, Dfa, Direction, Instruction, Nfa, Threads};

use super::alphabet::Alphabet;
use super::expr::{Expr, Lowered};
use super::interner::Interner;
use super::program::Program;

/// The most cells in a table, of two bytes each.
const MAX_CELLS: usize = 16_384;
/// The most steps that may be spent on a pattern before it is left to the NFA.
const MAX_WORK: usize = 1_000_000;

/// Returns `None` for a pattern that needs the NFA.
pub(super) fn build<'a>(lowered: &Lowered, arena: &'a Bump) -> Option<Dfa<'a>> {
    let clauses = clauses(lowered)?;
    let alphabet = Alphabet::new(&lowered.sets)?;
    let mut work_left = MAX_WORK;
    let mut whole: Option<Table> = None;
    for (expr, wanted) in clauses {
        let program = Program::assemble(&expr, &[], &lowered.sets).ok()?;
        let mut table = determinize(&program.nfa(), &alphabet.samples, &mut work_left)?;
        if !wanted {
            table.negate();
        }
        whole = Some(match whole {
            Some(earlier) => earlier.intersect(&table, &mut work_left)?,
            None => table,
        });
    }
    Some(Dfa {
        ascii: arena.alloc(alphabet.ascii()),
        ranges: arena.alloc_slice_copy(&alphabet.ranges()),
        cells: arena.alloc_slice_copy(&whole?.encode()?),
    })
}

/// Plain expressions, each with whether it must match, that together mean the pattern.
///
/// Most lookaheads stand right after `^`, as in `^(?!-)(?=.*\d)\w+$`, where each is one more
/// condition on the whole text.
fn clauses(lowered: &Lowered) -> Option<Vec<(Expr, bool)>> {
    let start = Expr::Require(Condition::Start);
    let Expr::Sequence(parts) = &lowered.root else {
        return lowered.root.is_plain().then(|| vec![(lowered.root.clone(), true)]);
    };
    let is_test = |part: &&Expr| matches!(part, Expr::Require(_) | Expr::Forbid(_));
    let tests = parts.iter().take_while(is_test).count();
    let at_start = if parts[..tests].contains(&start) { tests } else { 0 };

    let mut clauses = Vec::new();
    let mut rest = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        match part {
            Expr::Require(Condition::Found(pass)) | Expr::Forbid(Condition::Found(pass)) if index < at_start => {
                let look = &lowered.looks[*pass as usize];
                if look.direction == Direction::Backward || clauses.len() == lowered.looks.len() {
                    return None;
                }
                let anchored = Expr::Sequence(vec![start.clone(), look.body.clone()]);
                clauses.push((anchored, matches!(part, Expr::Require(_))));
            }
            _ => rest.push(part.clone()),
        }
    }
    clauses.push((Expr::Sequence(rest), true));
    clauses.iter().all(|(expr, _)| expr.is_plain()).then_some(clauses)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Verdict(bool),
    Row(usize),
}

/// A row of `width` cells for each state, laid out as in [`Dfa::cells`].
struct Table {
    width: usize,
    cells: Vec<Cell>,
}

impl Table {
    fn next(&self, from: Cell, column: usize) -> Cell {
        match from {
            Cell::Row(row) => self.cells[row * self.width + column],
            Cell::Verdict(_) => from,
        }
    }

    fn negate(&mut self) {
        for cell in &mut self.cells {
            if let Cell::Verdict(verdict) = cell {
                *verdict = !*verdict;
            }
        }
    }

    fn intersect(&self, other: &Self, work_left: &mut usize) -> Option<Self> {
        let width = self.width;
        let mut pairs = Interner::new();
        pairs.intern((Cell::Row(0), Cell::Row(0)));
        let mut cells = Vec::new();
        while let Some(&(left, right)) = pairs.values.get(cells.len() / width) {
            spend(work_left, width * HASH_WORK, pairs.values.len() * width)?;
            for column in 0..width {
                cells.push(match (self.next(left, column), other.next(right, column)) {
                    (Cell::Verdict(false), _) | (_, Cell::Verdict(false)) => Cell::Verdict(false),
                    (Cell::Verdict(true), Cell::Verdict(true)) => Cell::Verdict(true),
                    pair => Cell::Row(pairs.intern(pair)),
                });
            }
        }
        Some(Self { width, cells })
    }

    fn encode(&self) -> Option<Vec<u8>> {
        let cells = self.cells.iter().map(|cell| match cell {
            Cell::Verdict(true) => Some(Dfa::ACCEPT),
            Cell::Verdict(false) => Some(Dfa::REJECT),
            Cell::Row(row) => u16::try_from(row * self.width).ok(),
        });
        let cells: Option<Vec<_>> = cells.map(|cell| cell.map(u16::to_le_bytes)).collect();
        cells.map(Vec::into_flattened)
    }
}

/// About how many steps it costs to look a state up.
const HASH_WORK: usize = 10;

/// Returns `None` once the work or the table has outgrown its budget.
fn spend(work_left: &mut usize, work: usize, cells: usize) -> Option<()> {
    *work_left = work_left.checked_sub(work)?;
    (cells <= MAX_CELLS).then_some(())
}

/// All that the rest of a match depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// The addresses of the instructions that wait for a character, in ascending order.
    waiting: Vec<u32>,
    accepts_at_end: bool,
}

/// The subset construction.
fn determinize(nfa: &Nfa<'_>, samples: &[u32], work_left: &mut usize) -> Option<Table> {
    let width = samples.len() + 1;
    let mut subsets = Subsets {
        nfa,
        threads: Threads::new(nfa.program.len() / 4),
        states: Interner::new(),
        columns: vec![None; nfa.sets.len() / 4],
        work: 0,
    };
    if let verdict @ Cell::Verdict(_) = subsets.reach(&[0], Some(Condition::Start)) {
        let cells = vec![verdict; width];
        return Some(Table { width, cells });
    }
    let mut cells = Vec::new();
    while let Some(state) = subsets.states.values.get(cells.len() / width).cloned() {
        cells.push(Cell::Verdict(state.accepts_at_end));
        let successors = subsets.successors(&state, samples);
        // Columns with the same successors are usually neighbours, or lead nowhere.
        let mut previous = (&[][..], Cell::Verdict(false));
        for addresses in &successors {
            if addresses.is_empty() {
                cells.push(Cell::Verdict(false));
                continue;
            }
            if addresses != previous.0 {
                previous = (addresses, subsets.reach(addresses, None));
            }
            cells.push(previous.1);
            let size = subsets.states.values.len() * width;
            spend(work_left, mem::take(&mut subsets.work), size)?;
        }
    }
    Some(Table { width, cells })
}

struct Subsets<'a> {
    nfa: &'a Nfa<'a>,
    threads: Threads,
    states: Interner<State>,
    /// For each set that has been met, by its offset, the indices of the samples that it holds.
    columns: Vec<Option<Vec<usize>>>,
    work: usize,
}

impl Subsets<'_> {
    /// For each sample, the addresses at which the threads of `state` go on after it.
    fn successors(&mut self, state: &State, samples: &[u32]) -> Vec<Vec<u32>> {
        let mut successors = vec![Vec::new(); samples.len()];
        for &address in &state.waiting {
            let Instruction::Consume(set) = self.nfa.instruction(address) else {
                continue;
            };
            let columns = self.columns[set as usize].get_or_insert_with(|| {
                let is_member = |&index: &usize| self.nfa.contains(set, samples[index]);
                (0..samples.len()).filter(is_member).collect()
            });
            self.work += columns.len();
            for &column in &*columns {
                successors[column].push(address + 1);
            }
        }
        successors
    }

    /// The state that `addresses` lead to, at a position where only `known` is sure to hold.
    fn reach(&mut self, addresses: &[u32], known: Option<Condition>) -> Cell {
        let mut asked_for_end = false;
        self.follow(addresses, |condition| {
            asked_for_end |= condition == Condition::End;
            Some(condition) == known
        });
        if self.threads.accepted {
            return Cell::Verdict(true);
        }
        let mut waiting: Vec<_> = self.threads.waiting.iter().map(|thread| thread.0).collect();
        waiting.sort_unstable();
        if asked_for_end {
            self.follow(addresses, |condition| condition == Condition::End || Some(condition) == known);
        }
        let accepts_at_end = self.threads.accepted;
        if waiting.is_empty() && !accepts_at_end {
            return Cell::Verdict(false);
        }
        self.work += HASH_WORK;
        Cell::Row(self.states.intern(State { waiting, accepts_at_end }))
    }

    fn follow(&mut self, addresses: &[u32], mut holds: impl FnMut(Condition) -> bool) {
        self.threads.clear();
        for &address in addresses {
            self.threads.follow(self.nfa, address, &mut holds);
        }
        self.work += self.threads.visits();
    }
}
