//! Reaches the parts of a generated type by index.
//!
//! The parts sit in a tree of tuples, so that a type needs one impl and not one for each field.

use std::marker::PhantomData;

use super::convert::ConvertError;
use super::describe::Described;

/// The index of a part, as a type.
pub struct At<const INDEX: usize>;

/// A generated type that has the part `A`.
pub trait Has<A>: Described {
    /// The index in [`Type::parts`](super::Type::parts).
    const INDEX: usize;
    /// The part's Rust type.
    type Value;

    /// Empties the slot.
    fn take(slots: &mut Self::Slots) -> Option<Self::Value>;

    /// Puts the way to the part in front of an error's path.
    fn locate(error: ConvertError) -> ConvertError {
        error.in_part(Self::TYPE, Self::INDEX)
    }
}

/// A generated type whose part `A` has a slot of its own, and not one inside another part.
pub trait Owns<A>: Has<A> {
    /// Whether the slot is filled.
    fn has(slots: &Self::Slots) -> bool;
    /// Fills the slot.
    fn put(slots: &mut Self::Slots, value: Self::Value);
}

impl<C: Described, const INDEX: usize> Has<At<INDEX>> for C
where
    C::Places: SlotPath<INDEX>,
    C::Slots: Walk<<C::Places as SlotPath<INDEX>>::Path>,
{
    const INDEX: usize = INDEX;
    type Value = <C::Slots as Walk<<C::Places as SlotPath<INDEX>>::Path>>::Value;

    #[inline]
    fn take(slots: &mut Self::Slots) -> Option<Self::Value> {
        slots.take()
    }
}

impl<C: Described, const INDEX: usize> Owns<At<INDEX>> for C
where
    C::Places: SlotPath<INDEX>,
    C::Slots: Walk<<C::Places as SlotPath<INDEX>>::Path>,
{
    #[inline]
    fn has(slots: &Self::Slots) -> bool {
        slots.has()
    }

    #[inline]
    fn put(slots: &mut Self::Slots, value: Self::Value) {
        slots.put(value);
    }
}

/// A table from indexes to paths. Stable Rust cannot work out the digits of a const parameter.
pub trait SlotPath<const INDEX: usize> {
    /// [`Element`]s that end in [`Here`].
    type Path;
}

/// Into the `N`th element of a tuple, then along `Rest`.
pub struct Element<const N: usize, Rest>(PhantomData<Rest>);

/// The end of a path.
pub struct Here;

/// Implements [`SlotPath`] from lines of `index: digits`.
#[doc(hidden)]
#[macro_export]
macro_rules! __driftlock_places {
    ($table:ty; $($index:literal: $($digit:literal)+),+) => {$(
        impl $crate::__private::drift::SlotPath<$index> for $table {
            type Path = $crate::__driftlock_places!(@path $($digit)+);
        }
    )+};
    (@path) => { $crate::__private::drift::Here };
    (@path $digit:literal $($rest:literal)*) => {
        $crate::__private::drift::Element<$digit, $crate::__driftlock_places!(@path $($rest)*)>
    };
}

/// The slot paths of up to 64 parts, two tuples deep. A wider type brings its own table.
pub struct Narrow;

__driftlock_places! { Narrow;
    0: 0 0, 1: 0 1, 2: 0 2, 3: 0 3, 4: 0 4, 5: 0 5, 6: 0 6, 7: 0 7,
    8: 1 0, 9: 1 1, 10: 1 2, 11: 1 3, 12: 1 4, 13: 1 5, 14: 1 6, 15: 1 7,
    16: 2 0, 17: 2 1, 18: 2 2, 19: 2 3, 20: 2 4, 21: 2 5, 22: 2 6, 23: 2 7,
    24: 3 0, 25: 3 1, 26: 3 2, 27: 3 3, 28: 3 4, 29: 3 5, 30: 3 6, 31: 3 7,
    32: 4 0, 33: 4 1, 34: 4 2, 35: 4 3, 36: 4 4, 37: 4 5, 38: 4 6, 39: 4 7,
    40: 5 0, 41: 5 1, 42: 5 2, 43: 5 3, 44: 5 4, 45: 5 5, 46: 5 6, 47: 5 7,
    48: 6 0, 49: 6 1, 50: 6 2, 51: 6 3, 52: 6 4, 53: 6 5, 54: 6 6, 55: 6 7,
    56: 7 0, 57: 7 1, 58: 7 2, 59: 7 3, 60: 7 4, 61: 7 5, 62: 7 6, 63: 7 7
}

/// Slots that have one at the end of `Path`.
pub trait Walk<Path> {
    type Value;

    fn has(&self) -> bool;
    fn take(&mut self) -> Option<Self::Value>;
    fn put(&mut self, value: Self::Value);
}

impl<T> Walk<Here> for Option<T> {
    type Value = T;

    #[inline]
    fn has(&self) -> bool {
        self.is_some()
    }

    #[inline]
    fn take(&mut self) -> Option<T> {
        Option::take(self)
    }

    #[inline]
    fn put(&mut self, value: T) {
        *self = Some(value);
    }
}

/// Calls `$each` for every tuple of slots: with its elements in parentheses, and then each after its index.
macro_rules! for_slot_tuples {
    ($each:ident) => {
        $each!((A) 0 A);
        $each!((A, B) 0 A 1 B);
        $each!((A, B, C) 0 A 1 B 2 C);
        $each!((A, B, C, D) 0 A 1 B 2 C 3 D);
        $each!((A, B, C, D, E) 0 A 1 B 2 C 3 D 4 E);
        $each!((A, B, C, D, E, F) 0 A 1 B 2 C 3 D 4 E 5 F);
        $each!((A, B, C, D, E, F, G) 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
        $each!((A, B, C, D, E, F, G, H) 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
    };
}
pub(super) use for_slot_tuples;

macro_rules! walk {
    ($all:tt $($index:tt $element:ident)+) => {$(
        walk!(@one $all $index $element);
    )+};
    (@one ($($all:ident),+) $index:tt $element:ident) => {
        impl<Rest, $($all),+> Walk<Element<$index, Rest>> for ($($all,)+)
        where
            $element: Walk<Rest>,
        {
            type Value = $element::Value;

            #[inline]
            fn has(&self) -> bool {
                self.$index.has()
            }

            #[inline]
            fn take(&mut self) -> Option<Self::Value> {
                self.$index.take()
            }

            #[inline]
            fn put(&mut self, value: Self::Value) {
                self.$index.put(value);
            }
        }
    };
}

for_slot_tuples!(walk);

/// The slots of an enum of unit variants: the index of the variant.
#[derive(Default)]
pub struct Label(pub usize);

/// The slot paths of an enum of unit variants.
pub struct Labels;

impl<const INDEX: usize> SlotPath<INDEX> for Labels {
    type Path = At<INDEX>;
}

impl<const INDEX: usize> Walk<At<INDEX>> for Label {
    type Value = ();

    #[inline]
    fn has(&self) -> bool {
        self.0 == INDEX
    }

    #[inline]
    fn take(&mut self) -> Option<()> {
        (self.0 == INDEX).then_some(())
    }

    #[inline]
    fn put(&mut self, (): ()) {
        self.0 = INDEX;
    }
}
