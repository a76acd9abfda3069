//! JSON as text: its tokens, its numbers and a flat parsed form. Nothing here knows a schema.

mod cursor;
mod decimal;
mod document;
mod number;
mod parse;
mod position;
mod scan;
mod string;
mod syntax;

pub(crate) use cursor::Cursor;
pub use decimal::{Decimal, Divisor};
pub(crate) use document::narrow;
pub use document::{Document, Items, Members, Step, Value, View};
pub use number::nearest_f64;
pub(crate) use number::{NumberToken, survives_f64};
pub use parse::Malformed;
pub use position::Position;
pub(crate) use position::Positions;
pub(crate) use scan::{needs_escape, plain_run_end};
pub(crate) use string::push_escape;
pub use string::push_quoted;
pub use syntax::Syntax;
