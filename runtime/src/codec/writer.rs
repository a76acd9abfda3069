//! The encoder's state, and how it writes objects and arrays.

use std::collections::BTreeMap;

use driftlock_core::limits::StackGuard;
use driftlock_core::table::{Literal, Node};
use driftlock_core::text::{Cursor, Document, push_quoted};

use super::Codec;
use super::unrepresentable::Unrepresentable;
use crate::Limits;

/// Writes typed values as compact JSON.
///
/// Writing never stops at a broken constraint: the validator needs the whole text to list the issues.
pub struct Writer {
    pub(super) text: String,
    /// Whether the validator has to judge the text before it is handed out.
    pub(super) needs_check: bool,
    /// The first value that must not be written. A `null` stands in the place of one that JSON has no text for.
    pub(super) unrepresentable: Option<(usize, Unrepresentable)>,
    /// How many numbers have been written that an equal number need not be spelt like.
    pub(super) respellable_numbers: usize,
    /// Whether a whole float is written as `4.0`, and not as `4`.
    pub(super) keeps_points: bool,
    /// Whether the validator is going to judge a value around this one.
    is_inside_checked: bool,
    /// Where the last value ends that may be an object with an undeclared key.
    pub(super) undeclared_until: usize,
    /// How many bytes have been read again, to compare items.
    reread: usize,
    depth_left: usize,
    stack: StackGuard,
}

