//! Asks whether a type has a trait, without an error if it does not.
//!
//! rustc takes an inherent constant when the bounds of its impl hold, and otherwise the constant of
//! the same name in [`Fallback`].

use std::marker::PhantomData;

use super::convert::{Gather, Keep, Link};
use super::describe::{Described, Form, Module, Type};
use super::holds::{Holds, Target};
use super::judge::Plan;

/// `TYPE`: the description of `C`.
pub struct Inspect<C: ?Sized>(PhantomData<C>);

/// `HOLDS`: the values of `T`.
pub struct Probe<Side, T: ?Sized, Via>(PhantomData<(Side, Via, T)>);

/// `YES`: whether `From` moves into `To` as it is.
pub struct Keeps<From, To, Via>(PhantomData<(From, To, Via)>);

/// `YES`: whether `From` converts to `To`.
pub struct Links<Side, From, To, Via>(PhantomData<(Side, From, To, Via)>);

/// `YES`: whether a consumer of `C` can flatten `T`. `PLAN`: the plan of `T`.
pub struct Gathers<C, T>(PhantomData<(C, T)>);

/// `YES`: whether `T` is an `Option`. `TWICE`: whether it is an `Option` of one. `IS_BOX`: whether it is a `Box`.
pub struct Nesting<T>(PhantomData<T>);

impl<C: Described> Inspect<C> {
    /// The description of a generated type.
    pub const TYPE: &'static Type = C::TYPE;
}

impl<Side, T: Target<Side, Via>, Via> Probe<Side, T, Via> {
    /// The values of a type that driftlock knows.
    pub const HOLDS: &'static Holds = T::HOLDS;
}

impl<From, To: Keep<From, Via>, Via> Keeps<From, To, Via> {
    /// `From` moves into `To` as it is.
    pub const YES: bool = true;
}

impl<Side: Link<From, To, Via>, From, To, Via> Links<Side, From, To, Via> {
    /// `From` converts to `To`.
    pub const YES: bool = true;
}

impl<C, T: Gather<C>> Gathers<C, T> {
    /// A consumer of `C` can flatten `T`.
    pub const YES: bool = true;
    /// The fields of `T` beside the parts of `C`.
    pub const PLAN: Option<&'static Plan> = T::PLAN;
}

impl<T> Nesting<Box<T>> {
    /// The type is a `Box`.
    pub const IS_BOX: bool = true;
}

impl<T> Nesting<Option<T>> {
    /// The type is an `Option`.
    pub const YES: bool = true;
}

impl<T> Nesting<Option<Option<T>>> {
    /// The type is an `Option` of an `Option`.
    pub const TWICE: bool = true;
}

/// The answers for types that lack the trait in question.
pub trait Fallback {
    /// Not a generated type.
    const TYPE: &'static Type =
        &Module { path: "", title: "", folder: None, has_marks: false }.declares(Form::Foreign, "");
    /// Not a type that driftlock knows.
    const HOLDS: &'static Holds = &Holds::Unknown;
    /// The type lacks the trait, or is no `Option`.
    const YES: bool = false;
    /// The type is no `Option` of an `Option`.
    const TWICE: bool = false;
    /// The type is no `Box`.
    const IS_BOX: bool = false;
    /// The type cannot be flattened.
    const PLAN: Option<&'static Plan> = None;
}

impl<C: ?Sized> Fallback for Inspect<C> {}
impl<Side, T: ?Sized> Fallback for Probe<Side, T, ()> {}
impl<From, To> Fallback for Keeps<From, To, ()> {}
impl<Side, From, To> Fallback for Links<Side, From, To, ()> {}
impl<C, T> Fallback for Gathers<C, T> {}
impl<T> Fallback for Nesting<T> {}
