//! Codecs for lists, tuples and maps.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::{Codec, Decoded, Failed, Names, Reader, Text, Writer, text};

/// An array of like items, with its constraints.
pub struct List<C> {
    item: C,
    length: RangeInclusive<usize>,
}

/// Any number of items.
#[inline]
pub const fn list<C>(item: C) -> List<C> {
    List { item, length: 0..=usize::MAX }
}

impl<C> List<C> {
    /// Adds `minItems`.
    #[inline]
    #[must_use]
    pub fn min_items(self, min: usize) -> Self {
        Self { length: min..=*self.length.end(), ..self }
    }

    /// Adds `maxItems`.
    #[inline]
    #[must_use]
    pub fn max_items(self, max: usize) -> Self {
        Self { length: *self.length.start()..=max, ..self }
    }

    /// Adds `uniqueItems`, for items that are equal in Rust exactly when they are in JSON.
    #[inline]
    pub const fn unique(self) -> Unique<C> {
        Unique(self)
    }
}

impl<T, C: Codec<T>> Codec<Vec<T>> for List<C> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Vec<T>> {
        let mut items = Vec::new();
        input.array(
            |input, index| if index < *self.length.end() { input.push(&mut items, &self.item) } else { Err(Failed) },
        )?;
        if self.length.contains(&items.len()) { Ok(items) } else { Err(Failed) }
    }

    #[inline]
    fn encode(&self, value: &Vec<T>, output: &mut Writer) {
        output.require(self.length.contains(&value.len()));
        output.array(|array| array.items(value, &self.item));
    }
}

/// A list whose items all differ.
pub struct Unique<C>(List<C>);

impl<T: Eq + Hash, C: Codec<T>> Codec<Vec<T>> for Unique<C> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Vec<T>> {
        self.0.decode(input).ok().filter(|items| all_differ(items)).ok_or(Failed)
    }

    #[inline]
    fn encode(&self, value: &Vec<T>, output: &mut Writer) {
        output.require(all_differ(value));
        self.0.encode(value, output);
    }
}

fn all_differ<T: Eq + Hash>(items: &[T]) -> bool {
    // Up to about here, comparing every pair is quicker than hashing.
    if items.len() <= 24 {
        return (1..items.len()).all(|index| !items[..index].contains(&items[index]));
    }
    let mut seen = HashSet::with_capacity(items.len());
    items.iter().all(|item| seen.insert(item))
}

/// An array of a fixed length, with one codec for each item.
pub struct Tuple<C>(pub C);

macro_rules! tuple_codecs {
    ([$($done:tt)*]) => {};
    ([$(($index:tt $item:ident $codec:ident))*] $next:tt $($rest:tt)*) => {
        tuple_codec!($(($index $item $codec))* $next);
        tuple_codecs!([$(($index $item $codec))* $next] $($rest)*);
    };
}

macro_rules! tuple_codec {
    ($(($index:tt $item:ident $codec:ident))+) => {
        impl<$($item, $codec: Codec<$item>),+> Codec<($($item,)+)> for Tuple<($($codec,)+)> {
            #[inline]
            fn decode(&self, input: &mut Reader<'_>) -> Decoded<($($item,)+)> {
                let mut slots = ($(None::<$item>,)+);
                input.array(|input, index| match index {
                    $($index => input.fill(&mut slots.$index, &self.0.$index),)+
                    _ => Err(Failed),
                })?;
                Ok(($(slots.$index.ok_or(Failed)?,)+))
            }

            #[inline]
            fn encode(&self, value: &($($item,)+), output: &mut Writer) {
                output.array(|array| { $(array.item(&value.$index, &self.0.$index);)+ });
            }
        }
    };
}

tuple_codecs!([] (0 T0 C0) (1 T1 C1) (2 T2 C2) (3 T3 C3) (4 T4 C4) (5 T5 C5) (6 T6 C6) (7 T7 C7) (8 T8 C8) (9 T9 C9) (10 T10 C10) (11 T11 C11));

/// An object of like values under any keys, with its constraints.
pub struct Map<C> {
    key: Text,
    value: C,
    size: RangeInclusive<usize>,
}

/// Any number of members.
#[inline]
pub const fn map<C>(value: C) -> Map<C> {
    Map { key: text(), value, size: 0..=usize::MAX }
}

impl<C> Map<C> {
    /// Adds constraints on the keys.
    #[inline]
    #[must_use]
    pub fn keys(self, key: Text) -> Self {
        Self { key, ..self }
    }

    /// Adds `minProperties`.
    #[inline]
    #[must_use]
    pub fn min_keys(self, min: usize) -> Self {
        Self { size: min..=*self.size.end(), ..self }
    }

    /// Adds `maxProperties`.
    #[inline]
    #[must_use]
    pub fn max_keys(self, max: usize) -> Self {
        Self { size: *self.size.start()..=max, ..self }
    }
}

impl<T, C: Codec<T>> Codec<BTreeMap<String, T>> for Map<C> {
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<BTreeMap<String, T>> {
        let mut members = BTreeMap::new();
        input.open_object(
            const { &Names::new([]) },
            |_, _| Err(Failed),
            |input, key| if self.key.admits(&key) { input.insert(&mut members, key, &self.value) } else { Err(Failed) },
        )?;
        if self.size.contains(&members.len()) { Ok(members) } else { Err(Failed) }
    }

    fn encode(&self, value: &BTreeMap<String, T>, output: &mut Writer) {
        output.require(self.size.contains(&value.len()));
        output.object(|output| output.members(value, &self.value, |key| self.key.admits(key)));
    }
}
