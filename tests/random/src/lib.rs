//! The types of seeded random schemas, behind one interface.

use driftlock::{Contract, Rejection};
use driftlock_build::{Specimen, specimens};

mod contracts {
    include!(concat!(env!("OUT_DIR"), "/contracts.rs"));
}

/// One generated contract.
pub struct Subject {
    /// Its schema.
    pub schema: &'static str,
    /// Reads a document, and writes it back if it was accepted.
    pub round_trip: fn(&str) -> Result<Result<String, Rejection>, Rejection>,
    /// Makes valid and malformed documents.
    pub specimens: fn() -> Result<Vec<Specimen>, Rejection>,
}

impl Subject {
    const fn of<C: Contract>() -> Self {
        Self {
            schema: C::SCHEMA,
            round_trip: |text| C::from_json(text).map(|value| value.to_json()),
            specimens: || specimens::<C>(&[]),
        }
    }
}

/// Every generated contract.
pub const SUBJECTS: &[Subject] = include!(concat!(env!("OUT_DIR"), "/subjects.rs"));
