//! Codecs for lists with `uniqueItems`.

use std::collections::HashSet;
use std::hash::Hash;

use driftlock_core::table::Node;

use super::{Codec, Decoded, Failed, List, Reader, Writer};
use crate::Limits;

/// Up to about here, comparing every pair of items is quicker than hashing.
const FEW: usize = 12;

/// A list whose items all differ. They must be equal in Rust exactly when they are in JSON.
#[derive(Clone, Copy)]
pub struct Unique<C>(pub C);

impl<T: Eq + Hash, C: Codec<T>> Codec<Vec<T>> for Unique<List<C>> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Vec<T>> {
        self.0.decode(input).ok().filter(|items| all_differ(items)).ok_or(Failed)
    }

    /// Items that JSON can spell in only one way are told apart by their text. Any other list is built.
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        let (start, depth_left, mark) = (input.cursor.at, input.depth_left, input.hashes.mark());
        let mut needs_values = false;
        let outcome = self.0.each(input, |codec, input| {
            needs_values = matches!(input.cursor.peek(), b'{' | b'[');
            if !needs_values {
                let start = input.cursor.at;
                codec.check(input)?;
                let item = input.cursor.since(start).as_bytes();
                needs_values = !has_one_spelling(item);
                input.hashes.push(item);
            }
            if needs_values { Err(Failed) } else { Ok(()) }
        });
        if input.hashes.close(mark) && !needs_values {
            return outcome;
        }
        (input.cursor.at, input.depth_left) = (start, depth_left);
        self.decode(input).map(drop)
    }

    #[inline]
    fn encode(&self, value: &Vec<T>, output: &mut Writer) {
        output.require(all_differ(value));
        self.0.encode(value, output);
    }
}

/// A list whose items all differ, and hold floats.
///
/// Two numbers may round to one float, so where two items seem equal the validator decides.
#[derive(Clone, Copy)]
pub struct Distinct<C>(pub Node<'static>, pub C);

impl<T: PartialEq, C: Codec<T>> Codec<Vec<T>> for Distinct<List<C>> {
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Vec<T>> {
        let (start, is_proven) = (input.cursor.at, input.is_proven());
        let items = self.1.decode(input)?;
        let are_distinct = is_proven
            || if items.len() <= FEW {
                pairs_differ(&items)
            } else {
                self.write_distinct(&items, &mut Writer::new(&Limits::STANDARD))
            };
        if !are_distinct {
            input.prove_since(start, self.0)?;
            // The items differ in the text, and may not once they are rounded.
            input.note_rounding(start)?;
        }
        Ok(items)
    }

    fn encode(&self, value: &Vec<T>, output: &mut Writer) {
        let are_distinct = if value.len() <= FEW {
            self.1.encode(value, output);
            pairs_differ(value)
        } else {
            self.write_distinct(value, output)
        };
        output.require(are_distinct);
    }
}

impl<C> Distinct<List<C>> {
    /// Writes the list, and says whether its text shows that the items all differ.
    fn write_distinct<T>(&self, items: &[T], output: &mut Writer) -> bool
    where
        C: Codec<T>,
    {
        let (mut spans, respellable) = (Vec::with_capacity(items.len()), output.respellable_numbers);
        output.require(self.1.admits_length(items.len()));
        output.array(|array| spans.extend(items.iter().map(|item| array.spanned_item(item, &self.1.item))));
        let texts: Vec<_> = spans.into_iter().map(|span| output.text.as_bytes().get(span)).collect();
        output.respellable_numbers == respellable && output.unrepresentable.is_none() && all_differ(&texts)
    }
}

/// Whether a scalar is spelt in its plainest way, so that an equal one that is too has the same text.
fn has_one_spelling(scalar: &[u8]) -> bool {
    match scalar {
        [b'"', content @ ..] => memchr::memchr(b'\\', content).is_none(),
        [b'-', b'1'..=b'9', digits @ ..] | [b'0'..=b'9', digits @ ..] => digits.iter().all(u8::is_ascii_digit),
        _ => matches!(scalar, b"true" | b"false" | b"null"),
    }
}

fn pairs_differ<T: PartialEq>(items: &[T]) -> bool {
    (1..items.len()).all(|index| !items[..index].contains(&items[index]))
}

fn all_differ<T: Eq + Hash>(items: &[T]) -> bool {
    if items.len() <= FEW {
        return pairs_differ(items);
    }
    let mut seen = HashSet::with_capacity_and_hasher(items.len(), foldhash::fast::RandomState::default());
    items.iter().all(|item| seen.insert(item))
}
