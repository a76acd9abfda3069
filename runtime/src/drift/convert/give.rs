//! From a producer's values to a contract's.
//!
//! The traits nest as the contract's types do: `Omittable` around `Option` around the rest. So there is
//! only ever one way to add a wrapper.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;

use super::error::{ConvertError, cast, entries, exact_float, items};
use super::take::{Boxed, Integer, Mapped};
use crate::drift::describe::Described;
use crate::drift::holds::{Formatted, Generated, Text, for_tuples};
use crate::{FormatType, Json, Never, Omittable};

/// A type that can fill a property of type `D`.
pub trait Supply<D, Via> {
    fn supply(self) -> Result<D, ConvertError>;
}

/// A type that can be sent as a `D`, which is not an `Omittable`.
pub trait Give<D, Via> {
    /// Converts the value.
    ///
    /// # Errors
    ///
    /// When `D` cannot hold it unchanged.
    fn give(self) -> Result<D, ConvertError>;
}

/// A type that can be sent as a `D`, which is not an `Option` either.
pub trait GiveBare<D, Via> {
    fn give_bare(self) -> Result<D, ConvertError>;
}

/// A producer of `C`, or `C` itself.
pub trait Produces<C> {
    /// Converts the value, and leaves it to the caller to check it against the contract.
    ///
    /// # Errors
    ///
    /// When a Rust type in `C` cannot hold its part.
    fn produce(self) -> Result<C, ConvertError>;
}

/// `Via` for a value that is sent without a new wrapper.
pub struct Direct<Via>(Via);

/// `Via` for a value that is sent in `Some` or `Present`.
pub struct Wrapped<Via>(Via);

impl<T: Give<D, Via>, D, Via> Supply<D, Direct<Via>> for T {
    fn supply(self) -> Result<D, ConvertError> {
        self.give()
    }
}

impl<T: Give<D, Via>, D, Via> Supply<Omittable<D>, Wrapped<Via>> for T {
    fn supply(self) -> Result<Omittable<D>, ConvertError> {
        self.give().map(Omittable::Present)
    }
}

impl<T: Give<D, Via>, D, Via> Supply<Omittable<D>, (Via,)> for Omittable<T> {
    fn supply(self) -> Result<Omittable<D>, ConvertError> {
        self.present().map(T::give).transpose().map(Omittable::absent_if_none)
    }
}

impl<T: GiveBare<D, Via>, D, Via> Give<D, Direct<Via>> for T {
    fn give(self) -> Result<D, ConvertError> {
        self.give_bare()
    }
}

impl<T: GiveBare<D, Via>, D, Via> Give<Option<D>, Wrapped<Via>> for T {
    fn give(self) -> Result<Option<D>, ConvertError> {
        self.give_bare().map(Some)
    }
}

impl<T: Give<D, Via>, D, Via> Give<Option<D>, (Via,)> for Option<T> {
    fn give(self) -> Result<Option<D>, ConvertError> {
        self.map(T::give).transpose()
    }
}

impl<T: Give<D, Via>, D, Via> Give<D, (Via,)> for Box<T> {
    fn give(self) -> Result<D, ConvertError> {
        T::give(*self)
    }
}

macro_rules! shared {
    ($($pointer:ident)+) => {$(
        impl<T: Give<D, Via> + Clone, D, Via> Give<D, (Via,)> for $pointer<T> {
            fn give(self) -> Result<D, ConvertError> {
                T::give(Self::unwrap_or_clone(self))
            }
        }
    )+};
}

shared!(Arc Rc);

impl<C: Described> Produces<C> for C {
    fn produce(self) -> Result<C, ConvertError> {
        Ok(self)
    }
}

impl<T: Produces<C>, C: Described> GiveBare<C, Generated> for T {
    fn give_bare(self) -> Result<C, ConvertError> {
        self.produce()
    }
}

impl<T: Produces<C>, C: Described> GiveBare<Box<C>, Boxed> for T {
    fn give_bare(self) -> Result<Box<C>, ConvertError> {
        self.produce().map(Box::new)
    }
}

impl<T: FormatType> GiveBare<String, Formatted> for T {
    fn give_bare(self) -> Result<String, ConvertError> {
        Ok(self.to_text())
    }
}

