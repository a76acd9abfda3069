//! A value in a reply that might be the answer, and what its place in the text says of it.

use std::borrow::Cow;
use std::ops::Range;

use crate::reply::flaw::Flaw;
use crate::reply::input::{is_space, narrowed};
use crate::reply::mend::{Ending, Mender};

/// What comes before a value on its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// At most a fence or a tag.
    Nothing,
    /// Another value.
    Value,
    /// Words that end in a colon.
    Colon,
    Words,
}

pub(super) struct Candidate {
    /// Where it stands in the reply. That of a broken value goes on past the flaw.
    pub(super) span: Range<usize>,
    pub(super) lead: Lead,
    pub(super) ending: Ending,
    pub(super) mender: Mender,
}

impl Candidate {
    pub(super) fn is_broken(&self) -> bool {
        matches!(self.ending, Ending::Broken(_))
    }

    /// Whether it broke before it looked like JSON, so that the answer may start inside it.
    pub(super) fn is_false_start(&self) -> bool {
        self.is_broken() && !self.mender.evidence.has_structure
    }

    /// Whether the reply ends in it.
    pub(super) fn is_cut_off(&self, text: &str) -> bool {
        self.ending == Ending::Broken(Flaw::CUT_OFF) && !text[self.mender.at..].contains(char::is_alphanumeric)
    }

    fn opener(&self, text: &str) -> char {
        text[self.span.start..].chars().next().map_or(' ', narrowed)
    }

    /// Whether it is an array or object that no sentence would hold by chance, unlike `[1]` or `{}`.
    pub(super) fn is_plainly_data(&self, text: &str) -> bool {
        let evidence = self.mender.evidence;
        matches!(self.opener(text), '{' | '[')
            && (evidence.has_structure || evidence.has_quotes)
            && !self.is_a_subscript(text)
    }

    /// Whether it is the `["key"]` of `data["key"]`.
    fn is_a_subscript(&self, text: &str) -> bool {
        self.lead == Lead::Words
            && text[..self.span.start].ends_with(|last: char| last.is_ascii_alphanumeric())
            && text[self.span.clone()].strip_prefix('[').is_some_and(|inside| !inside.contains([',', '，', '{']))
    }

    /// Whether it is all that a line has after a colon, as in `Correction: 42`.
    pub(super) fn is_labelled(&self, text: &str) -> bool {
        self.lead == Lead::Colon
            && !text[self.span.end..].lines().next().unwrap_or_default().contains(char::is_alphanumeric)
    }

    /// Whether it could be the answer, rival the answer, or explain why there is none.
    pub(super) fn is_worth_keeping(&self, text: &str) -> bool {
        let (is_led, scalars) = (self.lead != Lead::Words, self.mender.evidence.scalars);
        if self.is_false_start() {
            let is_telling = scalars > 0
                || self.opener(text) == '{'
                || matches!(self.ending, Ending::Broken(Flaw::CUT_OFF | Flaw::Ellipsis));
            self.is_plainly_data(text) || (is_led && is_telling)
        } else {
            self.is_plainly_data(text) || is_led || scalars > 1
        }
    }

    /// Whether it is put forward as data, and is not just part of a sentence.
    pub(super) fn is_offered(&self, text: &str) -> bool {
        if self.is_plainly_data(text) {
            return true;
        }
        let after = &text[self.span.end..];
        let is_decoration = |character| matches!(character, '`' | '*') || (character != '\n' && is_space(character));
        let line_rest = after.trim_start_matches(is_decoration);
        let ends_line = line_rest.is_empty()
            || ["\n", ",\n", ",\r", "~~~", "</", "<|", "//"].iter().any(|end| line_rest.starts_with(end));
        let ends_reply =
            || after.chars().all(|character| is_decoration(character) || matches!(character, '\n' | '.' | '。'));
        match self.lead {
            // It is a check box, unless it has the reply or a block to itself.
            _ if &text[self.span.clone()] == "[ ]" => {
                let next = after.trim_ascii_start();
                self.lead == Lead::Nothing
                    && (text.trim() == "[ ]" || ["```", "~~~", "</"].iter().any(|end| next.starts_with(end)))
            }
            Lead::Nothing | Lead::Value => ends_line,
            // One number in brackets is how sources are cited.
            Lead::Colon => match self.mender.evidence.scalars {
                0 => self.follows_a_label(text) && ends_reply(),
                1 => false,
                _ => ends_reply(),
            },
            Lead::Words => false,
        }
    }

    /// Whether its faults say more than that the reply has no JSON.
    pub(super) fn is_an_attempt(&self, text: &str) -> bool {
        let has_quotes = self.mender.evidence.has_quotes;
        if self.is_false_start() {
            // In `the "{" sign`, the quote after the bracket opens nothing.
            self.lead != Lead::Words || (has_quotes && text[..self.span.start].ends_with(is_space))
        } else if self.is_broken() {
            self.lead != Lead::Words || has_quotes
        } else {
            self.is_offered(text)
        }
    }

    /// Whether its line starts with a few words such as `Items:`, and not with a sentence.
    fn follows_a_label(&self, text: &str) -> bool {
        let label = text[..self.span.start].rsplit(['\n', '>']).next().unwrap_or_default();
        label.len() <= 40 && label.split_whitespace().count() <= 5 && !label.contains([',', '.', ';', '，', '。'])
    }

    /// Its JSON. Of a broken value, that is the part before the flaw, closed.
    pub(super) fn json<'a>(&'a self, text: &'a str) -> Cow<'a, str> {
        if self.is_broken() { self.mender.salvage(text).into() } else { self.mender.json(text).into() }
    }
}
