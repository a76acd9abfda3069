//! Codecs for null, booleans and strings.

use std::borrow::Cow;

use driftlock_core::format::Format;
use driftlock_core::pattern::Pattern;
use driftlock_core::table::{has_at_least, has_at_most};
use driftlock_core::text::Cursor;

use super::escapes::{content_length, with_content};
use super::{Codec, Decoded, Failed, Reader, Writer};

/// A value that is always `null`.
#[derive(Clone, Copy)]
pub struct Null;

impl Codec<()> for Null {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<()> {
        input.cursor.peek();
        Ok(input.cursor.word("null")?)
    }

    #[inline]
    fn encode(&self, (): &(), output: &mut Writer) {
        output.raw("null");
    }
}

/// `true` or `false`.
#[derive(Clone, Copy)]
pub struct Boolean;

impl Codec<bool> for Boolean {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<bool> {
        // Which of the two comes is unpredictable, so neither gets a branch of its own.
        let value = input.cursor.peek() == b't';
        let skipped = usize::from(!value);
        let rest = input.cursor.rest();
        let ending = rest.get(skipped..).and_then(<[u8]>::first_chunk).ok_or(Failed)?;
        let (first, expected) = std::hint::select_unpredictable(value, (b't', *b"true"), (b'f', *b"alse"));
        if rest[0] != first || *ending != expected {
            return Err(Failed);
        }
        input.cursor.at += skipped + ending.len();
        Ok(value)
    }

    #[inline]
    fn encode(&self, value: &bool, output: &mut Writer) {
        output.raw(if *value { "true" } else { "false" });
    }
}

/// Only this one of the two booleans.
#[derive(Clone, Copy)]
pub struct Exactly(pub bool);

impl Codec<bool> for Exactly {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<bool> {
        Boolean.decode(input).ok().filter(|&value| value == self.0).ok_or(Failed)
    }

    #[inline]
    fn encode(&self, value: &bool, output: &mut Writer) {
        output.require(*value == self.0);
        Boolean.encode(value, output);
    }
}

/// A string, with its constraints.
#[derive(Clone, Copy)]
pub struct Text {
    min_length: u32,
    max_length: u32,
    pattern: Option<&'static Pattern<'static>>,
    format: Option<Format>,
}

/// Any string.
#[inline]
#[must_use]
pub const fn text() -> Text {
    Text { min_length: 0, max_length: u32::MAX, pattern: None, format: None }
}

impl Text {
    /// Adds `minLength`.
    #[inline]
    #[must_use]
    pub const fn min_length(self, min_length: u32) -> Self {
        Self { min_length, ..self }
    }

    /// Adds `maxLength`.
    #[inline]
    #[must_use]
    pub const fn max_length(self, max_length: u32) -> Self {
        Self { max_length, ..self }
    }

    /// Adds `pattern`.
    #[inline]
    #[must_use]
    pub const fn pattern(self, pattern: &'static Pattern<'static>) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    /// Adds `format`.
    #[inline]
    #[must_use]
    pub const fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admits(&self, text: &str) -> bool {
        has_at_least(text, self.min_length)
            && has_at_most(text, self.max_length)
            && self.pattern.is_none_or(|pattern| pattern.is_match(text))
            && self.format.is_none_or(|format| format.accepts(text))
    }

    /// Whether every text of so many bytes is admitted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn admits_any_of(&self, bytes: usize) -> bool {
        self.pattern.is_none()
            && self.format.is_none()
            && bytes.div_ceil(4) >= self.min_length as usize
            && (self.max_length == u32::MAX || bytes <= self.max_length as usize)
    }

    /// Takes a string with escapes, and judges it.
    #[inline(never)]
    fn admits_escaped(&self, cursor: &mut Cursor<'_>) -> Decoded<bool> {
        let mut again = *cursor;
        Ok(self.admits_any_of(content_length(cursor)?) || with_content(&mut again, |text| self.admits(text))?)
    }

    /// Reads a string, and copies it only if it has escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn content<'a>(&self, input: &mut Reader<'a>) -> Decoded<Cow<'a, str>> {
        let text = input.string()?;
        if self.admits(&text) { Ok(text) } else { Err(Failed) }
    }
}

impl Codec<String> for Text {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<String> {
        let text = input.owned_string()?;
        if self.admits(&text) { Ok(text) } else { Err(Failed) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        input.at_string()?;
        let start = input.cursor.at + 1;
        let is_admitted = match input.cursor.plain_bytes().map(<[u8]>::len) {
            Some(length) => {
                self.admits_any_of(length)
                    || input.cursor.text.get(start..start + length).is_some_and(|text| self.admits(text))
            }
            None => self.admits_escaped(&mut input.cursor)?,
        };
        if is_admitted { Ok(()) } else { Err(Failed) }
    }

    #[inline]
    fn encode(&self, value: &String, output: &mut Writer) {
        output.require(self.admits(value));
        output.string(value);
    }
}