impl<T: FormatType> GiveBare<T, Mapped> for T {
    fn give_bare(self) -> Result<T, ConvertError> {
        Ok(self)
    }
}

/// An `f32` by way of its shortest digits, or 0.1 would be sent as 0.10000000149011612.
pub(in crate::drift) fn widened(value: f32) -> f64 {
    zmij::Buffer::new().format(value).parse().unwrap_or(f64::NAN)
}

macro_rules! lossless {
    ($($($from:ty),+ => $to:ty: $convert:expr;)+) => {$($(
        impl GiveBare<$to, ()> for $from {
            #[inline]
            fn give_bare(self) -> Result<$to, ConvertError> {
                Ok($convert(self))
            }
        }
    )+)+};
}

lossless! {
    bool => bool: Into::into;
    f64 => f64: Into::into;
    f32 => f64: widened;
    String, &str, Box<str>, Cow<'_, str> => String: Into::into;
    Arc<str>, Rc<str> => String: |text: Self| String::from(&*text);
    Json => Json: Into::into;
    () => (): Into::into;
}

impl GiveBare<Self, ()> for Never {
    fn give_bare(self) -> Result<Self, ConvertError> {
        match self {}
    }
}

macro_rules! integers {
    ($($ty:ty)+; $($unsigned:ty)+) => {
        $(
            impl<D: Integer> GiveBare<D, ()> for $ty {
                fn give_bare(self) -> Result<D, ConvertError> {
                    cast(cast::<_, i128>(self)?)
                }
            }

            impl GiveBare<u128, ()> for $ty {
                fn give_bare(self) -> Result<u128, ConvertError> {
                    cast(self)
                }
            }

            impl GiveBare<f64, ()> for $ty {
                #[inline]
                fn give_bare(self) -> Result<f64, ConvertError> {
                    exact_float::<f64>(cast(self)?, f64::MANTISSA_DIGITS)
                }
            }
        )+
        $(impl<D> GiveBare<D, ()> for NonZero<$unsigned> where $unsigned: GiveBare<D, ()> {
            fn give_bare(self) -> Result<D, ConvertError> {
                self.get().give_bare()
            }
        })+
    };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize; u8 u16 u32 u64 usize);

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)+) => {$(
        impl<T: Give<D, Via>, D, Via, $($generics)*> GiveBare<Vec<D>, (Via,)> for $list {
            fn give_bare(self) -> Result<Vec<D>, ConvertError> {
                items(self, T::give)
            }
        }
    )+};
}

lists! {
    [] Vec<T>;
    [] VecDeque<T>;
    [] Box<[T]>;
    [] BTreeSet<T>;
    [H] HashSet<T, H>;
    [const N: usize] [T; N];
}

macro_rules! slices {
    ($($slice:ty),+) => {$(
        impl<T: Give<D, Via> + Clone, D, Via> GiveBare<Vec<D>, (Via,)> for $slice {
            fn give_bare(self) -> Result<Vec<D>, ConvertError> {
                items(self.iter().cloned(), T::give)
            }
        }
    )+};
}

slices!(&[T], Arc<[T]>, Rc<[T]>);

impl<K: Text, T: Give<D, Via>, D, Via> GiveBare<BTreeMap<String, D>, (Via,)> for BTreeMap<K, T> {
    fn give_bare(self) -> Result<BTreeMap<String, D>, ConvertError> {
        entries(self.into_iter().map(owned_key), T::give)
    }
}

impl<K: Text, T: Give<D, Via>, H, D, Via> GiveBare<BTreeMap<String, D>, (Via,)> for HashMap<K, T, H> {
    fn give_bare(self) -> Result<BTreeMap<String, D>, ConvertError> {
        entries(self.into_iter().map(owned_key), T::give)
    }
}

fn owned_key<T>((key, value): (impl Text, T)) -> (String, T) {
    (key.as_ref().to_owned(), value)
}

macro_rules! tuple {
    ($($index:tt $own:ident $other:ident $via:ident)+) => {
        impl<$($own: Give<$other, $via>, $other, $via),+> GiveBare<($($other,)+), ($($via,)+)> for ($($own,)+) {
            fn give_bare(self) -> Result<($($other,)+), ConvertError> {
                Ok(($(ConvertError::at_index(self.$index.give(), $index)?,)+))
            }
        }
    };
}

for_tuples!(tuple);
