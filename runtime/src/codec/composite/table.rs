//! A table of members: nested tuples, which are walked beside those of the slots.
//!
//! Once a walk is inlined, the index of each member is a constant, and the walk is one jump to the member's code.

use std::borrow::Cow;
use std::ops::ControlFlow;

use driftlock_core::pattern::Pattern;

use super::Layout;
use crate::codec::{Decoded, Reader, Writer};

/// A table with more members than this is entered by ranges. Where nothing is inlined, each table is.
const FLAT: usize = if cfg!(debug_assertions) { 1 } else { 128 };

/// One member, or a tuple of such tables, with the `Slots` that it fills. `index` is that of its first member.
pub trait Members<Slots>: 'static {
    /// How many members there are.
    const LEN: usize;
    /// Whether one of them takes keys that the struct does not list.
    const TAKES_OTHER_KEYS: bool = false;
    /// Whether one of them takes all further items.
    const TAKES_FURTHER_ITEMS: bool = false;
    /// Which of them have been read.
    type Seen: Default;
    /// A reference to the value of each.
    type Values<'v>;

    /// Reads the member whose turn it is, if it is here.
    fn read<'a, S: Selector<'a>>(
        &self,
        index: usize,
        slots: Option<&mut Slots>,
        seen: &mut Self::Seen,
        turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>>;

    /// Reads the value of a key that the struct does not list, if a member here takes it.
    #[inline]
    fn read_other<'a, S: Selector<'a>>(
        &self,
        _index: usize,
        _slots: Option<&mut Slots>,
        _seen: &mut Self::Seen,
        _key: &mut Cow<'a, str>,
        _turn: &mut Turn<'_, 'a, S>,
    ) -> ControlFlow<Decoded<()>> {
        ControlFlow::Continue(())
    }

    /// A bit for each listed key that has been read, as far as the bits go.
    #[inline]
    fn present(_seen: &Self::Seen) -> u128 {
        0
    }

    /// Says whether each required member has been read, and fills the empty slots of the others.
    fn finish(&self, slots: Option<&mut Slots>, seen: &Self::Seen) -> bool;

    /// Writes the values.
    fn write(&self, values: Self::Values<'_>, writing: &mut Writing<'_>);
}

/// What a reader wants of a member.
pub enum Need {
    /// Its value, in its slot.
    Value,
    /// Only to know that it is valid.
    Verdict,
    /// Nothing more: it has read the member itself.
    Nothing,
}

/// Says what is wanted of each member. The constants keep code that is never run from being instantiated.
pub trait Selector<'a> {
    /// Whether it may need a value.
    const EVER_BUILDS: bool = true;
    /// Whether it may need only a verdict.
    const EVER_CHECKS: bool = true;

    /// Is called where the value of the member at `index` starts.
    ///
    /// # Errors
    ///
    /// When it reads the value itself, and that is wrong.
    fn select(&mut self, index: usize, input: &mut Reader<'a>) -> Decoded<Need>;
}

pub(super) struct Everything;

impl<'a> Selector<'a> for Everything {
    const EVER_CHECKS: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(&mut self, _: usize, _: &mut Reader<'a>) -> Decoded<Need> {
        Ok(Need::Value)
    }
}

pub(super) struct NoValues;

impl<'a> Selector<'a> for NoValues {
    const EVER_BUILDS: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(&mut self, _: usize, _: &mut Reader<'a>) -> Decoded<Need> {
        Ok(Need::Verdict)
    }
}

impl<'a, F: FnMut(usize, &mut Reader<'a>) -> Decoded<Need>> Selector<'a> for F {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(&mut self, index: usize, input: &mut Reader<'a>) -> Decoded<Need> {
        self(index, input)
    }
}

/// The reading of one member, and perhaps of a run: those that follow it in schema order, as models write them.
///
/// In a run each key is a comparison with a constant, and there is no look-up.
pub struct Turn<'t, 'a, S> {
    pub(super) input: &'t mut Reader<'a>,
    pub(super) selector: &'t mut S,
    /// The member whose value comes next.
    pub(super) first: usize,
    pub(super) may_run: bool,
    pub(super) is_running: bool,
}

impl<'t, 'a, S> Turn<'t, 'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn at(first: usize, input: &'t mut Reader<'a>, selector: &'t mut S) -> Self {
        Self { input, selector, first, may_run: false, is_running: false }
    }
}

/// The writing of one struct.
pub struct Writing<'w> {
    pub(super) layout: Layout,
    pub(super) output: &'w mut Writer,
    /// Whether an item has been left out.
    pub(super) has_gap: bool,
    /// The pattern of the map that has been written first.
    pub(super) first_pattern: Option<&'static Pattern<'static>>,
}

