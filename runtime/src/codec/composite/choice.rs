//! Which variant of a union a value belongs to.

use std::any::TypeId;

use driftlock_core::table::{Node, Types};

use super::table::{Members, NoValues, Turn};
use super::{Composite, Layout, taken};
use crate::codec::{Decoded, Failed, Preference, Reader};

/// A generated union.
pub trait DecodeVariant: Composite + Sized {
    /// Reads the next value as the variant with an index.
    ///
    /// # Errors
    ///
    /// When it does not fit that variant.
    fn decode_variant(input: &mut Reader<'_>, index: usize) -> Decoded<Self>;
}

/// How to tell the variants of a union apart.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The key whose label selects the variant of an object.
    pub tag: Option<&'static str>,
    /// How to choose among variants that may accept the same object.
    pub preference: Option<&'static Preference<'static>>,
    /// One for each variant. Without a tag or a preference, they are tried in order.
    pub selections: &'static [Selection],
}

/// How the decoder knows that a value belongs to a variant.
#[derive(Clone, Copy)]
pub enum Selection {
    /// The tag has one of these labels.
    Tag(&'static [&'static str]),
    /// The tag has a label of no other variant.
    OtherTag,
    /// No later variant takes these types.
    Type(Types),
    /// It has one of these types, and fits this schema. A candidate of the preference is also tried for objects.
    Attempt(Types, Node<'static>),
}

/// Has `read` read the next value as the variant of `T` with an index. It may be called for several in turn.
///
/// # Errors
///
/// When the value fits no variant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn choose<'a, T: Composite, R>(
    input: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>, usize) -> Decoded<R>,
) -> Decoded<R> {
    T::PROOF.read(
        input,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |input| {
            let Layout::Union(Choice { tag, preference, selections }) = T::LAYOUT else { return Err(Failed) };
            let next = input.next_types();
            if let Some(tag) = tag.filter(|_| next == Types::OBJECT) {
                let label = input.tag(tag)?;
                let has_label = |own: &Selection| matches!(own, Selection::Tag(labels) if labels.contains(&&*label));
                let other = || selections.iter().rposition(|own| matches!(own, Selection::OtherTag));
                return read(input, selections.iter().position(has_label).or_else(other).ok_or(Failed)?);
            }
            if const { matches!(T::LAYOUT, Layout::Union(Choice { preference: Some(_), .. })) }
                && let Some(preference) = preference.filter(|_| next == Types::OBJECT)
                && let Some(value) = input.best_fit(preference, |input, index| match selections[index] {
                    Selection::Attempt(_, node) => input.attempt(node, |input| read(input, index)),
                    _ => Ok(None),
                })?
            {
                return Ok(value);
            }
            let (place, mut reason) = ((input.cursor.at, TypeId::of::<T>()), None);
            for (index, selection) in selections.iter().enumerate() {
                match *selection {
                    Selection::Type(types) if types.overlaps(next) => {
                        return read(input, index).map_err(|Failed| input.lose(place, reason));
                    }
                    Selection::Attempt(types, node) if types.overlaps(next) => {
                        input.require_not_lost(place)?;
                        if let Some(value) = input.attempt(node, |input| read(input, index))? {
                            return Ok(value);
                        }
                        reason = reason.or(input.unrepresentable.take());
                    }
                    _ => {}
                }
            }
            Err(input.lose(place, reason))
        },
    )
}

/// Reads past a union.
///
/// # Errors
///
/// When the value fits no variant.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn check_union<T: Composite>(input: &mut Reader<'_>) -> Decoded<()> {
    choose::<T, ()>(input, |input, index| {
        taken(T::MEMBERS.read(0, None, &mut Default::default(), &mut Turn::at(index, input, &mut NoValues)))
    })
}
