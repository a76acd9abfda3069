//! The decoder's state, and how it walks objects and arrays.

use std::borrow::Cow;
use std::collections::BTreeMap;

use driftlock_core::limits::StackGuard;
use driftlock_core::text::{Cursor, Document, NameIndex, Syntax};
use driftlock_core::validate::Validator;

use super::Codec;
use super::escapes::with_content;
use super::hashes::{Hashes, Mark};
use super::union::Place;
use super::unrepresentable::Unrepresentable;
use crate::Limits;

/// Decoding has failed. It carries nothing, so that success pays nothing for it.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

/// The outcome of decoding a `T`.
pub type Decoded<T> = Result<T, Failed>;

impl From<Syntax> for Failed {
    #[inline]
    fn from(_: Syntax) -> Self {
        Self
    }
}

/// The offset of a value that its Rust type cannot hold, and why.
pub(super) type Reason = (usize, Unrepresentable);

/// Reads typed values from one text.
pub struct Reader<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) depth_left: usize,
    stack: StackGuard,
    has_standard_stack: bool,
    /// How many more bytes may be read a second time, to try a branch or to ask the validator.
    pub(super) rereads_left: usize,
    /// The validator has accepted everything before this offset.
    pub(super) proven_until: usize,
    /// The validator has judged the numbers before this offset by their literals, which rounding may not live up to.
    pub(super) judged_until: usize,
    /// Where such numbers have been rounded. The quick pass keeps no list, and gives up at the first.
    pub(super) rounded: Option<&'a mut Vec<usize>>,
    /// The `depth_left` before an object that is being read with its undeclared keys refused.
    pub(super) closed_depth: Option<usize>,
    pub(super) guide: Option<Guide<'a>>,
    /// Why reading has failed, if the schema may well accept the value. Whoever reads on after a failure takes it.
    pub(super) unrepresentable: Option<Reason>,
    pub(super) hashes: Hashes,
    /// How many items the list has that was read last.
    pub(super) last_length: usize,
}

/// The key of a member.
pub(super) enum Key<'a> {
    /// Its index among those of the object's type.
    Declared(usize),
    Other(Cow<'a, str>),
}

/// A document that the validator has accepted, so that no branch has to be tried blindly.
pub(super) struct Guide<'a> {
    pub(super) document: &'a Document<'a>,
    /// One for each table met so far, since each remembers its verdicts.
    pub(super) validators: Vec<Validator<'static>>,
    /// The values that no variant of their union could hold. Each variant of a union around them comes by again.
    pub(super) lost: BTreeMap<Place, Reason>,
}

