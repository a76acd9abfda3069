//! Reaches the properties of a nested object, for a field that has a `path`.
//!
//! The object stands in as a generated type of its own, [`Inside`], so its fields are judged and read like any other.
//! Where the object is absent or null, so is each of its properties.

use std::marker::PhantomData;

use super::convert::ConvertError;
use super::describe::{Described, Type};
use super::slots::Has;
use crate::Omittable;

/// What lies at the end of a path.
#[derive(Default)]
pub enum Reached<T> {
    #[default]
    Absent,
    Null,
    Value(T),
}

impl<T> Reached<T> {
    #[inline]
    fn and_then<U>(self, next: impl FnOnce(T) -> Reached<U>) -> Reached<U> {
        match self {
            Self::Absent => Reached::Absent,
            Self::Null => Reached::Null,
            Self::Value(value) => next(value),
        }
    }
}

/// Whether a value is in an `Omittable`, and whether in an `Option`, as a verdict has found.
pub struct Layers<const BITS: u8>;

pub(super) const OMITTABLE: u8 = 1;
pub(super) const NULLABLE: u8 = 2;

/// Takes the layers off a `T`.
pub trait Peel<T> {
    /// What is inside them.
    type Core;

    /// Takes them off.
    fn peel(value: T) -> Reached<Self::Core>;
}

/// Puts the layers around a `T`.
pub trait Wrap<T> {
    type Wrapped;

    fn wrap(reached: Reached<T>) -> Self::Wrapped;
}

macro_rules! layers {
    ($($bits:expr => $wrapped:ty { $($form:ident($($value:ident)?) = [$($spelling:tt)+]),+ })+) => {$(
        impl<T> Peel<$wrapped> for Layers<{ $bits }> {
            type Core = T;

            #[inline]
            fn peel(wrapped: $wrapped) -> Reached<T> {
                match wrapped { $($($spelling)+ => Reached::$form $(($value))?),+ }
            }
        }

        impl<T> Wrap<T> for Layers<{ $bits }> {
            type Wrapped = $wrapped;

            #[inline]
            fn wrap(reached: Reached<T>) -> $wrapped {
                #[allow(unreachable_patterns, reason = "with both layers, the arms are complete")]
                match reached {
                    $(Reached::$form $(($value))? => $($spelling)+,)+
                    _ => unreachable!("a property has each layer of the objects around it"),
                }
            }
        }
    )+};
}

layers! {
    0 => T { Value(value) = [value] }
    NULLABLE => Option<T> { Null() = [None], Value(value) = [Some(value)] }
    OMITTABLE => Omittable<T> { Absent() = [Omittable::Absent], Value(value) = [Omittable::Present(value)] }
    OMITTABLE | NULLABLE => Omittable<Option<T>> {
        Absent() = [Omittable::Absent],
        Null() = [Omittable::Present(None)],
        Value(value) = [Omittable::Present(Some(value))]
    }
}

/// The part `A` of `C`, without its layers `L`.
pub type Core<C, A, L> = <L as Peel<<C as Has<A>>::Value>>::Core;

/// Whether an object is boxed, as one on a cycle is.
pub struct Boxed<const YES: bool>;

pub trait Unbox<T> {
    type Object: Described;

    fn unbox(value: T) -> Self::Object;
}

impl<T: Described> Unbox<T> for Boxed<false> {
    type Object = T;

    #[inline]
    fn unbox(value: T) -> T {
        value
    }
}

impl<T: Described> Unbox<Box<T>> for Boxed<true> {
    type Object = T;

    #[inline]
    fn unbox(value: Box<T>) -> T {
        *value
    }
}

/// The object in the part `A` of `C`, which has the layers `L` and is boxed as `B` says.
pub struct Inside<C, A, L, B>(PhantomData<(C, A, L, B)>);

/// An [`Inside`].
pub trait Nested {
    /// The type that holds the object.
    type Outer: Has<Self::At>;
    /// The part that does.
    type At;
    type Object: Described;

    fn peel(value: <Self::Outer as Has<Self::At>>::Value) -> Reached<Self::Object>;
}

impl<C: Has<A>, A, L: Peel<C::Value>, B: Unbox<L::Core>> Nested for Inside<C, A, L, B> {
    type Outer = C;
    type At = A;
    type Object = B::Object;

    #[inline]
    fn peel(value: C::Value) -> Reached<B::Object> {
        L::peel(value).and_then(|core| Reached::Value(B::unbox(core)))
    }
}

/// There is no value of this type, only slots, which [`enter`] gives.
impl<C: Has<A>, A, L: Peel<C::Value>, B: Unbox<L::Core>> Described for Inside<C, A, L, B> {
    const TYPE: &'static Type = B::Object::TYPE;
    type Slots = Reached<<B::Object as Described>::Slots>;
    type Places = ();

    fn open(self) -> Self::Slots {
        Reached::Absent
    }

    fn close(_: Self::Slots) -> Option<Self> {
        None
    }
}

/// Moves a nested object out of the slots of the type that holds it, and takes it apart.
#[inline]
pub fn enter<N: Nested>(outer: &mut <N::Outer as Described>::Slots) -> Reached<<N::Object as Described>::Slots> {
    N::peel(super::take::<N::Outer, N::At>(outer)).and_then(|object| Reached::Value(object.open()))
}

/// The part `A` of a nested object. It has the layers `Own`, and with those of the objects around it `All`.
pub struct Lifted<A, Own, All>(PhantomData<(A, Own, All)>);

impl<C, A, L, B, Inner, Own, All> Has<Lifted<Inner, Own, All>> for Inside<C, A, L, B>
where
    C: Has<A>,
    L: Peel<C::Value>,
    B: Unbox<L::Core, Object: Has<Inner>>,
    Own: Peel<<B::Object as Has<Inner>>::Value>,
    All: Wrap<Own::Core>,
{
    const INDEX: usize = <B::Object as Has<Inner>>::INDEX;
    type Value = All::Wrapped;

    #[inline]
    fn take(slots: &mut Self::Slots) -> Option<Self::Value> {
        Some(All::wrap(match slots {
            Reached::Absent => Reached::Absent,
            Reached::Null => Reached::Null,
            Reached::Value(slots) => Own::peel(B::Object::take(slots)?),
        }))
    }

    fn locate(error: ConvertError) -> ConvertError {
        C::locate(B::Object::locate(error))
    }
}
