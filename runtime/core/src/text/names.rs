//! The keys of an object or the labels of an enum, arranged at compile time for quick look-up.

use super::Cursor;
use super::scan::{BLOCK, block_at, last_block, needs_escape, plain_run_end};

/// How many leading bytes of a name are compared as one integer.
const HEAD: usize = BLOCK;

/// Slots for each name. A sparse table seldom needs a second probe.
const SPREAD: usize = 8;
/// Further probes for each name, on average, past which the names start too much alike to be hashed by their starts.
const CROWDED: usize = 8;
const EMPTY: u32 = u32::MAX;

/// A fixed list of distinct strings, with a hash table that is built at compile time.
///
/// They are hashed by as many leading bytes as the shortest has, so text is looked up before its end is known.
/// A long list of names that start alike, such as URLs, is hashed by whole names instead.
pub struct Names<const N: usize> {
    entries: [Name; N],
    /// An open-addressed table of indices into `entries`.
    slots: [[u32; SPREAD]; N],
    hashing: Hashing,
}

/// Looks up the [`Names`] that it borrows.
#[derive(Clone, Copy)]
pub struct NameIndex<'n> {
    entries: &'n [Name],
    slots: &'n [u32],
    hashing: Hashing,
}

#[derive(Clone, Copy)]
struct Hashing {
    hashed_bytes: u128,
    is_hashed_whole: bool,
    multiplier: u64,
}

impl Hashing {
    /// `whole` is read only if whole names are hashed.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "hashing folds the halves together")]
    const fn first_slot(self, head: u128, whole: &[u8], slots: usize) -> usize {
        let hashed = if self.is_hashed_whole { digest(whole) as u128 } else { head & self.hashed_bytes };
        let hash = (hashed as u64 ^ ((hashed >> 64) as u64).rotate_left(23)).wrapping_mul(self.multiplier);
        (((hash >> 32) * slots as u64) >> 32) as usize
    }
}

#[derive(Clone, Copy)]
struct Name {
    /// The first bytes of the name and its closing quote.
    head: u128,
    /// Which bytes of `head` count. None do for a name that needs escapes, so raw text never matches it.
    mask: u128,
    text: &'static str,
}

impl Name {
    /// Whether this name and a quote stand at `start`, where the first bytes are `head`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn starts(&self, head: u128, bytes: &[u8], start: usize) -> bool {
        head & self.mask == self.head && (self.text.len() < HEAD || self.tail_matches(bytes, start))
    }

    #[inline]
    fn tail_matches(&self, bytes: &[u8], start: usize) -> bool {
        let (own, content) = (self.text.as_bytes(), bytes.get(start..).unwrap_or_default());
        let Some((start, [b'"', ..])) = content.split_at_checked(own.len()) else { return false };
        self.mask != 0
            && if own.len() <= 2 * HEAD { own.last_chunk::<HEAD>() == start.last_chunk() } else { own == start }
    }
}

/// The first bytes of a name, and its closing quote if there is room.
#[inline]
const fn head_of(name: &[u8]) -> u128 {
    match name.first_chunk() {
        Some(block) => u128::from_le_bytes(*block),
        None => last_block(name, 0) | (b'"' as u128) << (8 * name.len()),
    }
}

impl<const N: usize> Names<N> {
    /// Builds the hash table of `texts`, which keep their indices.
    #[must_use]
    pub const fn new(texts: [&'static str; N]) -> Self {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let entries = [Name { head: 0, mask: 0, text: "" }; N];
        let hashing = Hashing { hashed_bytes: u128::MAX, is_hashed_whole: false, multiplier: ODD };
        let mut table = Self { entries, slots: [[EMPTY; SPREAD]; N], hashing };
        let mut index = 0;
        while index < N {
            let (text, bytes) = (texts[index], texts[index].as_bytes());
            let mask = u128::MAX >> (8 * (HEAD - 1).saturating_sub(bytes.len()));
            table.hashing.hashed_bytes &= mask;
            table.entries[index] = Name { head: head_of(bytes), mask: if is_plain(bytes) { mask } else { 0 }, text };
            index += 1;
        }
        // A second probe is a branch that cannot be predicted, so a small table is worth a few more tries.
        let mut tries_left = if N <= 16 { 4 } else { 0 };
        loop {
            match table.fill_slots() {
                None => table.hashing.is_hashed_whole = true,
                Some(further_probes) if further_probes == 0 || tries_left == 0 => return table,
                Some(_) => {
                    table.hashing.multiplier = table.hashing.multiplier.wrapping_mul(ODD);
                    tries_left -= 1;
                }
            }
        }
    }

    /// Counts the probes beyond each name's first, or gives up if the starts of the names crowd the table.
    const fn fill_slots(&mut self) -> Option<usize> {
        self.slots = [[EMPTY; SPREAD]; N];
        let (mut index, mut further_probes) = (0_u32, 0);
        while (index as usize) < N {
            let Name { head, text, .. } = self.entries[index as usize];
            let mut slot = self.hashing.first_slot(head, text.as_bytes(), N * SPREAD);
            while self.slots[slot / SPREAD][slot % SPREAD] != EMPTY {
                (slot, further_probes) = ((slot + 1) % (N * SPREAD), further_probes + 1);
            }
            if further_probes > N * CROWDED && !self.hashing.is_hashed_whole {
                return None;
            }
            self.slots[slot / SPREAD][slot % SPREAD] = index;
            index += 1;
        }
        Some(further_probes)
    }

    /// The table without its size in its type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub const fn index(&self) -> NameIndex<'_> {
        NameIndex { entries: &self.entries, slots: self.slots.as_flattened(), hashing: self.hashing }
    }
}

