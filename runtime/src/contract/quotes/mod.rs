//! `x-quotes`: strings that must occur in a source text.

mod automaton;
mod passages;
mod symbols;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use driftlock_core::rejection::BuildIssue;
use driftlock_core::text::{Position, Positions, pointer};

use super::string_marks::MarkedString;
use crate::{Code, Issue, Route};

/// Where a string marked `x-quotes` stands in its source.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// Where the string is in the answer, as a JSON Pointer.
    pub path: String,
    /// The name of the source.
    pub source: &'static str,
    /// The bytes of the source at which it first occurs. They may differ from the string in white space.
    pub span: Range<usize>,
    /// The line and column at which they start.
    pub position: Position,
}

/// It leaves out the path, which may hold the keys of a map that is marked `x-sensitive`.
impl fmt::Debug for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source, span, position, .. } = self;
        f.debug_struct("Quote")
            .field("source", source)
            .field("span", span)
            .field("position", position)
            .finish_non_exhaustive()
    }
}

/// Why a string is no quote.
#[derive(Clone, Copy)]
pub(crate) enum Misquote {
    NoSource,
    TooShort,
    NotFound,
}

impl Misquote {
    pub(crate) fn issue(self, source: &str) -> Issue {
        let found = match self {
            Self::NoSource => "no source of that name to look in",
            Self::TooShort => "less than two letters or a number",
            Self::NotFound => "other text, a part of a number, or a scrap of a word",
        };
        Issue::new(Code::Misquote, format!("a passage of `{source}`, word for word"), found)
    }

    pub(crate) fn route(self) -> Route {
        match self {
            Self::NoSource => Route::Review,
            Self::TooShort | Self::NotFound => Route::Retry,
        }
    }
}

/// Where each string stands in its source. A source is read a few times at most, however many strings quote it.
pub(crate) fn locate<'t>(
    strings: &[MarkedString<'_>],
    text_of: impl Fn(&str) -> Option<&'t str>,
) -> Vec<Result<Quote, Misquote>> {
    let passage = |index: usize| strings[index].value.as_str().unwrap_or_default();
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    for (index, string) in strings.iter().enumerate() {
        by_source.entry(string.source).or_default().push(index);
    }
    let mut quotes = vec![Err(Misquote::NoSource); strings.len()];
    for (source, mut indices) in by_source {
        let Some(text) = text_of(source) else { continue };
        indices.retain(|&index| {
            let is_evidence = passages::is_evidence(passage(index));
            quotes[index] = Err(if is_evidence { Misquote::NotFound } else { Misquote::TooShort });
            is_evidence
        });
        let spans = passages::find_all(text, &indices.iter().copied().map(passage).collect::<Vec<_>>());
        let mut found: Vec<_> =
            indices.into_iter().zip(spans).filter_map(|(index, span)| Some((index, span?))).collect();
        found.sort_unstable_by_key(|(_, span)| span.start);
        let mut positions = Positions::new(text);
        for (index, span) in found {
            let position = positions.advance_to(span.start);
            quotes[index] = Ok(Quote { path: pointer(&strings[index].path), source, span, position });
        }
    }
    quotes
}
