//! Reading and writing JSON strings.

use std::borrow::Cow;

use super::scan::plain_run_end;
use super::{Cursor, Syntax};

impl<'a> Cursor<'a> {
    /// Takes the string that comes next, and gives its content. That is borrowed unless it has escapes.
    ///
    /// # Errors
    ///
    /// When the string is malformed or cut off.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self) -> Result<Cow<'a, str>, Syntax> {
        match self.plain_string() {
            Some(plain) => Ok(Cow::Borrowed(plain)),
            None => self.escaped_string().map(Cow::Owned),
        }
    }

    /// Takes the string whose opening quote has been peeked, if it has no escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain_string(&mut self) -> Option<&'a str> {
        let start = self.at + 1;
        let length = self.plain_bytes()?.len();
        self.text.get(start..start + length)
    }

    /// [`plain_string`](Self::plain_string) as bytes, which spares the check for character boundaries.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain_bytes(&mut self) -> Option<&'a [u8]> {
        let start = self.at + 1;
        let end = plain_run_end(self.bytes(), start);
        if self.bytes().get(end) != Some(&b'"') {
            return None;
        }
        self.at = end + 1;
        self.bytes().get(start..end)
    }

    /// Moves past the string whose opening quote has been peeked, without checking its escapes.
    #[inline]
    pub(super) fn skip_string(&mut self) -> Result<(), Syntax> {
        let mut at = self.at + 1;
        loop {
            at = plain_run_end(self.bytes(), at);
            if *self.bytes().get(at).ok_or(Syntax::CutOff)? == b'"' {
                self.at = at + 1;
                return Ok(());
            }
            at += 2;
        }
    }
}

/// Appends `content` as a JSON string, with its quotes.
#[inline]
pub fn push_quoted(out: &mut String, content: &str) {
    out.reserve(content.len() + 2);
    out.push('"');
    let mut at = 0;
    loop {
        let end = plain_run_end(content.as_bytes(), at);
        out.push_str(&content[at..end]);
        let Some(&special) = content.as_bytes().get(end) else { break };
        push_escape(out, special);
        at = end + 1;
    }
    out.push('"');
}

/// Appends the JSON escape of a byte that [needs one](super::needs_escape).
pub fn push_escape(out: &mut String, byte: u8) {
    match byte {
        b'"' => out.push_str("\\\""),
        b'\\' => out.push_str("\\\\"),
        b'\n' => out.push_str("\\n"),
        b'\r' => out.push_str("\\r"),
        b'\t' => out.push_str("\\t"),
        _ => {
            out.push_str("\\u00");
            out.extend([byte >> 4, byte & 0xf].into_iter().filter_map(|digit| char::from_digit(digit.into(), 16)));
        }
    }
}
