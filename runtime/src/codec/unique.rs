//! The codec for lists with `uniqueItems`.
//!
//! Rust's equality is not JSON's, and a reader may build nothing to compare. So the items are told apart by hashes of
//! their text, and the validator decides where two of those are equal.

use driftlock_core::table::Node;
use driftlock_core::text::{Cursor, Document};

use super::hashes::Hashes;
use super::rounding::is_rounded_fraction;
use super::{Codec, Decoded, Failed, Reader, Writer};

/// A list whose items all differ, with its schema.
#[derive(Clone, Copy)]
pub struct Unique<C>(pub Node<'static>, pub C);

impl<C> Unique<C> {
    /// Has `read` read the list with the inner codec.
    #[inline]
    pub(crate) fn read<'a, T>(
        &self,
        input: &mut Reader<'a>,
        read: impl FnOnce(&C, &mut Reader<'a>) -> Decoded<T>,
    ) -> Decoded<T> {
        let (start, is_proven) = (input.cursor.at, input.is_proven());
        let list = read(&self.1, input)?;
        if !is_proven && input.last_length > 1 {
            input.require_distinct_items(start, self.0)?;
        }
        Ok(list)
    }
}

impl<T, C: Codec<Vec<T>>> Codec<Vec<T>> for Unique<C> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Vec<T>> {
        self.read(input, C::decode)
    }

    #[inline]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        self.read(input, C::check)
    }

    #[inline]
    fn encode(&self, value: &Vec<T>, output: &mut Writer) {
        let start = output.text.len();
        self.1.encode(value, output);
        if value.len() > 1 && output.may_reread(start) {
            output.require(Hashes::default().items_differ(Cursor { text: &output.text, at: start }));
        }
    }
}

impl Reader<'_> {
    /// Judges the list that has been read from `start` on.
    fn require_distinct_items(&mut self, start: usize, node: Node<'static>) -> Decoded<()> {
        let mut list = Cursor { at: start, ..self.cursor };
        if let Some(guide) = &mut self.guide {
            list.peek();
            return if guide.accepts(node, list.at) { Ok(()) } else { Err(Failed) };
        }
        if self.is_quick() {
            self.charge(self.cursor.at - start)?;
        }
        if self.hashes.items_differ(list) {
            return Ok(());
        }
        let list = Document::parse_value(&mut list, self.depth_left, self.cursor.at - start).map_err(|_| Failed)?;
        if !node.accepts(list.root()) {
            return Err(Failed);
        }
        // The items differ in the text, and may not once their fractions are rounded. The guided pass finds that out.
        if self.is_quick() && list.values().any(is_rounded_fraction) {
            self.give_up();
            return Err(Failed);
        }
        Ok(())
    }
}
