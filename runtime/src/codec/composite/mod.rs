//! Generated structs and unions, which are read, checked and written by one table of their members.

mod choice;
mod macros;
mod member;
mod table;

use std::ops::{ControlFlow, RangeInclusive};

use driftlock_core::table::{KeyRule, Node};
use driftlock_core::text::NameIndex;

pub use self::choice::{Choice, DecodeVariant, Selection, check_union, choose};
pub use self::member::{Conditional, Further, Optional, Required, Rest};
use self::table::{Everything, NoValues, Turn, Writing};
pub use self::table::{Members, Need, Pick, Selector};
use super::reader::Key;
use super::{Decoded, Failed, Reader, Writer};

/// How many keys an object has whose members are read in runs.
const RUN_LENGTHS: RangeInclusive<usize> = 2..=24;

/// A generated struct or union.
pub trait Composite: 'static {
    /// An `Option` for each field or variant, in nested tuples.
    type Slots: Default;
    /// A codec for each, in tuples that are nested alike.
    type Members: Members<Self::Slots>;
    /// The codecs.
    const MEMBERS: &'static Self::Members;
    /// How the members stand in JSON.
    const LAYOUT: Layout;
    /// What the validator has to add.
    const PROOF: Proof;
}

/// How the members of a [`Composite`] stand in JSON.
#[derive(Clone, Copy)]
pub enum Layout {
    /// As an object, whose first members have these keys.
    Object(NameIndex<'static>),
    /// As the items of an array.
    Array,
    /// The one member is the whole value.
    Value,
    /// One of the members is the whole value.
    Union(Choice),
}

/// When the validator has to judge a value too, because its schema says more than its codecs enforce.
#[derive(Clone, Copy)]
pub enum Proof {
    /// The codecs enforce all of it.
    Never,
    /// It is a `oneOf` whose branches overlap only in objects that have an undeclared key.
    WithUndeclaredKeys(Node<'static>),
    /// It is a struct whose schema says more only about which keys it has. In reading, the rule stands for the schema.
    Keys(Node<'static>, &'static KeyRule<'static>),
    /// Each value is judged.
    Always(Node<'static>),
}

impl Proof {
    /// Has `read` read a value, and the validator judge it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<'a, T>(self, input: &mut Reader<'a>, mut read: impl FnMut(&mut Reader<'a>) -> Decoded<T>) -> Decoded<T> {
        match self {
            Self::Never => {}
            Self::WithUndeclaredKeys(node) => {
                if let Some(value) = input.without_undeclared_keys(node, &mut read)? {
                    return Ok(value);
                }
            }
            Self::Keys(node, _) | Self::Always(node) => input.prove(node)?,
        }
        read(input)
    }

    /// Has `write` write a value, and the validator judge it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write(self, output: &mut Writer, write: impl FnOnce(&mut Writer)) {
        match self {
            Self::Never => write(output),
            Self::WithUndeclaredKeys(_) => output.one_of(write),
            Self::Keys(node, _) | Self::Always(node) => output.checked(node, write),
        }
    }
}

impl Reader<'_> {
    /// Has the validator judge the next value, which is no union, if `proof` asks for that.
    ///
    /// # Errors
    ///
    /// When it refuses the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn prove_if(&mut self, proof: Proof) -> Decoded<()> {
        match proof {
            Proof::Never | Proof::Keys(..) => Ok(()),
            Proof::WithUndeclaredKeys(node) | Proof::Always(node) => self.prove(node),
        }
    }
}

/// Reads a struct, and has `close` build it from its slots.
///
/// # Errors
///
/// When the text or the value is wrong.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn decode_struct<T: Composite>(input: &mut Reader<'_>, close: impl FnOnce(T::Slots) -> Option<T>) -> Decoded<T> {
    let mut slots = T::Slots::default();
    read_struct::<T, _>(input, Some(&mut slots), &mut Everything)?;
    close(slots).ok_or(Failed)
}

/// Reads past a struct.
///
/// # Errors
///
/// When the text or the value is wrong.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check_struct<T: Composite>(input: &mut Reader<'_>) -> Decoded<()> {
    read_struct::<T, _>(input, None, &mut NoValues)
}

