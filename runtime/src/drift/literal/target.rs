//! Chooses how a value gets into its field, and lets the field's type guide inference as it does in a struct literal.
//!
//! With only a trait for the conversion, `None`, `vec![]` or `.collect()` would have no type. So the choice is a method
//! call on a chain of `Deref`s. rustc takes the first link whose impl unifies with the value's type, which also infers
//! what is still open in that type. Only the last links ask a trait.

use std::marker::PhantomData;
use std::ops::Deref;

use super::accept::{Accepts, AcceptsOption, Loosely};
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
    pub fn give<S>(&self, value: S) -> Given<S, Present<S, D>> {
        Given(value, Present(Same(Nullable(Optional(Converted(PhantomData))))))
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
        Given(value, Same(Nullable(Optional(Converted(PhantomData)))))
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

/// The value is that of an optional key. This comes first so that `.collect()` makes the list and not the `Omittable`.
pub struct Present<S, D>(Same<S, D>);

/// The value has the field's type.
pub struct Same<S, D>(Nullable<S, D>);

/// The value is that of a nullable key.
pub struct Nullable<S, D>(Optional<S, D>);

/// The value is an `Option` that needs converting, and the key is optional.
pub struct Optional<S, D>(Converted<S, D>);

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

chain!(Present => Same, Same => Nullable, Nullable => Optional, Optional => Converted);

macro_rules! conversions {
    ($($link:ident to $field:ty: $conversion:expr;)+) => {$(
        impl<S> $link<S, $field> {
            pub fn conversion(&self) -> fn(S) -> $field {
                $conversion
            }
        }
    )+};
}

conversions! {
    Present to Omittable<S>: Omittable::Present;
    Same to S: std::convert::identity;
    Nullable to Option<S>: Some;
    Nullable to Omittable<Option<S>>: |value| Omittable::Present(Some(value));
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

impl<S, D> Converted<S, D> {
    #[expect(clippy::unused_self, reason = "it is found through the chain")]
    pub fn conversion<Via>(&self) -> fn(S) -> D
    where
        D: Accepts<S, Via, Loosely>,
    {
        D::accept
    }
}