impl<'a> Reader<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(text: &'a str, limits: &Limits) -> Self {
        Self {
            cursor: Cursor::new(text),
            depth_left: limits.max_depth(),
            stack: StackGuard::new(limits),
            has_standard_stack: limits.max_stack() >= Limits::STANDARD.max_stack(),
            rereads_left: text.len().saturating_add(512).saturating_mul(8),
            proven_until: 0,
            judged_until: 0,
            rounded: None,
            closed_depth: None,
            guide: None,
            unrepresentable: None,
            hashes: Hashes::default(),
            last_length: 0,
        }
    }

    /// Reads again a text that the validator has parsed and accepted.
    pub(super) fn guided(
        text: &'a str,
        document: &'a Document<'a>,
        rounded: &'a mut Vec<usize>,
        limits: &Limits,
    ) -> Self {
        let (guide, rounded) = (Some(Guide { document, validators: Vec::new(), lost: BTreeMap::new() }), Some(rounded));
        Self { guide, rounded, proven_until: usize::MAX, judged_until: usize::MAX, ..Self::new(text, limits) }
    }

    /// Says whether only white space was left.
    #[inline]
    pub(super) fn finish(&mut self) -> bool {
        self.cursor.peek() == 0 && self.cursor.is_at_end()
    }

    /// Fails at a value that the schema may well accept.
    #[cold]
    pub(super) fn refuse(&mut self, offset: usize, unrepresentable: Unrepresentable) -> Failed {
        self.unrepresentable = Some((offset, unrepresentable));
        Failed
    }

    /// Has the next failure end the pass, with no other branch tried.
    #[inline]
    pub(crate) fn give_up(&mut self) {
        self.rereads_left = 0;
    }

    /// Whether this is the quick pass, which may give up since another follows it.
    #[inline]
    pub(super) fn is_quick(&self) -> bool {
        self.rounded.is_none()
    }

    /// Whether the next value may be checked now and built later, on whatever stack there is then.
    ///
    /// A check may give up at a valid value, which only the quick pass can afford. Building takes more stack than checking.
    #[inline]
    pub(super) fn may_defer(&self) -> bool {
        self.is_quick() && self.has_standard_stack && self.depth_left <= Limits::STANDARD.max_depth()
    }

    /// Notes that a number at or after `offset` has been rounded, which could change the validator's verdict.
    pub(super) fn note_rounding(&mut self, offset: usize) -> Decoded<()> {
        match &mut self.rounded {
            _ if offset >= self.judged_until => Ok(()),
            Some(rounded) => {
                rounded.push(offset);
                Ok(())
            }
            None => {
                self.give_up();
                Err(Failed)
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn expect(&mut self, byte: u8) -> Decoded<()> {
        if self.cursor.eat(byte) { Ok(()) } else { Err(Failed) }
    }

    /// Takes `null`, and says whether it came next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn eat_null(&mut self) -> Decoded<bool> {
        Ok(self.cursor.peek() == b'n' && self.cursor.word("null").map(|()| true)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at_string(&mut self) -> Decoded<()> {
        if self.cursor.peek() == b'"' { Ok(()) } else { Err(Failed) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn string(&mut self) -> Decoded<Cow<'a, str>> {
        self.at_string()?;
        Ok(self.cursor.string()?)
    }

    /// Reads a string. One copy of this serves every field, so that fields can have their checks inline.
    pub(super) fn owned_string(&mut self) -> Decoded<String> {
        self.at_string()?;
        match self.cursor.plain_string() {
            Some(plain) => Ok(plain.to_owned()),
            None => Ok(self.cursor.escaped_string()?),
        }
    }

    pub(crate) fn number_literal(&mut self) -> Decoded<&'a str> {
        self.cursor.peek();
        Ok(self.cursor.number()?.literal())
    }

    /// Reads a string enum. `values` has one entry for each label.
    ///
    /// # Errors
    ///
    /// When the next value is not one of `labels`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn label<T: Clone>(&mut self, labels: NameIndex<'_>, values: &[T]) -> Decoded<T> {
        self.at_string()?;
        let index = match labels.eat(&mut self.cursor, usize::MAX) {
            Some(index) => index,
            None if self.cursor.plain_bytes().is_some() => return Err(Failed),
            None => with_content(&mut self.cursor, |label| labels.find(label))?.ok_or(Failed)?,
        };
        values.get(index).cloned().ok_or(Failed)
    }

    /// Calls `read` for each entry between the brackets.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn entries(
        &mut self,
        [opener, closer]: [u8; 2],
        mut read: impl FnMut(&mut Self) -> Decoded<()>,
    ) -> Decoded<()> {
        self.expect(opener)?;
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Failed)?;
        if self.stack.is_spent() {
            self.give_up();
            return Err(self.refuse(self.cursor.at - 1, Unrepresentable::OutOfStack));
        }
        if !self.cursor.eat(closer) {
            loop {
                read(self)?;
                if !self.cursor.eat(b',') {
                    break;
                }
            }
            self.expect(closer)?;
        }
        self.depth_left += 1;
        Ok(())
    }

    /// Reads an array, calling `item` with each index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn array(&mut self, mut item: impl FnMut(&mut Self, usize) -> Decoded<()>) -> Decoded<()> {
        let mut count = 0;
        self.entries(*b"[]", |input| {
            count += 1;
            item(input, count - 1)
        })
    }

    /// Reads a key and its colon. The key at `expected` is tried before any look-up, until that fails once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn key(&mut self, keys: NameIndex<'_>, expected: &mut usize) -> Decoded<Key<'a>> {
        self.at_string()?;
        let index = match keys.eat(&mut self.cursor, *expected) {
            Some(index) => index,
            None => match self.cursor.plain_string() {
                Some(key) => return self.after_other_key().map(|()| Key::Other(Cow::Borrowed(key))),
                None => match escaped_key(&mut self.cursor, keys)? {
                    Key::Declared(index) => index,
                    other @ Key::Other(_) => return self.after_other_key().map(|()| other),
                },
            },
        };
        *expected = if *expected == index { index + 1 } else { keys.count() };
        self.expect(b':').map(|()| Key::Declared(index))
    }

    /// Reads the colon after a key that the object's type does not declare, unless such keys are being refused.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn after_other_key(&mut self) -> Decoded<()> {
        if self.closed_depth == Some(self.depth_left + 1) { Err(Failed) } else { self.expect(b':') }
    }

    /// Ends an object whose keys have been hashed from `mark` on. No branch of a union takes a repeated key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn require_distinct_keys(&mut self, mark: Mark) -> Decoded<()> {
        if self.hashes.close(mark) {
            return Ok(());
        }
        self.give_up();
        Err(Failed)
    }

    /// Reads a value.
    ///
    /// # Errors
    ///
    /// When the value is wrong.
    #[inline]
    pub fn value<T, C: Codec<T>>(&mut self, codec: &C) -> Decoded<T> {
        codec.decode(self)
    }
}

#[cold]
fn escaped_key(cursor: &mut Cursor<'_>, keys: NameIndex<'_>) -> Decoded<Key<'static>> {
    with_content(cursor, |key| keys.find(key).map_or_else(|| Key::Other(key.to_owned().into()), Key::Declared))
}