impl Writer {
    #[inline]
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            text: String::with_capacity(256),
            needs_check: false,
            unrepresentable: None,
            respellable_numbers: 0,
            keeps_points: false,
            is_inside_checked: false,
            undeclared_until: 0,
            reread: 0,
            depth_left: limits.max_depth(),
            stack: StackGuard::new(limits),
        }
    }

    /// Notes whether the value being written keeps a constraint.
    #[inline]
    pub(crate) fn require(&mut self, holds: bool) {
        self.needs_check |= !holds;
    }

    /// Has the validator judge the value that `write` writes.
    #[inline]
    pub(super) fn checked(&mut self, node: Node<'_>, write: impl FnOnce(&mut Self)) {
        let (start, was_inside_checked) = (self.text.len(), std::mem::replace(&mut self.is_inside_checked, true));
        write(self);
        self.is_inside_checked = was_inside_checked;
        if !was_inside_checked && !self.needs_check {
            self.require(self.accepts_since(start, node));
        }
    }

    /// Starts the variant for unknown values, whose schema is `node`.
    pub fn unknown(&mut self, node: Node<'static>) -> UnknownWriter<'_> {
        UnknownWriter { output: self, node }
    }

    /// Whether the text from `start` on is worth reading again. If not, the validator is going to judge it.
    ///
    /// Nesting multiplies such reading, so past an allowance the validator takes over, in linear time.
    pub(super) fn may_reread(&mut self, start: usize) -> bool {
        self.reread += self.text.len() - start;
        self.require(self.is_inside_checked || self.reread / 8 <= self.text.len());
        !self.is_inside_checked && !self.needs_check
    }

    fn accepts_since(&self, start: usize, node: Node<'_>) -> bool {
        let mut cursor = Cursor { text: &self.text, at: start };
        Document::parse_value(&mut cursor, self.depth_left, self.text.len() - start)
            .is_ok_and(|document| node.accepts(document.root()))
    }

    /// Writes a `oneOf` whose branches overlap only in objects that have an undeclared key.
    #[inline]
    pub(super) fn one_of(&mut self, write: impl FnOnce(&mut Self)) {
        write(self);
        self.require(self.is_inside_checked || self.undeclared_until != self.text.len());
    }

    #[cold]
    pub(super) fn refuse(&mut self, unrepresentable: Unrepresentable) {
        self.unrepresentable.get_or_insert((self.text.len(), unrepresentable));
        self.raw("null");
    }

    /// Writes text that is already JSON.
    #[inline]
    pub fn raw(&mut self, json: &str) {
        self.text.push_str(json);
    }

    /// Writes a number as it was read.
    pub(crate) fn number(&mut self, literal: &str) {
        self.respellable_numbers +=
            usize::from(literal == "-0" || literal.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')));
        self.raw(literal);
    }

    /// Writes a string.
    #[inline]
    pub fn string(&mut self, content: &str) {
        push_quoted(&mut self.text, content);
    }

    /// Writes a value of an enum.
    pub fn constant(&mut self, literal: &Literal<'_>) {
        literal.push_to(&mut self.text);
    }

    /// Writes a value.
    #[inline]
    pub fn value<T, C: Codec<T>>(&mut self, value: &T, codec: &C) {
        codec.encode(value, self);
    }

    /// Every entry is written with a comma after it, and the last one gives way to the closer.
    #[inline]
    fn entries(&mut self, [opener, closer]: [char; 2], write: impl FnOnce(&mut Self)) {
        if self.depth_left == 0 {
            return self.refuse(Unrepresentable::TooDeep);
        }
        if self.stack.is_spent() {
            return self.refuse(Unrepresentable::OutOfStack);
        }
        self.depth_left -= 1;
        self.text.push(opener);
        write(self);
        if self.text.ends_with(',') {
            self.text.pop();
        }
        self.text.push(closer);
        self.depth_left += 1;
    }

    /// Writes an object, whose members `write` adds.
    #[inline]
    pub(super) fn object(&mut self, write: impl FnOnce(&mut Self)) {
        self.entries(['{', '}'], write);
    }

    /// Writes an array, whose items `write` adds.
    #[inline]
    pub(super) fn array(&mut self, write: impl FnOnce(&mut ArrayWriter<'_>)) {
        self.entries(['[', ']'], |output| write(&mut ArrayWriter { output, has_gap: false }));
    }

    /// Writes a member. `prefix` is the key as JSON, with its colon.
    #[inline]
    pub(super) fn member<T>(&mut self, prefix: &str, value: &T, codec: &impl Codec<T>) {
        self.raw(prefix);
        codec.encode(value, self);
        self.text.push(',');
    }

    /// Writes a member whose key may need escapes.
    #[inline]
    pub(super) fn escaped_member<T>(&mut self, key: &str, value: &T, codec: &impl Codec<T>) {
        self.string(key);
        self.member(":", value, codec);
    }

    /// Writes the members of a map. `belongs` says whether `codec` is the one that the schema has for a key.
    #[inline]
    pub(super) fn members<T>(
        &mut self,
        map: &BTreeMap<String, T>,
        codec: &impl Codec<T>,
        belongs: impl Fn(&str) -> bool,
    ) {
        for (key, value) in map {
            self.require(belongs(key));
            self.escaped_member(key, value, codec);
            self.undeclared_until = self.text.len();
        }
    }
}

/// Writes the variant for unknown values. With a known label the text might be valid, and be read back as another variant.
pub struct UnknownWriter<'w> {
    output: &'w mut Writer,
    node: Node<'static>,
}

impl UnknownWriter<'_> {
    /// Writes the variant's value.
    pub fn value<T, C: Codec<T>>(self, value: &T, codec: &C) {
        let Self { output, node } = self;
        let start = output.text.len();
        codec.encode(value, output);
        if output.unrepresentable.is_none() && !output.accepts_since(start, node) {
            output.unrepresentable = Some((start, Unrepresentable::KnownLabel));
        }
    }
}

/// Writes the items of one array.
pub(super) struct ArrayWriter<'w> {
    pub(super) output: &'w mut Writer,
    /// Whether an earlier item is absent.
    pub(super) has_gap: bool,
}

impl ArrayWriter<'_> {
    /// Writes an item.
    #[inline]
    pub(super) fn item<T>(&mut self, value: &T, codec: &impl Codec<T>) {
        if self.has_gap {
            // Closing the gap would move this item to a place with another meaning.
            self.output.refuse(Unrepresentable::Gap);
        } else {
            codec.encode(value, self.output);
        }
        self.output.text.push(',');
    }

    /// Writes any number of items.
    #[inline]
    pub(super) fn items<T>(&mut self, values: &[T], codec: &impl Codec<T>) {
        for value in values {
            self.item(value, codec);
        }
    }
}
