//! A text as the symbols by which a quote is compared with its source.

use std::iter;
use std::ops::{Range, RangeInclusive};

use crate::prompt::reference;

/// The symbol at each end of a word or number. A pattern that has it cannot match a part of a longer one.
pub(super) const EDGE: u32 = u32::MAX;

/// Scripts that put no spaces between words, with their punctuation.
const UNSPACED: [RangeInclusive<char>; 10] = [
    '\u{e00}'..='\u{109f}',    // Thai, Lao, Tibetan, Myanmar
    '\u{1780}'..='\u{17ff}',   // Khmer
    '\u{2e80}'..='\u{2fdf}',   // Han radicals
    '\u{3001}'..='\u{312f}',   // CJK punctuation, kana, Bopomofo
    '\u{31a0}'..='\u{31ff}',   // More of Bopomofo and kana
    '\u{3400}'..='\u{9fff}',   // Han
    '\u{f900}'..='\u{faff}',   // Han, for compatibility
    '\u{ff01}'..='\u{ff0f}',   // Full-width punctuation
    '\u{ff1a}'..='\u{ff1f}',   // The same, after the digits
    '\u{20000}'..='\u{3ffff}', // Rare Han
];

/// Korean has spaces, but joins particles to its words, so a word may end after any syllable.
const HANGUL: RangeInclusive<char> = '\u{ac00}'..='\u{d7a3}';

/// How closely a quote has to follow its source.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// Character by character.
    Exact,
    /// Each run of white space is one space.
    Spaced,
    /// As `Spaced`, but a line break beside an unspaced script is nothing, and a prompt's escape is its character.
    Restored,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Letter,
    Digit,
    Other,
}

/// A character or an [`EDGE`], with the bytes of the text that it stands for.
pub(super) struct Symbol {
    pub(super) code: u32,
    /// That of the character, or of the one after the edge.
    pub(super) class: Class,
    pub(super) span: Range<usize>,
}

impl Reading {
    pub(super) fn symbols(self, text: &str) -> impl Iterator<Item = Symbol> {
        // One more character, which is left out itself, closes the last word.
        let characters = self.characters(text).chain([(' ', text.len()..text.len())]);
        let mut previous = Class::Other;
        characters.flat_map(move |(character, span)| {
            let joins_digits = previous == Class::Digit
                && matches!(character, '.' | ',' | '\'' | '’')
                && text[span.end..].starts_with(char::is_numeric);
            let class = if joins_digits { Class::Digit } else { Class::of(character) };
            let edge = (class != previous).then_some(Symbol { code: EDGE, class, span: span.start..span.start });
            previous = class;
            edge.into_iter().chain((!span.is_empty()).then_some(Symbol { code: character.into(), class, span }))
        })
    }

    pub(super) fn characters(self, text: &str) -> impl Iterator<Item = (char, Range<usize>)> {
        let mut end = 0;
        iter::from_fn(move || {
            loop {
                let (start, rest) = (end, &text[end..]);
                let first = rest.chars().next()?;
                let (character, length) = match self {
                    Self::Spaced | Self::Restored if first.is_whitespace() => {
                        (' ', rest.len() - rest.trim_start().len())
                    }
                    Self::Restored if first == '&' => reference(rest).unwrap_or(('&', 1)),
                    _ => (first, first.len_utf8()),
                };
                end += length;
                if !(self == Self::Restored && character == ' ' && is_wrap_without_space(text, start..end)) {
                    return Some((character, start..end));
                }
            }
        })
    }
}

impl Class {
    pub(super) fn of(character: char) -> Self {
        match character {
            'a'..='z' | 'A'..='Z' => Self::Letter,
            '0'..='9' => Self::Digit,
            _ if character.is_ascii() || is_unspaced(character) || HANGUL.contains(&character) => Self::Other,
            _ if character.is_numeric() => Self::Digit,
            // Unlike `is_alphabetic`, this takes in all combining marks.
            _ if unicode_ident::is_xid_continue(character) => Self::Letter,
            _ => Self::Other,
        }
    }
}

fn is_unspaced(character: char) -> bool {
    !character.is_ascii() && UNSPACED.iter().any(|script| script.contains(&character))
}

/// Whether a run of white space is one line break, at a place where the unwrapped text would have no space.
fn is_wrap_without_space(text: &str, run: Range<usize>) -> bool {
    (text[..run.start].ends_with(is_unspaced) || text[run.end..].starts_with(is_unspaced))
        && text[run].matches('\n').count() == 1
}
