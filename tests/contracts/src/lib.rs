//! Generated code in a library, so that rustdoc, the doctests and the lints all see it.

#![warn(unused_qualifications)]

driftlock::include_contracts!();

/// A user's own type, which the settings put in place of a definition.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Point {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
}
