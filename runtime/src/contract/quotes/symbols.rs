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
    /// Any space may part thousands, so a number is found whichever kind of space each side has in it.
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
    pub(super) span: Range<usize>,
}

impl Reading {
    pub(super) fn symbols(self, text: &str) -> impl Iterator<Item = Symbol> {
        // One more character, which is left out itself, closes the last word.
        let characters = self.characters(text).chain([(' ', text.len()..text.len())]);
        let mut previous = Class::Other;
        // How many digits the number has since its start or its last space, unless it has had another separator.
        let mut group = Some(0_usize);
        characters.flat_map(move |(character, span)| {
            let (own, rest) = (Class::of(character), &text[span.end..]);
            let is_separator = previous == Class::Digit
                && matches!(character, '.' | ',' | '\'' | '’')
                && rest.starts_with(char::is_numeric);
            let parts_thousands = matches!(group, Some(1..=3)) && self.parts_thousands(&text[span.clone()], rest);
            group = match own {
                Class::Digit => group.map(|digits| digits + 1),
                _ => (!is_separator).then_some(0),
            };
            let class = if is_separator || parts_thousands { Class::Digit } else { own };
            let edge = (class != previous).then_some(Symbol { code: EDGE, span: span.start..span.start });
            previous = class;
            edge.into_iter().chain((!span.is_empty()).then_some(Symbol { code: character.into(), span }))
        })
    }

    /// Whether what is `written` after a group of digits is a space inside their number, as in `1 000`.
    fn parts_thousands(self, written: &str, rest: &str) -> bool {
        let may_join = match written {
            "\u{a0}" | "\u{2007}" | "\u{2009}" | "\u{202f}" => true,
            " " if rest.starts_with('0') => true,
            // Any other may as well part two columns, as in `2 150.00`.
            _ => self == Self::Restored && written.starts_with(char::is_whitespace),
        };
        may_join && rest.bytes().take(4).take_while(u8::is_ascii_digit).count() == 3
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
