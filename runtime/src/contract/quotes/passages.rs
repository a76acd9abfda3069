//! Where passages stand in a source.

use std::ops::Range;

use super::automaton::first_occurrences;
use super::symbols::{Class, EDGE, Reading};

/// With so many letters a passage may cut a word, since many languages join articles, endings or nouns to one.
const LETTERS_OF_A_STEM: usize = 4;

/// Where a passage may start and end. It never cuts a number.
#[derive(Clone, Copy, PartialEq)]
enum Ends {
    BetweenWords,
    InsideWords,
}

/// Whether a passage has two letters or a number. Less than that is found in almost any text.
pub(super) fn is_evidence(passage: &str) -> bool {
    has_letters(passage, 2) || Reading::Restored.characters(passage).any(|(character, _)| character.is_numeric())
}

fn has_letters(passage: &str, least: usize) -> bool {
    Reading::Restored.characters(passage).filter(|(character, _)| character.is_alphabetic()).nth(least - 1).is_some()
}

/// The bytes of `source` at which each passage first stands, under the closest reading that finds it.
pub(super) fn find_all(source: &str, passages: &[&str]) -> Vec<Option<Range<usize>>> {
    let mut spans = vec![None; passages.len()];
    let readings = |ends| [Reading::Exact, Reading::Spaced, Reading::Restored].map(|reading| (reading, ends));
    for (reading, ends) in [Ends::BetweenWords, Ends::InsideWords].into_iter().flat_map(readings) {
        let may_end_so = |passage| ends == Ends::BetweenWords || has_letters(passage, LETTERS_OF_A_STEM);
        let missing = passages.iter().zip(&mut spans).filter(|(passage, span)| span.is_none() && may_end_so(passage));
        let missing: Vec<_> = missing.collect();
        if missing.is_empty() {
            break;
        }
        let patterns: Vec<_> = missing.iter().map(|(passage, _)| pattern(passage, reading, ends)).collect();
        let mut found = first_occurrences(&patterns, reading.symbols(source).map(|symbol| symbol.code));
        to_bytes(&mut found, source, reading);
        for ((passage, span), found) in missing.into_iter().zip(found) {
            *span = found.filter(|own| reading != Reading::Restored || keeps_references(&source[own.clone()], passage));
        }
    }
    spans
}

fn pattern(passage: &str, reading: Reading, ends: Ends) -> Vec<u32> {
    let text = if reading == Reading::Exact { passage } else { passage.trim() };
    let mut pattern: Vec<_> = reading.symbols(text).map(|symbol| symbol.code).collect();
    let may_be_cut = |end: Option<char>| ends == Ends::InsideWords && end.map(Class::of) == Some(Class::Letter);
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
