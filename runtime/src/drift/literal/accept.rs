//! The conversions of `build!`. None can fail, and none changes a value.
//!
//! Each pair of types has at most one way through these impls, so that `Via` can be inferred. A value that two branches
//! of a union would take has two, and does not compile.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use crate::drift::convert::{Integer, close, widened};
use crate::drift::describe::Described;
use crate::drift::holds::{Formatted, Generated, for_tuples};
use crate::drift::slots::{Element, Here};
use crate::{FormatType, Json, Omittable};

/// The type of a field that can be given an `S`. `Mode` is [`Loosely`] or [`AsBranch`].
#[diagnostic::on_unimplemented(
    message = "`build!` cannot put a value of type `{S}` where `{Self}` belongs",
    label = "no conversion is sure to keep this value"
)]
pub trait Accepts<S, Via, Mode> {
    fn accept(value: S) -> Self;
}

/// The value of an optional key that can be given an `Option<S>`. It is [`Accepts`] with words for a common mistake.
#[diagnostic::on_unimplemented(
    message = "`build!` cannot put an `Option<{S}>` into an optional `{Self}`",
    label = "an `Option` stands for null, and not for an absent key",
    note = "to leave the key out for `None`, write `Omittable::absent_if_none(..)`"
)]
pub trait AcceptsOption<S, Via> {
    fn accept_option(value: Option<S>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<S, D: Accepts<Option<S>, Via, Loosely>, Via> AcceptsOption<S, Via> for D {
    fn accept_option(value: Option<S>) -> Self {
        D::accept(value)
    }
}

/// A [`Json`] takes any value that converts to one.
pub struct Loosely;

/// A [`Json`] takes only a `Json`, or it would compete with each other branch of its union.
pub struct AsBranch;

/// A generated union.
pub trait Union: Described {}

/// `Via` for a value that is put into a wrapper.
pub struct Wrapped<Via>(Via);

/// `Via` for a value that is taken out of a box.
pub struct Unboxed;

/// `Via` for a value that is put into a union.
pub struct Branch<Via>(Via);

/// `Via` for an integer.
pub struct Widened;

/// `Via` for a [`FormatType`] that becomes a string.
pub struct Written;

macro_rules! accepts {
    ($([$($generics:tt)*] $via:ty: $from:ty => $to:ty, |$value:pat_param| $body:expr;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<Mode, $($generics)*> Accepts<$from, $via, Mode> for $to {
            #[inline]
            fn accept($value: $from) -> Self {
                $body
            }
        }
    )+};
}

/// A number type of generated code, or one that the settings can put there.
pub trait Number {}

impl<T: Integer> Number for T {}
impl Number for u128 {}
impl Number for f64 {}

/// A string, owned or borrowed.
pub trait Text {
    fn into_string(self) -> String;
}

impl<T: AsRef<str> + ?Sized> Text for &T {
    fn into_string(self) -> String {
        self.as_ref().to_owned()
    }
}

macro_rules! owned_text {
    ($($text:ty),+) => {$(
        impl Text for $text {
            fn into_string(self) -> String {
                self.into()
            }
        }
    )+};
}

owned_text!(String, Box<str>, Cow<'_, str>);

accepts! {
    [] (): bool => bool, |value| value;
    [] (): () => (), |value| value;
    [] (): u128 => u128, |value| value;
    [] (): f64 => f64, |value| value;
    [] (): f32 => f64, |value| widened(value);
    [S: Integer, D: Number + From<S>] Widened: S => D, |value| D::from(value);
    [S: Text] (): S => String, |value| value.into_string();
    [S: FormatType] Written: S => String, |value| value.to_text();
    [D: FormatType] Formatted: D => D, |value| value;
    [D: Described] Generated: D => D, |value| value;
    [D: Described] Unboxed: Box<D> => D, |value| *value;

    [S, D: Accepts<S, Via, Mode>, Via] Wrapped<Via>: S => Box<D>, |value| Box::new(D::accept(value));
    [S, D: Accepts<S, Via, Mode>, Via] Wrapped<Via>: S => Option<D>, |value| Some(D::accept(value));
    [S, D: Accepts<S, Via, Mode>, Via] Wrapped<Via>: S => Omittable<D>, |value| Omittable::Present(D::accept(value));
    [S, D: Accepts<S, Via, Mode>, Via] (Via,): Option<S> => Option<D>, |value| value.map(D::accept);
    [S, D: Accepts<S, Via, Mode>, Via] (Via,): Omittable<S> => Omittable<D>, |value| value.map(D::accept);

    [S, D: Accepts<S, Via, Mode>, Via] (Via,): Vec<S> => Vec<D>, |items| items.into_iter().map(D::accept).collect();
    [S, D: Accepts<S, Via, Mode>, Via, const N: usize] (Via,): [S; N] => Vec<D>, |items| items.into_iter().map(D::accept).collect();
    [S: Clone, D: Accepts<S, Via, Mode>, Via] (Via,): &[S] => Vec<D>, |items| items.iter().cloned().map(D::accept).collect();
    [S: Clone, D: Accepts<S, Via, Mode>, Via] (Via,): &Vec<S> => Vec<D>, |items| items.iter().cloned().map(D::accept).collect();
    [S: Clone, D: Accepts<S, Via, Mode>, Via, const N: usize] (Via,): &[S; N] => Vec<D>, |items| items.iter().cloned().map(D::accept).collect();

    [K: Text, S, D: Accepts<S, Via, Mode>, Via] (Via,): BTreeMap<K, S> => BTreeMap<String, D>, |map| entries(map, D::accept);
    [K: Text, S, H, D: Accepts<S, Via, Mode>, Via] (Via,): HashMap<K, S, H> => BTreeMap<String, D>, |map| entries(map, D::accept);
    [] (): serde_json::Map<String, serde_json::Value> => BTreeMap<String, Json>, |map| entries(map, Json::from);

    [S, D: Union<Slots: HasBranch<S, Via>>, Via] Branch<Via>: S => D, |value| {
        let mut slots = D::Slots::default();
        slots.fill(value);
        close(slots)
    };
}

fn entries<K: Text, S, D>(map: impl IntoIterator<Item = (K, S)>, accept: fn(S) -> D) -> BTreeMap<String, D> {
    map.into_iter().map(|(key, value)| (key.into_string(), accept(value))).collect()
}

#[diagnostic::do_not_recommend]
impl<S: Into<Self>> Accepts<S, (), Loosely> for Json {
    fn accept(value: S) -> Self {
        value.into()
    }
}

#[diagnostic::do_not_recommend]
impl Accepts<Self, (), AsBranch> for Json {
    fn accept(value: Self) -> Self {
        value
    }
}

macro_rules! tuple {
    ($($index:tt $own:ident $other:ident $via:ident)+) => {
        accepts! {
            [$($own: Accepts<$other, $via, Mode>, $other, $via),+] ($($via,)+): ($($other,)+) => ($($own,)+),
            |value| ($($own::accept(value.$index),)+);
        }
    };
}

for_tuples!(tuple);

/// The slots of a union, of which the one that `Via` leads to takes an `S`.
pub trait HasBranch<S, Via> {
    fn fill(&mut self, value: S);
}

impl<S, D: Accepts<S, Via, AsBranch>, Via> HasBranch<S, (Here, Via)> for Option<D> {
    fn fill(&mut self, value: S) {
        *self = Some(D::accept(value));
    }
}

macro_rules! branches {
    ($all:tt $($index:tt $element:ident)+) => {$(
        branches!(@one $all $index $element);
    )+};
    (@one ($($all:ident),+) $index:tt $element:ident) => {
        impl<S, Via, $($all),+> HasBranch<S, Element<$index, Via>> for ($($all,)+)
        where
            $element: HasBranch<S, Via>,
        {
            fn fill(&mut self, value: S) {
                self.$index.fill(value);
            }
        }
    };
}

crate::drift::slots::for_slot_tuples!(branches);
