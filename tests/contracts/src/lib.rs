//! Generated code in a library, so that rustdoc, the doctests and the lints all see it.

#![warn(unused_qualifications)]

pub mod direct;

driftlock::include_contracts!();

/// A user's own type, which the settings put in place of a definition.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Point {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
}

/// A user's own number, which keeps every digit.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount(pub String);

impl driftlock::FormatType for Amount {
    const FORMATS: &'static [&'static str] = &["amount"];

    fn from_text(literal: &str) -> Option<Self> {
        Some(Self(literal.to_owned()))
    }

    fn to_text(&self) -> String {
        self.0.clone()
    }
}
