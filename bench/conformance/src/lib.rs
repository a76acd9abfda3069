//! Sets of schemas with labelled documents.

mod cases;

pub use cases::{Case, Test, load};
