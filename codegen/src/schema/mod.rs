//! From files to one graph of schemas, which answers every question about them.

pub(crate) mod bundle;
pub(crate) mod fingerprint;
pub(crate) mod graph;
pub(crate) mod interner;
pub(crate) mod library;
pub(crate) mod load;
pub(crate) mod open_enums;
mod openapi;
pub(crate) mod pattern;
pub(crate) mod resolve;
pub(crate) mod rust_name;
pub(crate) mod search;
