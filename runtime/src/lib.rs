//! Strict, fast JSON contracts.

mod format_type;
mod omittable;

pub use format_type::FormatType;
pub use omittable::Omittable;

/// Support for generated code and for driftlock's own crates. Not a stable interface.
#[doc(hidden)]
pub mod __private {}
