//! Numbers distinct values in the order in which they first appear.

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) struct Interner<T> {
    pub(crate) values: Vec<T>,
    indices: HashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub(crate) fn new() -> Self {
        Self { values: Vec::new(), indices: HashMap::new() }
    }

    pub(crate) fn intern(&mut self, value: T) -> usize {
        *self.indices.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}
