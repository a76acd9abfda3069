//! Codecs for lists, tuples and maps.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use super::{Codec, Decoded, Failed, Reader, Text, Writer, text};

#[derive(Clone, Copy)]
struct Count {
    min: usize,
    max: usize,
}

impl Count {
    const ANY: Self = Self { min: 0, max: usize::MAX };

    #[inline]
    fn admits(self, count: usize) -> bool {
        (self.min..=self.max).contains(&count)
    }
}

/// An array of like items, with its constraints.
#[derive(Clone, Copy)]
pub struct List<C> {
    item: C,
    length: Count,
}

/// Any number of items.
#[inline]
pub const fn list<C>(item: C) -> List<C> {
    List { item, length: Count::ANY }
}

impl<C> List<C> {
    /// Reads the array, and has `read` read each item with the items' codec.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each<'a>(
        &self,
        input: &mut Reader<'a>,
        mut read: impl FnMut(&C, &mut Reader<'a>) -> Decoded<()>,
    ) -> Decoded<()> {
        let mut count = 0;
        input.entries(
            *b"[]",
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| {
                count += 1;
                if count <= self.length.max { read(&self.item, input) } else { Err(Failed) }
            },
        )?;
        input.last_length = count;
        if count >= self.length.min { Ok(()) } else { Err(Failed) }
    }

    /// Reads the array as a list of what `read` makes of each item.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn collect<'a, T>(
        &self,
        input: &mut Reader<'a>,
        mut read: impl FnMut(&C, &mut Reader<'a>) -> Decoded<T>,
    ) -> Decoded<Vec<T>> {
        let (mut items, start) = (Vec::new(), input.cursor.at);
        self.each(
            input,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |codec, input| {
                if items.len() == items.capacity() {
                    grow(&mut items, input.cursor.at - start, input.cursor.rest().len());
                }
                items.push(read(codec, input)?);
                Ok(())
            },
        )?;
        Ok(items)
    }
}

impl<C: Copy> List<C> {
    /// Adds `minItems`.
    #[inline]
    #[must_use]
    pub const fn min_items(self, min: usize) -> Self {
        Self { length: Count { min, ..self.length }, ..self }
    }

    /// Adds `maxItems`.
    #[inline]
    #[must_use]
    pub const fn max_items(self, max: usize) -> Self {
        Self { length: Count { max, ..self.length }, ..self }
    }
}

impl<T, C: Codec<T>> Codec<Vec<T>> for List<C> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Vec<T>> {
        self.collect(
            input,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |codec, input| codec.decode(input),
        )
    }

    #[inline]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        self.each(
            input,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |codec, input| codec.check(input),
        )
    }

    #[inline]
    fn encode(&self, value: &Vec<T>, output: &mut Writer) {
        output.require(self.length.admits(value.len()));
        output.array(|array| array.items(value, &self.item));
    }
}

/// Makes room in a full list.
#[inline]
fn grow<T>(items: &mut Vec<T>, bytes_read: usize, bytes_left: usize) {
    match items.len() {
        // This is a plain allocation, where `reserve` takes the long way of any growth.
        0 => *items = Vec::with_capacity(if size_of::<T>() <= 256 { 4 } else { 1 }),
        count @ 16.. => items.reserve_exact(likely_further_items(count, bytes_read, bytes_left)),
        _ => items.reserve(1),
    }
}

/// How much to grow a long, full list by. Moving it is dear, so it grows fourfold if the rest of the text could fill that.
fn likely_further_items(count: usize, bytes_read: usize, bytes_left: usize) -> usize {
    let at_this_rate = bytes_left / (bytes_read / count).max(1);
    (at_this_rate + at_this_rate / 8).clamp(count / 2 + 1, count * 3)
}

/// An array of a fixed length, with one codec for each item.
#[derive(Clone, Copy)]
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
                    $($index => self.0.$index.decode(input).map(|item| slots.$index = Some(item)),)+
                    _ => Err(Failed),
                })?;
                Ok(($(slots.$index.ok_or(Failed)?,)+))
            }

            #[inline]
            fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
                let mut slots = ($(None::<PhantomData<$item>>,)+);
                input.array(|input, index| match index {
                    $($index => self.0.$index.check(input).map(|()| slots.$index = Some(PhantomData)),)+
                    _ => Err(Failed),
                })?;
                if $(slots.$index.is_some())&&+ { Ok(()) } else { Err(Failed) }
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
#[derive(Clone, Copy)]
pub struct Map<C> {
    key: Text,
    value: C,
    size: Count,
}

/// Any number of members.
#[inline]
pub const fn map<C>(value: C) -> Map<C> {
    Map { key: text(), value, size: Count::ANY }
}

impl<C: Copy> Map<C> {
    /// Adds constraints on the keys.
    #[inline]
    #[must_use]
    pub const fn keys(self, key: Text) -> Self {
        Self { key, ..self }
    }

    /// Adds `minProperties`.
    #[inline]
    #[must_use]
    pub const fn min_keys(self, min: usize) -> Self {
        Self { size: Count { min, ..self.size }, ..self }
    }

    /// Adds `maxProperties`.
    #[inline]
    #[must_use]
    pub const fn max_keys(self, max: usize) -> Self {
        Self { size: Count { max, ..self.size }, ..self }
    }
}

impl<C> Map<C> {
    /// Reads the object, and has `read` read each value with the values' codec. `read` has to refuse a repeated key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn each<'a>(
        &self,
        input: &mut Reader<'a>,
        mut read: impl FnMut(Cow<'a, str>, &C, &mut Reader<'a>) -> Decoded<()>,
    ) -> Decoded<()> {
        let mut count = 0;
        input.entries(
            *b"{}",
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| {
                count += 1;
                let key = self.key.content(input)?;
                input.after_other_key()?;
                read(key, &self.value, input)
            },
        )?;
        if self.size.admits(count) { Ok(()) } else { Err(Failed) }
    }
}

impl<T, C: Codec<T>> Codec<BTreeMap<String, T>> for Map<C> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<BTreeMap<String, T>> {
        let mut members = BTreeMap::new();
        self.each(
            input,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |key, codec, input| members.insert(key.into_owned(), codec.decode(input)?).map_or(Ok(()), |_| Err(Failed)),
        )?;
        Ok(members)
    }

    #[inline]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        let mark = input.hashes.mark();
        self.each(
            input,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |key, codec, input| {
                input.hashes.push(key.as_bytes());
                codec.check(input)
            },
        )?;
        input.require_distinct_keys(mark)
    }

    fn encode(&self, value: &BTreeMap<String, T>, output: &mut Writer) {
        output.require(self.size.admits(value.len()));
        output.object(|output| output.members(value, &self.value, |key| self.key.admits(key)));
    }
}