/// Reads the members of a struct, and puts those that `selector` needs into `slots`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read_struct<'a, T: Composite, S: Selector<'a>>(
    input: &mut Reader<'a>,
    mut slots: Option<&mut T::Slots>,
    selector: &mut S,
) -> Decoded<()> {
    input.prove_if(T::PROOF)?;
    let (members, seen) = (T::MEMBERS, &mut Default::default());
    // Constant conditions, so that only the code for this layout is instantiated.
    if const { matches!(T::LAYOUT, Layout::Object(_)) } {
        let Layout::Object(keys) = T::LAYOUT else { return Err(Failed) };
        let (mut expected, mut others, mark) = (0, OtherKeys::default(), input.hashes.mark());
        input.entries(
            *b"{}",
            #[cfg_attr(not(debug_assertions), inline(always))]
            |input| match input.key(keys, &mut expected)? {
                Key::Declared(first) => {
                    let may_run = expected == 1 && RUN_LENGTHS.contains(&keys.count());
                    let turn = &mut Turn { input, selector: &mut *selector, first, may_run, is_running: false };
                    // A run may reach the end of the table.
                    members.read(0, slots.as_deref_mut(), seen, turn).break_value().unwrap_or(Ok(()))
                }
                Key::Other(mut key) => {
                    if let Proof::Keys(_, rule) = T::PROOF {
                        others.note(rule, &key, keys.count());
                    }
                    let turn = &mut Turn::at(0, input, &mut *selector);
                    taken(members.read_other(0, slots.as_deref_mut(), seen, &mut key, turn))
                }
            },
        )?;
        if S::EVER_CHECKS && T::Members::TAKES_OTHER_KEYS {
            input.require_distinct_keys(mark)?;
        }
        if const { matches!(T::PROOF, Proof::Keys(..)) } {
            let Proof::Keys(_, rule) = T::PROOF else { return Err(Failed) };
            others.require(rule, T::Members::present(seen))?;
        }
    } else if const { matches!(T::LAYOUT, Layout::Array) } {
        input.array(|input, index| {
            taken(members.read(0, slots.as_deref_mut(), seen, &mut Turn::at(index, input, &mut *selector)))
        })?;
    } else {
        taken(members.read(0, slots.as_deref_mut(), seen, &mut Turn::at(0, input, selector)))?;
    }
    // Only a reader of some of the members takes them from their slots one by one.
    let unsettled = slots.filter(|_| S::EVER_CHECKS);
    if members.finish(unsettled, seen) { Ok(()) } else { Err(Failed) }
}

/// What a [`KeyRule`] has to know of the keys that a struct does not list.
#[derive(Default)]
struct OtherKeys {
    count: usize,
    /// A bit for each that the rule names.
    present: u128,
}

impl OtherKeys {
    /// The struct's own `listed` keys take the first bits.
    #[inline]
    fn note(&mut self, rule: &KeyRule<'_>, key: &str, listed: usize) {
        self.count += 1;
        if let Some(index) = rule.unlisted.iter().position(|&named| named == key) {
            self.present |= 1 << (listed + index);
        }
    }

    /// Judges the object. `listed` has a bit for each of the struct's own keys that it has.
    #[inline]
    fn require(&self, rule: &KeyRule<'_>, listed: u128) -> Decoded<()> {
        let size = listed.count_ones() as usize + self.count;
        if rule.term.holds(listed | self.present, size) { Ok(()) } else { Err(Failed) }
    }
}

/// The outcome of offering a value to the members, of which one has to take it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn taken(flow: ControlFlow<Decoded<()>>) -> Decoded<()> {
    flow.break_value().unwrap_or(Err(Failed))
}

/// Writes a struct, given a reference to each of its fields.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encode_struct<T: Composite>(values: <T::Members as Members<T::Slots>>::Values<'_>, output: &mut Writer) {
    T::PROOF.write(output, |output| {
        let write = |output: &mut Writer| T::MEMBERS.write(values, &mut Writing::new(T::LAYOUT, output));
        if const { matches!(T::LAYOUT, Layout::Object(_)) } {
            output.object(write);
        } else if const { matches!(T::LAYOUT, Layout::Array) } {
            output.array(|array| write(array.output));
        } else {
            write(output);
        }
    });
}
