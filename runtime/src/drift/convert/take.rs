//! From a contract's values to a consumer's.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::Display;
use std::hash::{BuildHasher, Hash};
use std::num::NonZero;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use super::error::{ConvertError, cast, entries, exact_float, items};
use crate::drift::describe::Described;
use crate::drift::holds::{Formatted, Generated, Text, for_tuples};
use crate::drift::judge::Plan;
use crate::{FormatType, Json, Never, Omittable, Rejection};

/// A type that a consumer can read an `S` as.
pub trait Take<S, Via>: Sized {
    /// Converts the value.
    ///
    /// # Errors
    ///
    /// When `Self` cannot hold it unchanged.
    fn take(value: S) -> Result<Self, ConvertError>;
}

/// A consumer of `C` without `local` fields, or `C` itself.
pub trait Consumes<C>: Sized {
    /// Converts the value.
    ///
    /// # Errors
    ///
    /// When the consumer is marked `try_from` and cannot hold it.
    fn consume(value: C) -> Result<Self, ConvertError>;
}

/// A struct that consumes `C` and has no `local` fields, so that another consumer of `C` can flatten it.
pub trait Gather<C>: Sized {
    /// Its fields beside the parts of `C`, unless its derive has reported an error.
    const PLAN: Option<&'static Plan>;
    /// The slots of `C`, which may be no generated type where a derive has been given a wrong one.
    type Slots;

    /// Takes the parts that it uses.
    ///
    /// # Errors
    ///
    /// When it is marked `try_from` and cannot hold them.
    fn gather(slots: &mut Self::Slots) -> Result<Self, ConvertError>;
}

/// A consumer of `C` with `local` fields.
#[diagnostic::on_unimplemented(message = "`{Self}` does not name `{C}` in its `#[contract(..)]`")]
pub trait Assemble<C, Locals, Out> {
    /// Converts the value, and adds the local fields.
    fn assemble(value: C, locals: Locals) -> Out;
}

impl<C: Described> Consumes<C> for C {
    #[inline]
    fn consume(value: C) -> Result<C, ConvertError> {
        Ok(value)
    }
}

impl<C: Described, T: Consumes<C>> Take<C, Generated> for T {
    #[inline]
    fn take(value: C) -> Result<T, ConvertError> {
        T::consume(value)
    }
}

/// `Via` for a generated type on a cycle.
pub struct Boxed;

impl<C: Described, T: Consumes<C>> Take<Box<C>, Boxed> for T {
    #[inline]
    fn take(value: Box<C>) -> Result<T, ConvertError> {
        T::consume(*value)
    }
}

impl<T: FormatType> Take<String, Formatted> for T {
    #[inline]
    fn take(value: String) -> Result<T, ConvertError> {
        T::from_text(&value).ok_or_else(|| ConvertError::out_of_range::<T>(&value))
    }
}

/// `Via` for a [`FormatType`] that the settings have already put in the generated type.
pub struct Mapped;

impl<T: FormatType> Take<T, Mapped> for T {
    #[inline]
    fn take(value: T) -> Result<T, ConvertError> {
        Ok(value)
    }
}

macro_rules! lossless {
    ($($from:ty => $($to:ty),+;)+) => {$($(
        impl Take<$from, ()> for $to {
            #[inline]
            fn take(value: $from) -> Result<Self, ConvertError> {
                Ok(value.into())
            }
        }
    )+)+};
}

lossless! {
    bool => bool;
    f64 => f64;
    String => String, Box<str>, Arc<str>, Rc<str>, Cow<'_, str>;
    Json => Json;
    () => ();
}

/// A generated enum of strings. No other generated type has these traits.
pub trait Labels: Described + Display + FromStr<Err = Rejection> {}

impl<C: Described + Display + FromStr<Err = Rejection>> Labels for C {}

macro_rules! labels {
    ($($text:ty),+) => {$(
        impl<C: Labels> Take<C, ()> for $text {
            #[inline]
            fn take(value: C) -> Result<Self, ConvertError> {
                Ok(value.to_string().into())
            }
        }
    )+};
}

