//! Where passages stand in a source.

use std::ops::Range;

use super::automaton::first_occurrences;
use super::symbols::{Class, EDGE, Reading};

/// With so many words, a passage has a whole one even if its first and last are cut, as by a `maxLength`.
const WORDS_AROUND_A_WHOLE_ONE: usize = 3;

/// Whether a passage has two letters or a number. Less than that is found in almost any text.
pub(super) fn is_evidence(passage: &str) -> bool {
    let characters = || Reading::Restored.characters(passage).map(|(character, _)| character);
    characters().filter(|character| character.is_alphabetic()).nth(1).is_some() || characters().any(char::is_numeric)
}

/// The bytes of `source` at which each passage first stands, under the closest reading that finds it.
pub(super) fn find_all(source: &str, passages: &[&str]) -> Vec<Option<Range<usize>>> {
    let mut spans = vec![None; passages.len()];
    for reading in [Reading::Exact, Reading::Spaced, Reading::Restored] {
        let missing: Vec<_> = passages.iter().zip(&mut spans).filter(|(_, span)| span.is_none()).collect();
        if missing.is_empty() {
            break;
        }
        let patterns: Vec<_> = missing.iter().map(|(passage, _)| pattern(passage, reading)).collect();
        let mut found = first_occurrences(&patterns, reading.symbols(source).map(|symbol| symbol.code));
        to_bytes(&mut found, source, reading);
        for ((passage, span), found) in missing.into_iter().zip(found) {
            *span = found.filter(|own| reading != Reading::Restored || keeps_references(&source[own.clone()], passage));
        }
    }
    spans
}

fn pattern(passage: &str, reading: Reading) -> Vec<u32> {
    let text = if reading == Reading::Exact { passage } else { passage.trim() };
    let (mut pattern, mut words) = (Vec::new(), 0);
    for symbol in reading.symbols(text) {
        words += usize::from(symbol.code == EDGE && symbol.class != Class::Other);
        pattern.push(symbol.code);
    }
    let may_be_cut = |end: Option<char>| words >= WORDS_AROUND_A_WHOLE_ONE && end.map(Class::of) == Some(Class::Letter);
    if may_be_cut(passage.chars().next_back()) {
        pattern.pop();
    }
    if may_be_cut(passage.chars().next()) {
        pattern.remove(0);
    }
    pattern
}

/// Turns ranges of the symbols of `source` into ranges of its bytes, in one pass.
fn to_bytes(ranges: &mut [Option<Range<usize>>], source: &str, reading: Reading) {
    let mut bounds = Vec::new();
    for Range { start, end } in ranges.iter_mut().flatten() {
        bounds.extend([(*start, false, start), (*end - 1, true, end)]);
    }
    bounds.sort_unstable_by_key(|&(index, ..)| index);
    let mut symbols = reading.symbols(source).enumerate().peekable();
    let mut passed = 0;
    for (wanted, is_end, bound) in bounds {
        while let Some((_, symbol)) = symbols.next_if(|&(index, _)| index < wanted) {
            passed = symbol.span.end;
        }
        *bound = match symbols.peek() {
            Some((_, symbol)) if !is_end => symbol.span.start,
            Some((_, symbol)) if symbol.code != EDGE => symbol.span.end,
            // A line break that counts as nothing may stand between a word and its closing edge.
            _ => passed,
        };
    }
}

/// Whether the passage has each reference that the source itself has. An escape may stand for a character, and not the reverse.
fn keeps_references(found: &str, passage: &str) -> bool {
    let passage = passage.trim();
    let mut pairs = Reading::Restored.characters(found).zip(Reading::Restored.characters(passage));
    pairs.all(|((_, own), (_, quoted))| !found[own.clone()].starts_with('&') || found[own] == passage[quoted])
}
