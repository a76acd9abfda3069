//! `uniqueItems`, in time proportional to the document.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::quality::RandomState;

use super::Validator;
use super::fault::Fault;
use crate::text::{Decimal, Items, Value, View};

/// Hashes that are equal for equal values.
#[derive(Default)]
pub(super) struct Fingerprints {
    /// Those of arrays are kept, so that arrays within arrays are hashed once.
    arrays: HashMap<u32, u64, RandomState>,
}

impl Fingerprints {
    fn of(&mut self, value: Value<'_>) -> u64 {
        let keyed = self.arrays.hasher().clone();
        match value.view() {
            View::Null => 0,
            View::Bool(value) => 1 + u64::from(value),
            View::Number(literal) => keyed.hash_one(Decimal::new(literal)),
            View::String(text) => keyed.hash_one(text),
            // A sum, since the order of members does not matter.
            View::Object(members) => {
                members.fold(3, |sum, (key, value)| sum.wrapping_add(keyed.hash_one((key, self.of(value)))))
            }
            View::Array(items) => self.arrays.get(&value.id()).copied().unwrap_or_else(|| {
                let hash = items.fold(4, |hash, item| keyed.hash_one((hash, self.of(item))));
                self.arrays.insert(value.id(), hash);
                hash
            }),
        }
    }
}

impl Validator<'_> {
    pub(super) fn unique(&mut self, items: &Items<'_>) -> bool {
        if items.len() < 2 {
            return true;
        }
        let mut hashed: Vec<_> =
            items.clone().enumerate().map(|(index, item)| (self.fingerprints.of(item), index, item)).collect();
        hashed.sort_unstable_by_key(|&(hash, index, _)| (hash, index));
        let mut repeats = Vec::new();
        for alike in hashed.chunk_by(|left, right| left.0 == right.0) {
            for (place, &(_, index, item)) in alike.iter().enumerate().skip(1) {
                let earlier = alike[..place].iter().find(|&&(_, _, earlier)| earlier == item);
                repeats.extend(earlier.map(|&(_, first, _)| (index, first, item)));
            }
        }
        repeats.sort_unstable_by_key(|&(index, ..)| index);
        self.all(repeats, |this, (_, first, item)| this.fail(Fault::Repeats { first }, item))
    }
}
