//! Chooses how a value gets into its field, and lets the field's type guide inference as it does in a struct literal.
//!
//! With only a trait for the conversion, `None`, `vec![]` or `.collect()` would have no type. So the choice is a method
//! call on a chain of `Deref`s. rustc takes the first link whose impl unifies with the value's type, which also infers
//! what is still open in that type. Only the last links ask a trait.

use std::marker::PhantomData;
use std::ops::Deref;

use super::accept::{Accepts, AcceptsOption, Loosely, Union};
use crate::{Json, Omittable};

/// A place for a `D`.
pub struct Target<D>(pub(super) PhantomData<fn() -> D>);

/// A place for an item of something that is no list. The item stays as it is.
pub struct Anywhere;

/// A value, and the first link of the chain that chooses its conversion.
pub struct Given<S, Link>(S, Link);

impl<S, Link> Given<S, Link> {
    pub fn link(&self) -> &Link {
        &self.1
    }

    pub fn convert<D>(self, conversion: fn(S) -> D) -> D {
        conversion(self.0)
    }
}

#[expect(clippy::unused_self, reason = "the place carries only its type")]
impl<D> Target<D> {
    /// Takes a value that may need converting.
    pub fn give<S>(&self, value: S) -> Given<S, Exact<S, D>> {
        Given(value, Exact(Present(Same::new())))
    }

    /// Takes a value of the very type.
    pub fn exactly(&self, value: D) -> D {
        value
    }

    /// An empty list of such values.
    pub fn none(&self) -> Vec<D> {
        Vec::new()
    }
}

#[expect(clippy::unused_self, reason = "the macro calls these on either kind of place")]
impl Anywhere {
    pub fn give<S>(&self, value: S) -> Given<S, Same<S, S>> {
        Given(value, Same::new())
    }

    pub fn exactly<S>(&self, value: S) -> S {
        value
    }

    pub fn none<S>(&self) -> Vec<S> {
        Vec::new()
    }
}

/// A generated union of which just one branch is a list.
pub trait OneList {
    /// The type of that branch.
    type List;
}

macro_rules! lists {
    ($($generics:tt $list:ty => $item:ty;)+) => {$(
        lists!(@one $generics $list => $item);
        lists!(@one $generics Option<$list> => $item);
        lists!(@one $generics Omittable<$list> => $item);
        lists!(@one $generics Omittable<Option<$list>> => $item);
    )+};
    (@one [$($generics:tt)*] $list:ty => $item:ty) => {
        impl<$($generics)*> Target<$list> {
            /// The place for each item.
            #[must_use]
            pub fn item(&self) -> Target<$item> {
                Target(PhantomData)
            }
        }
    };
}

lists! {
    [T] Vec<T> => T;
    [T, U: OneList<List = Vec<T>>] U => T;
    [] Json => Json;
}

/// What rustc falls back on for a place that has no `item` of its own.
pub trait NoList {
    /// The place for each item.
    fn item(&self) -> Anywhere {
        Anywhere
    }
}

impl<D> NoList for Target<D> {}
impl NoList for Anywhere {}

/// The value has the type of a key that is optional and nullable. Were a value of open type taken for the `Option`
/// inside, `.into()` would turn an absent key into null.
pub struct Exact<S, D>(Present<S, D>);

/// The value is that of an optional key. This comes before [`Same`] so that `.collect()` makes the list.
pub struct Present<S, D>(Same<S, D>);

/// The value has the field's type.
pub struct Same<S, D>(Nullable<S, D>);

impl<S, D> Same<S, D> {
    fn new() -> Self {
        Self(Nullable(Optional(Integer(Converted(PhantomData)))))
    }
}

/// The value is that of a nullable key.
pub struct Nullable<S, D>(Optional<S, D>);

/// The value is an `Option` that needs converting, and the key is optional.
pub struct Optional<S, D>(Integer<S, D>);

/// The value is an `i64`. An integer literal becomes one here, where rustc would otherwise fall back on `i32`.
pub struct Integer<S, D>(Converted<S, D>);

/// A field that is no `i64`, and holds every one.
pub trait HoldsI64 {}

impl HoldsI64 for Json {}
impl<U: Union + From<i64>> HoldsI64 for U {}
impl<D: HoldsI64> HoldsI64 for Option<D> {}
impl<D: HoldsI64> HoldsI64 for Omittable<D> {}

/// The value needs converting.
pub struct Converted<S, D>(PhantomData<fn(S) -> D>);

macro_rules! chain {
    ($($link:ident => $next:ident),+) => {$(
        impl<S, D> Deref for $link<S, D> {
            type Target = $next<S, D>;

            fn deref(&self) -> &$next<S, D> {
                &self.0
            }
        }
    )+};
}

chain! {
    Exact => Present, Present => Same, Same => Nullable, Nullable => Optional, Optional => Integer, Integer => Converted
}

macro_rules! conversions {
    ($($link:ident: $value:ty => $field:ty, $conversion:expr;)+) => {$(
        impl<S> $link<$value, $field> {
            pub fn conversion(&self) -> fn($value) -> $field {
                $conversion
            }
        }
    )+};
}

conversions! {
    Exact: Omittable<Option<S>> => Omittable<Option<S>>, std::convert::identity;
    Present: S => Omittable<S>, Omittable::Present;
    Same: S => S, std::convert::identity;
    Nullable: S => Option<S>, Some;
    Nullable: S => Omittable<Option<S>>, |value| Omittable::Present(Some(value));
}

impl<S, D> Optional<Option<S>, Omittable<D>> {
    #[expect(clippy::unused_self, reason = "it is found through the chain")]
    pub fn conversion<Via>(&self) -> fn(Option<S>) -> Omittable<D>
    where
        D: AcceptsOption<S, Via>,
    {
        |value| Omittable::Present(D::accept_option(value))
    }
}

impl<D: HoldsI64> Integer<i64, D> {
    pub fn conversion<Via>(&self) -> fn(i64) -> D
    where
        D: Accepts<i64, Via, Loosely>,
    {
        self.0.conversion()
    }
}

impl<S, D> Converted<S, D> {
    #[expect(clippy::unused_self, reason = "it is found through the chain")]
    pub fn conversion<Via>(&self) -> fn(S) -> D
    where
        D: Accepts<S, Via, Loosely>,
    {
        D::accept
    }
}
