//! `x-quotes`: strings that must occur in a source text.

mod automaton;
mod passages;
mod symbols;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use driftlock_core::rejection::BuildIssue;
use driftlock_core::table::{Node, NodeId};
use driftlock_core::text::{Position, Positions, Step, Value, pointer};

use crate::{Code, Issue, Rejection, Route};

/// The keys in the paths of all quotes may be so many times as long as the answer.
const KEY_BYTES_PER_BYTE: usize = 16;
/// They may always be this long.
const LEAST_KEY_BYTES: usize = 1 << 20;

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

/// The subschemas of a contract that have `x-quotes`.
#[derive(Clone, Copy)]
pub struct Quoting {
    /// The contract's schema.
    pub root: Node<'static>,
    /// Each such subschema, with the name of its source.
    pub sources: &'static [(NodeId, &'static str)],
}

/// A string that claims to be a quote.
pub(crate) struct QuotedString<'d> {
    pub(crate) value: Value<'d>,
    pub(crate) path: Vec<Step>,
    pub(crate) source: &'static str,
}

impl Quoting {
    /// The strings of a valid document to which a marked subschema applies, in the order of the text.
    ///
    /// Each has its own copy of its path, so a long key above many of them is refused.
    pub(crate) fn quoted_strings(self, document: Value<'_>) -> Result<Vec<QuotedString<'_>>, Rejection> {
        let (mut quoted_strings, mut key_bytes) = (Vec::new(), 0);
        let limit = document.source().len().saturating_mul(KEY_BYTES_PER_BYTE).max(LEAST_KEY_BYTES);
        self.root.walk(document, |value, nodes, path| {
            let marks = self.sources.iter().filter(|(marked, _)| value.as_str().is_some() && nodes.contains(marked));
            for &(_, source) in marks {
                key_bytes += path.iter().filter_map(Step::as_key).map(str::len).sum::<usize>();
                quoted_strings.extend((key_bytes <= limit).then(|| QuotedString {
                    value,
                    path: path.to_vec(),
                    source,
                }));
            }
            !nodes.is_empty()
        });
        if key_bytes > limit {
            let expected = format!("at most {limit} bytes of keys in the paths of all quotes");
            return Err(self.root.reject(vec![Issue::new(Code::TooLarge, expected, "more")]));
        }
        quoted_strings.sort_by_key(|quoted| (quoted.value.id(), quoted.source));
        quoted_strings.dedup_by_key(|quoted| (quoted.value.id(), quoted.source));
        Ok(quoted_strings)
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
            Self::NotFound => "other text, or a part of a word or number",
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
    strings: &[QuotedString<'_>],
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
