//! The Aho-Corasick search: where each of many patterns first occurs, in one pass over a text.
//!
//! To search once for each quote would take the length of the source times the number of quotes.

use std::ops::Range;

use foldhash::HashMap;

const ROOT: usize = 0;

/// A trie of the patterns. Each state stands for a prefix of one of them.
#[derive(Default)]
struct Automaton {
    next: HashMap<(usize, u32), usize>,
    /// For each state, that of its longest proper suffix. It always has a lower number.
    fallback: Vec<usize>,
}

/// The indices of `text` at which each pattern first occurs.
pub(super) fn first_occurrences(patterns: &[Vec<u32>], text: impl Iterator<Item = u32>) -> Vec<Option<Range<usize>>> {
    let (automaton, last_states) = Automaton::of(patterns);
    let mut first_ends = vec![usize::MAX; automaton.fallback.len()];
    let mut state = ROOT;
    for (index, symbol) in text.enumerate() {
        state = automaton.step(state, symbol);
        first_ends[state] = first_ends[state].min(index + 1);
    }
    // Wherever a prefix ends, so do its suffixes.
    for (state, &suffix) in automaton.fallback.iter().enumerate().rev() {
        first_ends[suffix] = first_ends[suffix].min(first_ends[state]);
    }
    let occurrence = |(pattern, state): (&Vec<u32>, usize)| {
        let end = first_ends[state];
        (state != ROOT && end != usize::MAX).then(|| end - pattern.len()..end)
    };
    patterns.iter().zip(last_states).map(occurrence).collect()
}

impl Automaton {
    /// Also gives the state of each whole pattern. The trie grows level by level, so a state's suffixes precede it.
    fn of(patterns: &[Vec<u32>]) -> (Self, Vec<usize>) {
        let mut automaton = Self { fallback: vec![ROOT], ..Self::default() };
        let mut states = vec![ROOT; patterns.len()];
        let mut unfinished: Vec<_> = patterns.iter().zip(&mut states).map(|(own, state)| (own.iter(), state)).collect();
        while !unfinished.is_empty() {
            unfinished.retain_mut(|(rest, state)| {
                rest.next().map(|&symbol| **state = automaton.extend(**state, symbol)).is_some()
            });
        }
        (automaton, states)
    }

    fn extend(&mut self, state: usize, symbol: u32) -> usize {
        if let Some(&known) = self.next.get(&(state, symbol)) {
            return known;
        }
        let added = self.fallback.len();
        self.fallback.push(if state == ROOT { ROOT } else { self.step(self.fallback[state], symbol) });
        self.next.insert((state, symbol), added);
        added
    }

    fn step(&self, mut state: usize, symbol: u32) -> usize {
        loop {
            match self.next.get(&(state, symbol)) {
                Some(&next) => return next,
                None if state == ROOT => return ROOT,
                None => state = self.fallback[state],
            }
        }
    }
}
