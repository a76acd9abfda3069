//! Strict, fast JSON contracts.

mod format;
mod format_type;
mod omittable;
mod pattern;

pub use format_type::FormatType;
pub use omittable::Omittable;

/// Support for generated code and for driftlock's own crates. Not a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use crate::pattern::{Dfa, Nfa, Pattern};

    /// The standard formats.
    pub mod format {
        pub use crate::format::*;
    }

    /// What the build step needs to compile a pattern.
    pub mod pattern {
        pub use crate::pattern::*;
    }
}
