//! Contracts for the tests of `#[derive(Consumer)]` and `#[derive(Producer)]`.

driftlock::include_contracts!();

/// A type that the settings put in place of a definition, and that driftlock knows nothing of.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Colour(pub String);
