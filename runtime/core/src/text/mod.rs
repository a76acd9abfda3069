//! JSON as text: its tokens, its numbers and a flat parsed form. Nothing here knows a schema.
//!
//! A [`Document`] is a parsed text that keeps key order, exact numbers and every position. A [`Cursor`] reads one token
//! at a time, for decoders that build their own values.
//!
//! ```
//! use driftlock_core::Limits;
//! use driftlock_core::text::{Decimal, Document, pointer};
//!
//! let document = Document::parse(r#"{"order": {"total": 19.90}}"#, &Limits::STANDARD).unwrap();
//! let total = document.root().get("order").and_then(|order| order.get("total")).unwrap();
//! assert_eq!((total.source(), pointer(&total.path()).as_str()), ("19.90", "/order/total"));
//! assert_eq!(Decimal::new(total.source()), Decimal::new("1.99e1"));
//! ```

mod cursor;
mod decimal;
mod document;
mod names;
mod number;
mod parse;
mod path;
mod position;
mod scan;
mod short;
mod string;
mod syntax;
mod unescape;

pub use cursor::Cursor;
pub use decimal::{Decimal, Divisor};
pub(crate) use document::Kind;
pub use document::{Document, Items, Members, Value, View, to_u32};
pub use names::{NameIndex, Names, is_plain};
pub use number::{NumberToken, is_same_number, is_written_as, nearest_f64, survives_f64};
pub use parse::Malformed;
pub use path::{Step, pointer, pointer_key};
pub use position::{Position, Positions};
pub use scan::{needs_escape, plain_run_end};
pub(crate) use short::{hash_name, is_same_name};
pub use string::{push_escape, push_quoted};
pub use syntax::Syntax;
