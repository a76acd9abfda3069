//! What tools need and a `build.rs` does not.

#[cfg(feature = "schemars")]
pub(crate) mod adopt;
pub(crate) mod catalog;
pub(crate) mod fix;
pub(crate) mod freshness;
pub(crate) mod rewrite;
pub(crate) mod sample;
pub(crate) mod specimens;
pub(crate) mod survey;