labels!(String, Box<str>, Arc<str>, Rc<str>, Cow<'_, str>);

impl Take<Self, ()> for Never {
    #[inline]
    fn take(value: Self) -> Result<Self, ConvertError> {
        match value {}
    }
}

/// The integer types that generated code has, or that the settings can put in it.
pub trait Integer: Copy + Into<i128> + TryFrom<i128> {}

macro_rules! mark {
    ($marker:path: $($ty:ty),+) => {$(impl $marker for $ty {})+};
}

mark!(Integer: i8, i16, i32, i64, i128, u8, u16, u32, u64);

macro_rules! integers {
    ($($ty:ty)+; $($unsigned:ty)+) => {
        $(impl<S: Integer> Take<S, ()> for $ty {
            #[inline]
            fn take(value: S) -> Result<Self, ConvertError> {
                cast(value.into())
            }
        })+
        $(impl Take<u128, ()> for $ty {
            #[inline]
            fn take(value: u128) -> Result<Self, ConvertError> {
                cast(value)
            }
        })+
        $(impl Take<u128, ()> for NonZero<$unsigned> {
            fn take(value: u128) -> Result<Self, ConvertError> {
                Self::take(cast::<_, i128>(value)?)
            }
        })+
        $(impl<S: Integer> Take<S, ()> for NonZero<$unsigned> {
            #[inline]
            fn take(value: S) -> Result<Self, ConvertError> {
                Self::new(cast(value.into())?).ok_or_else(|| ConvertError::out_of_range::<Self>(&0))
            }
        })+
    };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize; u8 u16 u32 u64 usize);

impl<S: Integer> Take<S, ()> for f64 {
    #[inline]
    fn take(value: S) -> Result<Self, ConvertError> {
        exact_float::<Self>(value.into(), Self::MANTISSA_DIGITS)
    }
}

impl<S: Integer> Take<S, ()> for f32 {
    #[inline]
    fn take(value: S) -> Result<Self, ConvertError> {
        Self::take(exact_float::<Self>(value.into(), Self::MANTISSA_DIGITS)?)
    }
}

impl Take<f64, ()> for f32 {
    #[inline]
    fn take(value: f64) -> Result<Self, ConvertError> {
        #[expect(clippy::cast_possible_truncation, reason = "the nearest `f32` is what such a field asks for")]
        let nearest = value as Self;
        // Fractions round, but a whole number must be the same when it is written.
        let is_kept = || zmij::Buffer::new().format(nearest).parse() == Ok(value);
        let is_dense = value.abs() <= f64::from(1_u32 << Self::MANTISSA_DIGITS);
        if is_dense || (nearest.is_finite() && (value.fract() != 0.0 || is_kept())) {
            Ok(nearest)
        } else {
            Err(ConvertError::out_of_range::<Self>(&value))
        }
    }
}

impl<S, T: Take<S, Via>, Via> Take<Option<S>, (Via,)> for Option<T> {
    #[inline]
    fn take(value: Option<S>) -> Result<Self, ConvertError> {
        value.map(T::take).transpose()
    }
}

impl<S, T: Take<S, Via>, Via> Take<Omittable<S>, (Via,)> for Omittable<T> {
    #[inline]
    fn take(value: Omittable<S>) -> Result<Self, ConvertError> {
        value.present().map(T::take).transpose().map(Self::absent_if_none)
    }
}

/// A contract's type that is neither an `Option` nor an `Omittable`, so there is one way to wrap it.
pub trait Unwrapped {}

impl<C: Described> Unwrapped for C {}
impl<S> Unwrapped for Vec<S> {}
impl<S> Unwrapped for BTreeMap<String, S> {}
mark!(Unwrapped: bool, i8, i16, i32, i64, i128, u8, u16, u32, u64, f64, String, Json, Never, ());

macro_rules! some {
    ($($solid:ident: $via:ty),+) => {$(
        impl<S: $solid, T: Take<S, Via>, Via> Take<S, $via> for Option<T> {
            #[inline]
            fn take(value: S) -> Result<Self, ConvertError> {
                T::take(value).map(Some)
            }
        }
    )+};
}

some!(Unwrapped: (Via,), FormatType: (Formatted, Via));

impl<S, T: Take<Box<S>, Via>, Via> Take<Box<S>, (Boxed, Via)> for Option<T> {
    #[inline]
    fn take(value: Box<S>) -> Result<Self, ConvertError> {
        T::take(value).map(Some)
    }
}

impl<S, T: Take<S, Via>, Via> Take<S, ((), Via)> for Omittable<T> {
    #[inline]
    fn take(value: S) -> Result<Self, ConvertError> {
        T::take(value).map(Self::Present)
    }
}

macro_rules! pointers {
    ($($pointer:ident)+) => {$(
        impl<S, T: Take<S, Via>, Via> Take<S, (Via,)> for $pointer<T> {
            #[inline]
            fn take(value: S) -> Result<Self, ConvertError> {
                T::take(value).map(Self::new)
            }
        }
    )+};
}

pointers!(Box Arc Rc);

macro_rules! lists {
    ($($list:ty),+) => {$(
        impl<S, T: Take<S, Via>, Via> Take<Vec<S>, (Via,)> for $list {
            #[inline]
            fn take(value: Vec<S>) -> Result<Self, ConvertError> {
                items(value, T::take).map(Self::from)
            }
        }
    )+};
}

lists!(Vec<T>, VecDeque<T>, Box<[T]>, Arc<[T]>, Rc<[T]>);

impl<S, K: Text + Ord, T: Take<S, Via>, Via> Take<BTreeMap<String, S>, (Via,)> for BTreeMap<K, T> {
    #[inline]
    fn take(value: BTreeMap<String, S>) -> Result<Self, ConvertError> {
        entries(value, T::take)
    }
}

impl<S, K, T, H, Via> Take<BTreeMap<String, S>, (Via,)> for HashMap<K, T, H>
where
    K: Text + Eq + Hash,
    T: Take<S, Via>,
    H: BuildHasher + Default,
{
    #[inline]
    fn take(value: BTreeMap<String, S>) -> Result<Self, ConvertError> {
        entries(value, T::take)
    }
}

macro_rules! tuple {
    ($($index:tt $own:ident $other:ident $via:ident)+) => {
        impl<$($other),+> Unwrapped for ($($other,)+) {}

        impl<$($own: Take<$other, $via>, $other, $via),+> Take<($($other,)+), ($($via,)+)> for ($($own,)+) {
            #[inline]
            fn take(value: ($($other,)+)) -> Result<Self, ConvertError> {
                Ok(($(ConvertError::at_index($own::take(value.$index), $index)?,)+))
            }
        }
    };
}

for_tuples!(tuple);
