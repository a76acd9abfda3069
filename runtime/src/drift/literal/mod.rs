//! What `build!` expands to.
//!
//! It fills the same slots as a producer, so it needs no generated code of its own. One verdict says that the literal
//! is complete, and one for each field gives its slot.

mod accept;
mod target;

use std::marker::PhantomData;

pub use accept::Union;
use target::Target;
pub use target::{NoList, OneList};

use super::describe::Described;
use super::slots::{At, Has, Owns};

/// Builds a generated struct from a literal that names only what matters.
///
/// ```text
/// let request = driftlock::build!(CallToolRequest {
///     id: 7,                                              // into the union of string and integer
///     params: CallToolRequestParams { name: "search" },   // a literal inside is built the same way
/// });                                                     // `jsonrpc` and `method` are constants
/// ```
///
/// | A field that is not named | Becomes |
/// |---|---|
/// | An [`Omittable`](crate::Omittable) | `Absent` |
/// | A required constant | That constant |
/// | The undeclared keys | Empty |
/// | Any other, nullable or not | A compile error that cites the schema |
///
/// A value is converted where nothing is lost: a `&str` to a `String`, an integer to a wider one, a value into an
/// `Option`, an `Omittable` or a `Box`, a branch into its union, and each item of a list or map. An `Option` always
/// stands for null, so it goes into a key that is only optional by
/// [`Omittable::absent_if_none`](crate::Omittable::absent_if_none).
///
/// The literal of a type that is not generated goes in parentheses. Bounds and patterns are checked when the value is
/// written, or by [`Contract::validate`](crate::Contract::validate).
#[macro_export]
macro_rules! build {
    ($($literal:tt)*) => {
        $crate::__private::drift::build!([$crate] $($literal)*)
    };
}

/// The fields of a `C` that have been given so far.
pub struct Draft<C: Described>(C::Slots);

/// The field with the index that a verdict has found.
#[derive(Clone, Copy)]
pub struct Field<const INDEX: usize>;

/// Starts a literal.
#[must_use]
pub fn draft<C: Described>() -> Draft<C> {
    Draft(C::Slots::default())
}

impl<C: Described> Draft<C> {
    /// Fills in the rest.
    pub fn finish(self) -> C {
        super::close(self.0)
    }
}

impl<const INDEX: usize> Field<INDEX> {
    /// The type of the field. `_access` is never called. It shows the field to editors and to the lint `deprecated`.
    pub fn target<C: Has<At<INDEX>>>(self, _: &Draft<C>, _access: fn(&C) -> &C::Value) -> Target<C::Value> {
        Target(PhantomData)
    }

    /// Gives the field its value.
    #[inline]
    pub fn set<C: Owns<At<INDEX>>>(self, draft: &mut Draft<C>, value: C::Value) {
        C::put(&mut draft.0, value);
    }
}
