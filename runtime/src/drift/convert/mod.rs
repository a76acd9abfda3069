//! The conversions that run once a field has been judged.

mod conversion;
mod error;
mod give;
mod take;

use std::fmt::Display;

pub(super) use conversion::{ABSENT_AS_NONE, ABSENT_OR_NULL_AS_NONE, CONVERT, KEEP, Link, NONE_AS_ABSENT, UNCHANGED};
pub use conversion::{Absent, Chosen, Gate, Given, Keep, Prepared, Taken, Then};
use conversion::{Conversion, Passed};
pub use error::ConvertError;
pub(super) use give::widened;
pub use give::{Give, Produces};
use serde_core::de::{Deserialize, Deserializer, Error};
pub(super) use take::Integer;
pub use take::{Assemble, Consumes, Gather, Take};

use super::describe::Described;
use super::slots::{Has, Owns};
use crate::codec::{Wire, validate};
use crate::{Omittable, Rejection};

/// `C`, or an error that rustc has already reported if the verdict `G` failed.
pub type Gated<G, C> = <G as Passed<C>>::Out;

/// The Rust type of the part `A` of `C`.
pub type Value<C, A> = <C as Has<A>>::Value;

/// The slots of `C`.
pub type Slots<C> = <C as Described>::Slots;

/// Takes a value apart.
#[inline]
pub fn open<C: Described>(value: C) -> C::Slots {
    value.open()
}

/// Whether the value that was opened is the variant `A`.
#[inline]
pub fn is<C: Owns<A>, A>(slots: &C::Slots) -> bool {
    C::has(slots)
}

/// Moves the part `A` out as it is.
///
/// # Panics
///
/// If the slot is empty. The verdicts let no part be read twice.
#[inline]
pub fn take<C: Has<A>, A>(slots: &mut C::Slots) -> C::Value {
    C::take(slots).expect("each part is read once")
}

/// Moves the part `A` out and converts it, for a consumer marked `try_from`.
///
/// # Errors
///
/// When `T` cannot hold the value.
#[inline]
pub fn try_read<C: Has<A>, A, R: Conversion<C::Value, T, Via>, T, Via>(
    slots: &mut C::Slots,
) -> Result<T, ConvertError> {
    within::<C, A, T>(R::run(take::<C, A>(slots)))
}

/// Moves the part `A` out and converts it to a type that holds every value the contract allows.
///
/// # Panics
///
/// If the value was built by hand, breaks its contract, and would change in `T`.
#[track_caller]
#[inline]
pub fn read<C: Has<A>, A, R: Conversion<C::Value, T, Via>, T, Via>(slots: &mut C::Slots) -> T {
    settled::<C, T>(try_read::<C, A, R, T, Via>(slots))
}

/// Reads a flattened consumer from the slots of the one that holds it.
///
/// # Errors
///
/// When it is marked `try_from` and cannot hold its values.
#[inline]
pub fn gather<C: Described, T: Gather<C, Slots = C::Slots>>(slots: &mut C::Slots) -> Result<T, ConvertError> {
    T::gather(slots)
}

/// The outcome of a conversion from `C` that no valid value can fail.
///
/// # Panics
///
/// If the value was built by hand, breaks its contract, and would change.
#[track_caller]
#[inline]
pub fn settled<C: Described, T>(outcome: Result<T, ConvertError>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => error.panic(C::TYPE),
    }
}

/// [`read`] for a plain field. It is the most common call by far, and with less to infer it is quicker to check.
#[track_caller]
#[inline]
pub fn read_plain<C: Has<A>, A, T: Take<C::Value, Via>, Via>(slots: &mut C::Slots) -> T {
    read::<C, A, Taken, T, Via>(slots)
}

/// Empty slots for a producer to fill.
#[must_use]
pub fn blank<C: Described>() -> C::Slots {
    C::Slots::default()
}

/// Fills the slot of the part `A`.
#[inline]
pub fn put<C: Owns<A>, A>(slots: &mut C::Slots, value: C::Value) {
    C::put(slots, value);
}

/// Converts a producer's field into the slot of the part `A`.
///
/// # Errors
///
/// When the part's Rust type cannot hold the value.
#[inline]
pub fn write<C: Owns<A>, A, R: Conversion<T, C::Value, Via>, T, Via>(
    slots: &mut C::Slots,
    value: T,
) -> Result<(), ConvertError> {
    C::put(slots, within::<C, A, _>(R::run(value))?);
    Ok(())
}

/// Builds the value from the slots that a producer has filled.
///
/// # Panics
///
/// If a required slot is empty. The verdicts let none be left out.
pub fn close<C: Described>(slots: C::Slots) -> C {
    C::close(slots).expect("each required part is supplied")
}

/// A property that a producer need not supply.
pub fn or_absent<T>(slot: Option<Omittable<T>>) -> Omittable<T> {
    slot.unwrap_or(Omittable::Absent)
}

/// The value of a variant that holds no data.
pub trait Bare {
    /// The one value.
    fn bare() -> Self;
}

impl Bare for () {
    fn bare() {}
}

impl<C: Described> Bare for C {
    fn bare() -> Self {
        close(blank::<C>())
    }
}

/// Chooses the variant `A`, which holds no data.
pub fn choose<C: Owns<A, Value: Bare>, A>(slots: &mut C::Slots) {
    C::put(slots, Bare::bare());
}

/// Places the outcome of a user's `try_with` function at the part `A`.
///
/// # Errors
///
/// When that function failed.
pub fn tried<C: Has<A>, A, T, E: Display>(outcome: Result<T, E>) -> Result<T, ConvertError> {
    within::<C, A, T>(outcome.map_err(|error| ConvertError::refused(&error)))
}

/// What a consumer marked `try_from` gives for a variant that it leaves out.
#[must_use]
pub fn left_out() -> ConvertError {
    ConvertError::left_out()
}

/// Words the error of a conversion from or to `C`.
///
/// # Errors
///
/// When there is one.
pub fn rejected<C: Described, T>(outcome: Result<T, ConvertError>) -> Result<T, Rejection> {
    outcome.map_err(|error| error.into_rejection(C::TYPE))
}

/// Checks what a producer has built against the contract.
///
/// # Errors
///
/// When it could not be built, or breaks the contract.
pub fn validated<C: Described + Wire>(outcome: Result<C, ConvertError>) -> Result<C, Rejection> {
    let value = rejected::<C, C>(outcome)?;
    validate(&value)?;
    Ok(value)
}

/// Reads a consumer by way of its contract.
///
/// # Errors
///
/// When the data breaks the contract, or the consumer cannot hold it.
pub fn deserialize<'de, C: Described + Deserialize<'de>, T: Consumes<C>, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    rejected::<C, T>(T::consume(C::deserialize(input)?)).map_err(Error::custom)
}

/// Stands in for code that an error has kept from being built.
///
/// # Panics
///
/// Always.
#[must_use]
pub fn stopped<T>() -> T {
    unreachable!("`cargo check` stops before this can run")
}

/// [`stopped`] by a verdict that always fails. Naming the verdict is what has rustc evaluate it.
#[must_use]
pub fn refused<Verdict: Passed<()>, T>() -> T {
    stopped()
}

#[inline]
fn within<C: Has<A>, A, T>(outcome: Result<T, ConvertError>) -> Result<T, ConvertError> {
    outcome.map_err(C::locate)
}
