//! The words for text that is not a document.

use super::{BuildIssue, Code, Issue};
use crate::Limits;
use crate::text::Syntax;

impl Syntax {
    /// The issue that describes this error. It has no offset or path yet.
    #[must_use]
    pub fn issue(self, limits: &Limits) -> Issue {
        let syntax = |expected, found| Issue::new(Code::Syntax, expected, found);
        match self {
            Self::NotUtf8 => syntax("UTF-8 text", "other bytes"),
            Self::Utf16 => syntax("UTF-8 text", "UTF-16"),
            Self::Comment => syntax("strict JSON", "a comment"),
            Self::CodeFence => syntax("bare JSON", "a Markdown code fence"),
            Self::Empty => syntax("a JSON value", "no text"),
            Self::ExpectedValue => syntax("a JSON value", "other text"),
            Self::ExpectedKey => syntax("a key in double quotes", "other text"),
            Self::ExpectedColon => syntax("`:` after the key", "other text"),
            Self::ExpectedCommaOrBrace => syntax("`,` or `}`", "other text"),
            Self::ExpectedCommaOrBracket => syntax("`,` or `]`", "other text"),
            Self::TrailingComma => syntax("more after the comma", "a trailing comma"),
            Self::TrailingText => syntax("the end of the text", "more after the document"),
            Self::BadNumber => syntax("a JSON number", "a leading zero or missing digits"),
            Self::BadEscape => syntax("a JSON escape after `\\`", "other text"),
            Self::ControlCharacter => syntax("an escape such as `\\n`", "a raw control character in a string"),
            Self::CutOff => Issue::new(Code::CutOff, "the rest of the document", "the end of the text"),
            Self::NotFinite => Issue::new(Code::NotFinite, "a finite number", "NaN or an infinity"),
            Self::LoneSurrogate => Issue::new(Code::LoneSurrogate, "a whole character", "half of a surrogate pair"),
            Self::DuplicateKey => Issue::new(Code::DuplicateKey, "each key once", "this key twice"),
            Self::TooDeep => {
                Issue::new(Code::TooDeep, format!("at most {} levels of nesting", limits.max_depth()), "more")
            }
            Self::TooLarge => Issue::new(Code::TooLarge, format!("at most {} bytes", limits.max_bytes()), "more"),
        }
    }
}

/// The issue of a document that needs more stack than [`Limits::max_stack`] allows.
#[must_use]
pub fn out_of_stack() -> Issue {
    Issue::new(Code::TooDeep, "nesting that fits the stack limit", "more")
}
