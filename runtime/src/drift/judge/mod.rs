//! The verdicts, which rustc evaluates during `cargo check`.
//!
//! Each is `#[track_caller]`, so its panic is reported at the token that the derive gave the call.
//! Each has a type parameter `After` that it does not use: when that type rests on a verdict that has
//! failed, rustc evaluates nothing, and one mistake stays one error.
//!
//! The compiler's interpreter is slow. Code that passes does little here, and words are built only
//! for code that fails.

#![expect(clippy::missing_panics_doc, reason = "a verdict's panic is its compile error")]
#![expect(clippy::must_use_candidate, reason = "only the derives call these")]

mod buffer;
mod coverage;
mod explain;
mod flatten;
mod form;
mod literal;
mod message;
mod mismatch;
mod names;
mod paths;
mod plan;
mod strings;
mod types;
mod wording;

pub use coverage::covered;
pub use flatten::flattens;
pub use form::{bare, fields, suits};
pub use literal::{complete, named};
pub use names::{find, ignored};
pub use paths::{all_layers, lifted, object, own_layers, when_present};
pub use plan::{Flattened, ItemKind, Plan, Side, binding, pairing, resolve};
pub use types::{FieldFacts, absent, defaulted, fits, fits_plainly, generic};