impl NameIndex<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn probe(&self, head: u128, whole: &[u8], is_it: impl Fn(&Name) -> bool) -> Option<usize> {
        let slots = self.slots;
        let mut slot = self.hashing.first_slot(head, whole, slots.len());
        loop {
            let index = *slots.get(slot)? as usize;
            if is_it(self.entries.get(index)?) {
                return Some(index);
            }
            slot = (slot + 1) % slots.len();
        }
    }

    /// The name at an index below [`count`](Self::count).
    #[must_use]
    pub const fn name(&self, index: usize) -> &'static str {
        self.entries[index].text
    }

    /// How many names there are.
    #[inline]
    #[must_use]
    pub const fn count(&self) -> usize {
        self.entries.len()
    }

    /// The index of `text` among the names.
    #[must_use]
    pub fn find(&self, text: &str) -> Option<usize> {
        self.probe(head_of(text.as_bytes()), text.as_bytes(), |name| name.text == text)
    }

    /// Takes the string at the cursor's opening quote if it is one of the names, written without escapes, and gives its
    /// index.
    ///
    /// The name at `expected` is tried first. An index past the end tries none first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eat(&self, cursor: &mut Cursor<'_>, expected: usize) -> Option<usize> {
        let (bytes, start) = (cursor.bytes(), cursor.at + 1);
        let head = block_at(bytes, start);
        let is_it = |name: &Name| name.starts(head, bytes, start);
        let index = if self.entries.get(expected).is_some_and(is_it) {
            expected
        } else {
            let whole = if self.hashing.is_hashed_whole { bytes.get(start..plain_run_end(bytes, start))? } else { &[] };
            self.probe(head, whole, is_it)?
        };
        cursor.at = start + self.entries[index].text.len() + 1;
        Some(index)
    }
}

/// FNV-1a, which is quick enough to evaluate at compile time.
const fn digest(mut bytes: &[u8]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
        bytes = rest;
    }
    hash
}

/// Whether a JSON string can hold all of these bytes as they are.
#[must_use]
pub const fn is_plain(mut bytes: &[u8]) -> bool {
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
    use super::{Cursor, Names};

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
            assert_eq!(NAMES.index().find(text), Some(index));
            assert_eq!(NAMES.index().find(&format!("{text}-")), None);
        }
        assert_eq!(Names::new([]).index().find("a"), None);
    }

    #[test]
    fn names_that_start_alike_do_not_crowd_the_table() {
        let texts: [&str; 500] = std::array::from_fn(|index| &*format!("https://example.org/codes/{index}").leak());
        let mut names = Names::new(texts);
        assert!(names.fill_slots().unwrap() < texts.len());
        let eat = |text: &str| names.index().eat(&mut Cursor::new(text), usize::MAX);
        for (index, text) in texts.iter().enumerate() {
            assert_eq!((names.index().find(text), eat(&format!("\"{text}\": 1"))), (Some(index), Some(index)));
            assert_eq!((eat(&format!("\"{text}-\"")), eat(&format!("\"{text}"))), (None, None));
        }
    }

    #[test]
    fn raw_bytes_do_not_stand_for_a_name_that_needs_escapes() {
        let eats = |index, text| NAMES.index().eat(&mut Cursor::new(text), index).is_some();
        assert!(eats(1, r#""a": 1"#));
        assert!(!eats(1, r#""ab": 1"#));
        assert!(!eats(3, r#""a\b": 1"#));
    }
}
