//! The one validator. It words every issue, and enforces what Rust types cannot carry.
//!
//! A whole text is checked with [`Node::validate`](crate::table::Node::validate). The types here are for the other
//! cases: many values of one document, a value that is still arriving, and a schema with no document at all.
//!
//! ```
//! use driftlock_core::table::{Keyword, Literal, Table};
//! use driftlock_core::validate::PartialValue;
//!
//! let table = Table::new("colour", &[&[Keyword::Enum(&[Literal::String("red"), Literal::String("green")])]]);
//! let mut string = PartialValue::of(table.node(0)).for_string();
//! assert!(string.take(&table, "gre").is_none());
//! assert!(string.take(&table, "y").is_some());
//! ```

mod alternatives;
mod applicable;
mod distance;
mod evaluated;
mod key_finder;
mod members;
mod outline;
mod partial;
mod union;
mod unique;
mod value_hasher;
mod violation;
mod walk;

pub use alternatives::PartialValue;
pub(crate) use applicable::Applicable;
pub use outline::PathSchemas;
pub use partial::PartialString;
pub use walk::Validator;
