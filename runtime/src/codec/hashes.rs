//! Finds repeated keys and items without keeping them.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hasher};

use driftlock_core::text::Cursor;
use foldhash::fast::{FixedState, RandomState};
use smallvec::SmallVec;

use super::escapes::with_content;

/// Up to about here, comparing every pair is quicker than sorting.
const FEW: usize = 24;

/// So many hashes are kept and sorted on the stack. For more, a table on the heap is quicker.
const INLINE: usize = 512;

/// A hash of each key or item of the objects and lists that are open, the innermost last.
///
/// Equal hashes prove nothing, so they only send the document to a slower, exact pass.
#[derive(Default)]
pub(super) struct Hashes(SmallVec<[u64; INLINE]>);

/// Where the hashes of one object or list start.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Hashes {
    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark(self.0.len())
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.0.push(hash_bytes(bytes));
    }

    #[inline]
    pub(super) fn forget(&mut self, Mark(start): Mark) {
        self.0.truncate(start);
    }

    /// Whether the items of the well-formed list at `cursor` are sure to differ, also with their numbers rounded to `f64`.
    pub(super) fn items_differ(&mut self, mut cursor: Cursor<'_>) -> bool {
        let mark = self.mark();
        cursor.eat(b'[');
        while let Some(hash) = hash_value(&mut cursor) {
            self.0.push(hash);
            if !cursor.eat(b',') {
                break;
            }
        }
        self.close(mark) && cursor.eat(b']')
    }

    /// Forgets the hashes from `mark` on, and says whether they all differed.
    #[inline]
    pub(super) fn close(&mut self, mark: Mark) -> bool {
        let own = self.0.get_mut(mark.0..).unwrap_or_default();
        let all_differ = own.len() < 2 || all_differ(own);
        self.forget(mark);
        all_differ
    }
}

#[inline]
fn hash_bytes(bytes: &[u8]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(bytes);
    hasher.finish()
}

#[inline]
fn mix(left: u64, right: u64) -> u64 {
    FixedState::default().hash_one((left, right))
}

/// Takes a well-formed value, and gives a hash that is the same however an equal value is spelt.
#[cfg_attr(not(debug_assertions), inline(always))]
fn hash_value(cursor: &mut Cursor<'_>) -> Option<u64> {
    match cursor.peek() {
        b'"' => match cursor.plain_bytes() {
            Some(content) => Some(hash_bytes(content)),
            None => with_content(cursor, |content| hash_bytes(content.as_bytes())).ok(),
        },
        b'[' => hash_entries(cursor, b']'),
        b'{' => hash_entries(cursor, b'}'),
        first @ (b't' | b'f' | b'n') => {
            cursor.at += if first == b'f' { "false".len() } else { "true".len() };
            Some(first.into())
        }
        // Adding zero takes the sign from -0.
        _ => Some(mix(0, (cursor.number().ok()?.nearest_f64() + 0.0).to_bits())),
    }
}

fn hash_entries(cursor: &mut Cursor<'_>, closer: u8) -> Option<u64> {
    let mut hash = u64::from(closer);
    cursor.at += 1;
    while !cursor.eat(closer) {
        let first = hash_value(cursor)?;
        // Members are summed, since their order does not matter.
        hash = if cursor.eat(b':') { hash.wrapping_add(mix(first, hash_value(cursor)?)) } else { mix(hash, first) };
        cursor.eat(b',');
    }
    Some(hash)
}

fn all_differ(hashes: &mut [u64]) -> bool {
    if hashes.len() <= FEW {
        return (1..hashes.len()).all(|index| hashes[..index].iter().all(|&earlier| earlier != hashes[index]));
    }
    if hashes.len() > INLINE {
        let mut seen = HashSet::with_capacity_and_hasher(hashes.len(), RandomState::default());
        return hashes.iter().all(|&hash| seen.insert(hash));
    }
    hashes.sort_unstable();
    hashes.windows(2).all(|pair| pair[0] != pair[1])
}
