//! Reads a value straight into a consumer's field, where the field can borrow or has a consumer inside.
//!
//! Each impl follows one codec, and gives what decoding and then converting would. Any other field takes that way.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use super::convert::{ABSENT_AS_NONE, ABSENT_OR_NULL_AS_NONE, Absent, ConvertError, Take, Taken, Then, UNCHANGED};
use super::describe::Described;
use crate::Omittable;
use crate::codec::{
    Boolean, Checked, Codec, Decoded, Failed, Float, Integer, List, Map, Named, Nullable, Optional, Raw, Reader,
    Required, Text, Unique,
};

/// The field's type has a lifetime of its consumer, which the text outlives.
pub struct Borrowing;

/// Any lifetime in the field's type is `'static`.
pub struct Owning;

/// A consumer of `C` that reads JSON text.
pub trait FromText<'t, C, Mode>: Sized {
    /// Reads the next value.
    ///
    /// # Errors
    ///
    /// When the value is wrong, or the consumer cannot hold it.
    fn read(input: &mut Reader<'t>) -> Decoded<Self>;
}

/// Ends the quick pass if a conversion has failed. The value is valid, so no other branch of a union may have it.
///
/// # Errors
///
/// When the conversion has failed.
#[inline]
pub fn converted<T>(outcome: Result<T, ConvertError>, input: &mut Reader<'_>) -> Decoded<T> {
    outcome.map_err(|_| {
        input.give_up();
        Failed
    })
}

macro_rules! wrapped_consumers {
    ($($wrapper:ident: $wrap:path),+) => {$(
        impl<'t, C, Mode, T: FromText<'t, C, Mode>> FromText<'t, C, Mode> for $wrapper<T> {
            #[inline]
            fn read(input: &mut Reader<'t>) -> Decoded<Self> {
                T::read(input).map($wrap)
            }
        }
    )+};
}

wrapped_consumers!(Option: Some, Box: Box::new, Arc: Arc::new, Rc: Rc::new);

/// A codec of `S` that can read a `T` in its place.
pub trait Lend<'t, S, T, Mode, Via> {
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T>;
}

/// A string that a field or a map's key can be.
pub trait FromCow<'t, Mode> {
    /// Keeps the text, and copies it only if `Self` has to own it.
    fn from_cow(text: Cow<'t, str>) -> Self;
}

impl<'t: 'c, 'c> FromCow<'t, Borrowing> for Cow<'c, str> {
    #[inline]
    fn from_cow(text: Cow<'t, str>) -> Self {
        text
    }
}

impl<'t, Mode> FromCow<'t, Mode> for String {
    #[inline]
    fn from_cow(text: Cow<'t, str>) -> Self {
        text.into_owned()
    }
}

impl<'t, Mode, T: FromCow<'t, Mode>> FromCow<'t, Mode> for Option<T> {
    #[inline]
    fn from_cow(text: Cow<'t, str>) -> Self {
        Some(T::from_cow(text))
    }
}

impl<'t, T: FromCow<'t, Mode>, Mode> Lend<'t, String, T, Mode, ()> for Text {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T> {
        self.content(input).map(T::from_cow)
    }
}

macro_rules! leaves {
    ($([$($generics:tt)*] $codec:ty),+) => {$(
        impl<'t, S, T: Take<S, ()>, Mode, $($generics)*> Lend<'t, S, T, Mode, ()> for $codec
        where
            Self: Codec<S>,
        {
            #[inline]
            fn lend(&self, input: &mut Reader<'t>) -> Decoded<T> {
                converted(T::take(self.decode(input)?), input)
            }
        }
    )+};
}

leaves!([] Boolean, [] Float, [I] Integer<I>, [] Raw);

impl<'t, C: Described, T: FromText<'t, C, Mode>, Mode> Lend<'t, C, T, Mode, ()> for Named {
    #[inline]
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T> {
        T::read(input)
    }
}

impl<'t, C: Described, T: FromText<'t, C, Mode>, Mode> Lend<'t, Box<C>, T, Mode, Box<()>> for Named {
    #[inline]
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T> {
        T::read(input)
    }
}

impl<'t, S, T, K: Lend<'t, S, T, Mode, Via>, Mode, Via> Lend<'t, Option<S>, Option<T>, Mode, Via> for Nullable<K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<Option<T>> {
        if input.eat_null()? { Ok(None) } else { self.0.lend(input).map(Some) }
    }
}

impl<'t, S, T, K: Lend<'t, S, T, Mode, Via>, Mode, Via> Lend<'t, S, T, Mode, Via> for Checked<K> {
    #[inline]
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T> {
        input.prove(self.0)?;
        self.1.lend(input)
    }
}

impl<'t, S, T, K: Lend<'t, S, T, Mode, Via>, Mode, Via> Lend<'t, S, T, Mode, Via> for Unique<K> {
    #[inline]
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T> {
        self.read(input, K::lend)
    }
}

macro_rules! lists {
    ($($list:ty),+) => {$(
        impl<'t, S, T, K: Lend<'t, S, T, Mode, Via>, Mode, Via> Lend<'t, Vec<S>, $list, Mode, Via> for List<K> {
            #[inline]
            fn lend(&self, input: &mut Reader<'t>) -> Decoded<$list> {
                self.collect(input, K::lend).map(<$list>::from)
            }
        }
    )+};
}

lists!(Vec<T>, VecDeque<T>, Box<[T]>, Arc<[T]>, Rc<[T]>);

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty),+) => {$(
        impl<'t, S, T, K, Mode, Via, $($generics)*> Lend<'t, BTreeMap<String, S>, $map, Mode, Via> for Map<K>
        where
            K: Lend<'t, S, T, Mode, Via>,
            Key: FromCow<'t, Mode>,
        {
            fn lend(&self, input: &mut Reader<'t>) -> Decoded<$map> {
                let mut members = <$map>::default();
                self.each(input, |key, codec, input| {
                    members.insert(Key::from_cow(key), codec.lend(input)?).map_or(Ok(()), |_| Err(Failed))
                })?;
                Ok(members)
            }
        }
    )+};
}

maps!([Key: Ord] BTreeMap<Key, T>, [Key: Eq + Hash, H: BuildHasher + Default] HashMap<Key, T, H>);

/// A member of the type `S` whose value, where it is present, can be read as the `T` that the conversion `R` would give.
pub trait LendMember<'t, S, R, T, Mode, Via> {
    fn lend(&self, input: &mut Reader<'t>) -> Decoded<T>;
}

macro_rules! members {
    ($($member:ident<$source:ty>, $conversion:ty => $field:ty: $wrap:expr;)+) => {$(
        impl<'t, S, T, K, Mode, Via> LendMember<'t, $source, $conversion, $field, Mode, Via> for $member<K>
        where
            K: Lend<'t, S, T, Mode, Via>,
        {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn lend(&self, input: &mut Reader<'t>) -> Decoded<$field> {
                self.codec.lend(input).map($wrap)
            }
        }
    )+};
}

members! {
    Required<S>, Taken => T: std::convert::identity;
    Required<S>, Then<Absent<UNCHANGED>, Taken> => T: std::convert::identity;
    Optional<Omittable<S>>, Taken => Omittable<T>: Omittable::Present;
    Optional<Omittable<S>>, Then<Absent<ABSENT_AS_NONE>, Taken> => Option<T>: Some;
    Optional<Omittable<S>>, Then<Absent<ABSENT_OR_NULL_AS_NONE>, Taken> => T: std::convert::identity;
}
