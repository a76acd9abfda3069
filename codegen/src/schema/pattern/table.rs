//! A DFA while it is being built.

use driftlock_core::pattern::Dfa;

use crate::schema::interner::Interner;

/// The most cells in a table, of two bytes each.
const MAX_CELLS: usize = 16_384;
/// The most steps that may be spent on a pattern before it is left to the NFA.
const MAX_WORK: usize = 1_000_000;
/// About how many steps it costs to look a state up.
pub(super) const LOOKUP_WORK: usize = 10;

/// What a DFA may cost. Its methods return `None` once that is exceeded.
pub(super) struct Budget {
    work_left: usize,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self { work_left: MAX_WORK }
    }

    pub(super) fn spend(&mut self, work: usize) -> Option<()> {
        self.work_left = self.work_left.checked_sub(work)?;
        Some(())
    }

    pub(super) fn admit(cells: usize) -> Option<()> {
        (cells <= MAX_CELLS).then_some(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    Verdict(bool),
    Row(usize),
}

/// A row of `width` cells for each state, laid out as in [`Dfa::cells`].
pub(super) struct Table {
    pub(super) width: usize,
    pub(super) cells: Vec<Cell>,
}

impl Table {
    fn next(&self, from: Cell, column: usize) -> Cell {
        match from {
            Cell::Row(row) => self.cells[row * self.width + column],
            Cell::Verdict(_) => from,
        }
    }

    pub(super) fn negate(&mut self) {
        for cell in &mut self.cells {
            if let Cell::Verdict(verdict) = cell {
                *verdict = !*verdict;
            }
        }
    }

    pub(super) fn intersect(&self, other: &Self, budget: &mut Budget) -> Option<Self> {
        let width = self.width;
        let mut pairs = Interner::new();
        pairs.intern((Cell::Row(0), Cell::Row(0)));
        let mut cells = Vec::new();
        while let Some(&(left, right)) = pairs.values.get(cells.len() / width) {
            budget.spend(width * LOOKUP_WORK)?;
            Budget::admit(pairs.values.len() * width)?;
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

    pub(super) fn encode(&self) -> Option<Vec<u8>> {
        let cells = self.cells.iter().map(|cell| match cell {
            Cell::Verdict(true) => Some(Dfa::ACCEPT),
            Cell::Verdict(false) => Some(Dfa::REJECT),
            Cell::Row(row) => u16::try_from(row * self.width).ok(),
        });
        let cells: Option<Vec<_>> = cells.map(|cell| cell.map(u16::to_le_bytes)).collect();
        cells.map(Vec::into_flattened)
    }
}
