//! The keys of an object or the labels of an enum, arranged at compile time for quick look-up.

use crate::text::{Cursor, needs_escape};

/// How many leading bytes of a name are compared as one integer.
const HEAD: usize = size_of::<u128>();

/// `MASKS[n]` keeps the first `n` bytes of a head.
const MASKS: [u128; HEAD + 1] = {
    let mut masks = [u128::MAX; HEAD + 1];
    let mut length = 0;
    while length < HEAD {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// Slots for each name. A sparse table seldom needs a second probe.
const SPREAD: usize = 4;
const EMPTY: u32 = u32::MAX;

/// A fixed list of distinct strings.
pub struct Names<const N: usize> {
    names: [Name; N],
    /// An open-addressed hash table of indices into `names`.
    slots: [[u32; SPREAD]; N],
}

#[derive(Clone, Copy)]
struct Name {
    head: u128,
    text: &'static str,
    /// Whether JSON can hold it without escapes, so that equal bytes mean an equal string.
    is_plain: bool,
}

impl Name {
    #[inline]
    fn is(&self, head: u128, bytes: &[u8]) -> bool {
        let own = self.text.as_bytes();
        self.head == head && own.len() == bytes.len() && (own.len() <= HEAD || tails_are_equal(own, bytes))
    }
}

/// Compares two names of one length whose heads are equal.
#[inline]
fn tails_are_equal(left: &[u8], right: &[u8]) -> bool {
    if left.len() <= 2 * HEAD { left.last_chunk::<HEAD>() == right.last_chunk() } else { left == right }
}

/// The first `length` bytes of `bytes`, up to [`HEAD`] of them.
#[inline]
const fn head(bytes: &[u8], length: usize) -> u128 {
    let length = if length < HEAD { length } else { HEAD };
    if let Some(block) = bytes.first_chunk() {
        return u128::from_le_bytes(*block) & MASKS[length];
    }
    let mut block = [0; HEAD];
    block.split_at_mut(length).0.copy_from_slice(bytes.split_at(length).0);
    u128::from_le_bytes(block)
}

#[inline]
#[expect(clippy::cast_possible_truncation, reason = "hashing folds the halves together")]
const fn first_slot(head: u128, bytes: &[u8], slots: usize) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut mixed = head as u64 ^ ((head >> 64) as u64).rotate_left(23);
    if bytes.len() > HEAD
        && let Some(tail) = bytes.last_chunk()
    {
        mixed ^= u64::from_le_bytes(*tail).wrapping_mul(ODD).rotate_left(31);
    }
    (((mixed.wrapping_mul(ODD) >> 32) * slots as u64) >> 32) as usize
}

impl<const N: usize> Names<N> {
    /// Arranges the names.
    #[must_use]
    pub const fn new(texts: [&'static str; N]) -> Self {
        let mut names = [Name { head: 0, text: "", is_plain: true }; N];
        let mut slots = [[EMPTY; SPREAD]; N];
        let mut index = 0_u32;
        while (index as usize) < N {
            let text = texts[index as usize];
            let name = Name { head: head(text.as_bytes(), text.len()), text, is_plain: is_plain(text.as_bytes()) };
            let mut slot = first_slot(name.head, text.as_bytes(), N * SPREAD);
            while slots[slot / SPREAD][slot % SPREAD] != EMPTY {
                slot = (slot + 1) % (N * SPREAD);
            }
            slots[slot / SPREAD][slot % SPREAD] = index;
            names[index as usize] = name;
            index += 1;
        }
        Self { names, slots }
    }

    /// The name at an index below `N`.
    #[must_use]
    pub const fn name(&self, index: usize) -> &'static str {
        self.names[index].text
    }

    /// Whether `text` is one of the names.
    #[must_use]
    pub fn contains(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    pub(super) fn find(&self, text: &str) -> Option<usize> {
        self.find_prefix(text.as_bytes(), text.len())
    }

    /// Looks up the first `length` bytes of `bytes`. Those after them only make the load quicker.
    #[inline]
    pub(super) fn find_prefix(&self, bytes: &[u8], length: usize) -> Option<usize> {
        let name = bytes.get(..length)?;
        let head = head(bytes, length);
        let slots = self.slots.as_flattened();
        let mut slot = first_slot(head, name, slots.len());
        loop {
            let index = *slots.get(slot)? as usize;
            if self.names.get(index)?.is(head, name) {
                return Some(index);
            }
            slot = (slot + 1) % slots.len();
        }
    }

    /// Takes the string whose opening quote has been peeked, if it is the name at `index` as plain text.
    #[inline]
    pub(super) fn eat(&self, index: usize, cursor: &mut Cursor<'_>) -> bool {
        let (Some(name), Some(bytes)) = (self.names.get(index), cursor.bytes().get(cursor.at + 1..)) else {
            return false;
        };
        let length = name.text.len();
        let found = bytes.get(length) == Some(&b'"') && name.is(head(bytes, length), &bytes[..length]) && name.is_plain;
        if found {
            cursor.at += length + 2;
        }
        found
    }
}

const fn is_plain(mut bytes: &[u8]) -> bool {
    while let [byte, rest @ ..] = bytes {
        if needs_escape(*byte) {
            return false;
        }
        bytes = rest;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::Names;
    use crate::text::Cursor;

    const TEXTS: [&str; 9] = [
        "",
        "a",
        "a\0",
        "a\\b",
        "exactly_16_bytes",
        "exactly_16_bytes+",
        "a long name that differs only in the 1 middle of its many bytes",
        "a long name that differs only in the 2 middle of its many bytes",
        "道路",
    ];
    const NAMES: Names<9> = Names::new(TEXTS);

    #[test]
    fn each_name_is_found_and_no_other() {
        for (index, text) in TEXTS.iter().enumerate() {
            assert_eq!(NAMES.find(text), Some(index));
            assert_eq!(NAMES.find(&format!("{text}-")), None);
        }
        assert_eq!(Names::new([]).find("a"), None);
    }

    #[test]
    fn raw_bytes_do_not_stand_for_a_name_that_needs_escapes() {
        let eats = |index, text| NAMES.eat(index, &mut Cursor::new(text));
        assert!(eats(1, r#""a": 1"#));
        assert!(!eats(1, r#""ab": 1"#));
        assert!(!eats(3, r#""a\b": 1"#));
    }
}
