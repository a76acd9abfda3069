//! The types that generated structs hold, where the standard library has none.

mod format_type;
mod json;
mod json_access;
mod json_interop;
mod methods;
mod never;
mod object;
mod omittable;

pub use format_type::FormatType;
pub use json::{Json, Number};
pub use never::Never;
pub use object::JsonObject;
pub use omittable::Omittable;
