//! How a consumer reads text directly: by its contract's own table, with only the parts that it uses built.
//!
//! As in [`probe`](super::probe), an inherent item stands where the types allow the direct way, and a trait's otherwise.

use std::marker::PhantomData;

use super::convert::{Consumes, rejected};
use super::describe::Described;
use super::judge::Plan;
use super::lend::{Borrowing, FromText, LendMember, converted};
use super::probe::Fallback;
use super::slots::{At, Element, Has, Here, SlotPath};
use crate::Rejection;
use crate::codec::{
    Composite, DecodeVariant, Decoded, Named, Need, Pick, Reader, Required, Wire, choose, read_instead, read_struct,
};

/// Reads a whole document as the consumer `T` of `C`.
///
/// # Errors
///
/// When the text is not a valid document, or the consumer cannot hold it.
#[inline]
pub fn from_json<'t, C, T>(text: &'t str) -> Result<T, Rejection>
where
    C: Described + Wire,
    T: FromText<'t, C, Borrowing> + Consumes<C>,
{
    read_instead(text, T::read, |value| rejected::<C, T>(T::consume(value)))
}

/// How many parts the contract of a plan has.
#[must_use]
pub const fn part_count(plan: &Plan) -> usize {
    plan.contract.parts.len()
}

/// Which parts of its contract a plan uses.
#[must_use]
pub const fn used<const N: usize>(plan: &Plan) -> [bool; N] {
    let (mut used, mut index) = ([false; N], 0);
    while index < N {
        used[index] = plan.uses(index);
        index += 1;
    }
    used
}

/// Whether `index` is that of the part `A`.
#[cfg_attr(not(debug_assertions), inline(always))]
#[must_use]
pub fn is_part<C: Has<A>, A>(index: usize) -> bool {
    index == C::INDEX
}

/// Reads a struct. `lend` says whether it has read the part at an index, and if not, one that is `used` goes into its slot.
///
/// # Errors
///
/// When the text or the value is wrong.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read_parts<'t, C: Composite>(
    input: &mut Reader<'t>,
    slots: &mut C::Slots,
    used: &[bool],
    mut lend: impl FnMut(&mut Reader<'t>, usize) -> Decoded<bool>,
) -> Decoded<()> {
    read_struct::<C, _>(
        input,
        Some(slots),
        &mut selector(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index, input| match (used.get(index), lend(input, index)?) {
                (_, true) => Ok(Need::Nothing),
                (Some(true), false) => Ok(Need::Value),
                _ => Ok(Need::Verdict),
            },
        ),
    )
}

/// Gives a closure its signature.
#[cfg_attr(not(debug_assertions), inline(always))]
fn selector<'t, F: FnMut(usize, &mut Reader<'t>) -> Decoded<Need>>(select: F) -> F {
    select
}

/// A table that has a member at the end of `Path`.
pub trait Reach<Path> {
    type Member: 'static;

    fn reach(&'static self) -> &'static Self::Member;
}

impl<T: 'static> Reach<Here> for T {
    type Member = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(&'static self) -> &'static T {
        self
    }
}

impl<const INDEX: usize, Rest, T: Pick<INDEX, Element: Reach<Rest>>> Reach<Element<INDEX, Rest>> for T {
    type Member = <T::Element as Reach<Rest>>::Member;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(&'static self) -> &'static Self::Member {
        self.pick().reach()
    }
}

/// A generated type that has a member in its table for the part `A`.
pub trait HasMember<A> {
    type Member: 'static;

    fn member() -> &'static Self::Member;
}

impl<C: Described + Composite, const INDEX: usize> HasMember<At<INDEX>> for C
where
    C::Places: SlotPath<INDEX>,
    C::Members: Reach<<C::Places as SlotPath<INDEX>>::Path>,
{
    type Member = <C::Members as Reach<<C::Places as SlotPath<INDEX>>::Path>>::Member;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member() -> &'static Self::Member {
        C::MEMBERS.reach()
    }
}

/// `lend`: reads the part `A` of `C` as the field `T`, whose conversion is `R`.
pub struct Lender<'t, C, A, R, T, Mode, Via>(PhantomData<(&'t (), C, A, R, T, Mode, Via)>);

impl<'t, C: Has<A> + HasMember<A>, A, R, T, Mode, Via> Lender<'t, C, A, R, T, Mode, Via>
where
    C::Member: LendMember<'t, C::Value, R, T, Mode, Via>,
{
    /// Reads the value that comes next into `field`, and says that it has.
    ///
    /// # Errors
    ///
    /// When the value is wrong, or the field cannot hold it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lend(input: &mut Reader<'t>, field: &mut Option<T>) -> Decoded<bool> {
        *field = Some(C::member().lend(input)?);
        Ok(true)
    }
}

/// A field that has to go by way of its generated type.
pub trait Indirect<'t, T> {
    /// Reads nothing, and says so.
    ///
    /// # Errors
    ///
    /// Never.
    #[inline]
    fn lend(_: &mut Reader<'t>, _: &mut Option<T>) -> Decoded<bool> {
        Ok(false)
    }
}

impl<'t, C, A, R, T, Mode> Indirect<'t, T> for Lender<'t, C, A, R, T, Mode, ()> {}

/// `YES`: whether the variant `A` of `C` is a generated type, and nothing more is asked of it.
pub struct HoldsNamed<C, A>(PhantomData<(C, A)>);

impl<C: HasMember<A, Member = Required<Named>>, A> HoldsNamed<C, A> {
    /// It is.
    pub const YES: bool = true;
}

impl<C, A> Fallback for HoldsNamed<C, A> {}

/// `read`: reads a `C` as the enum `T`.
pub struct Variants<C, T>(PhantomData<(C, T)>);

impl<C: DecodeVariant, T: Consumes<C>> Variants<C, T> {
    /// `lend` may read the variant with an index. Where it does not, the variant is built and converted.
    ///
    /// # Errors
    ///
    /// When the value is wrong, or the enum cannot hold it.
    #[inline]
    pub fn read<'t>(
        input: &mut Reader<'t>,
        mut lend: impl FnMut(&mut Reader<'t>, usize) -> Decoded<Option<T>>,
    ) -> Decoded<T> {
        choose::<C, T>(input, |input, index| match lend(input, index)? {
            Some(value) => Ok(value),
            None => converted(T::consume(C::decode_variant(input, index)?), input),
        })
    }
}

/// An enum of constants, which has nothing to lend.
pub trait Whole<C: Wire, T: Consumes<C>> {
    /// Builds the value, and converts it.
    ///
    /// # Errors
    ///
    /// When the value is wrong, or the enum cannot hold it.
    #[inline]
    fn read<'t>(input: &mut Reader<'t>, _: impl FnMut(&mut Reader<'t>, usize) -> Decoded<Option<T>>) -> Decoded<T> {
        converted(T::consume(C::decode(input)?), input)
    }
}

impl<C: Wire, T: Consumes<C>> Whole<C, T> for Variants<C, T> {}