impl<'w> Writing<'w> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(layout: Layout, output: &'w mut Writer) -> Self {
        Self { layout, output, has_gap: false, first_pattern: None }
    }
}

/// A tuple that has an element at `INDEX`.
pub trait Pick<const INDEX: usize> {
    /// That element.
    type Element: 'static;

    /// Lends it.
    fn pick(&self) -> &Self::Element;
}

macro_rules! tables {
    ($([$($index:tt $member:ident $slot:ident)*])+) => {$(
        #[allow(unused_variables, unused_mut, unused_assignments, reason = "the empty tuple walks nothing")]
        impl<$($slot, $member: Members<$slot>),*> Members<($($slot,)*)> for ($($member,)*) {
            const LEN: usize = 0 $(+ $member::LEN)*;
            const TAKES_OTHER_KEYS: bool = false $(|| $member::TAKES_OTHER_KEYS)*;
            const TAKES_FURTHER_ITEMS: bool = false $(|| $member::TAKES_FURTHER_ITEMS)*;
            type Seen = ($($member::Seen,)*);
            type Values<'v> = ($($member::Values<'v>,)*);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read<'a, S: Selector<'a>>(
                &self,
                mut index: usize,
                mut slots: Option<&mut ($($slot,)*)>,
                seen: &mut Self::Seen,
                turn: &mut Turn<'_, 'a, S>,
            ) -> ControlFlow<Decoded<()>> {
                $(
                    if Self::LEN <= FLAT || $member::TAKES_FURTHER_ITEMS || turn.first < index + $member::LEN {
                        let slots = match &mut slots { Some(slots) => Some(&mut slots.$index), None => None };
                        self.$index.read(index, slots, &mut seen.$index, turn)?;
                    }
                    index += $member::LEN;
                )*
                ControlFlow::Continue(())
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_other<'a, S: Selector<'a>>(
                &self,
                mut index: usize,
                mut slots: Option<&mut ($($slot,)*)>,
                seen: &mut Self::Seen,
                key: &mut Cow<'a, str>,
                turn: &mut Turn<'_, 'a, S>,
            ) -> ControlFlow<Decoded<()>> {
                $(
                    if $member::TAKES_OTHER_KEYS {
                        let slots = match &mut slots { Some(slots) => Some(&mut slots.$index), None => None };
                        self.$index.read_other(index, slots, &mut seen.$index, key, turn)?;
                    }
                    index += $member::LEN;
                )*
                ControlFlow::Continue(())
            }

            #[inline]
            fn present(seen: &Self::Seen) -> u128 {
                let (mut bits, mut index) = (0, 0);
                $(
                    if index < u128::BITS as usize {
                        bits |= $member::present(&seen.$index) << index;
                    }
                    index += $member::LEN;
                )*
                bits
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn finish(&self, mut slots: Option<&mut ($($slot,)*)>, seen: &Self::Seen) -> bool {
                true $(& {
                    let slots = match &mut slots { Some(slots) => Some(&mut slots.$index), None => None };
                    self.$index.finish(slots, &seen.$index)
                })*
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write(&self, values: Self::Values<'_>, writing: &mut Writing<'_>) {
                $(self.$index.write(values.$index, writing);)*
            }
        }

        tables!(@picks ($($member),*) $($index $member)*);
    )+};
    (@picks $all:tt $($index:tt $member:ident)*) => {$(
        tables!(@pick $all $index $member);
    )*};
    (@pick ($($all:ident),+) $index:tt $member:ident) => {
        impl<$($all: 'static),+> Pick<$index> for ($($all,)+) {
            type Element = $member;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn pick(&self) -> &$member {
                &self.$index
            }
        }
    };
}

tables! {
    []
    [0 M0 S0]
    [0 M0 S0 1 M1 S1]
    [0 M0 S0 1 M1 S1 2 M2 S2]
    [0 M0 S0 1 M1 S1 2 M2 S2 3 M3 S3]
    [0 M0 S0 1 M1 S1 2 M2 S2 3 M3 S3 4 M4 S4]
    [0 M0 S0 1 M1 S1 2 M2 S2 3 M3 S3 4 M4 S4 5 M5 S5]
    [0 M0 S0 1 M1 S1 2 M2 S2 3 M3 S3 4 M4 S4 5 M5 S5 6 M6 S6]
    [0 M0 S0 1 M1 S1 2 M2 S2 3 M3 S3 4 M4 S4 5 M5 S5 6 M6 S6 7 M7 S7]
}
