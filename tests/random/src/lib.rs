//! The types of seeded random schemas, behind one interface.

use driftlock::low_level::{check_quickly, decode_carefully, decode_quickly};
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
    /// Whether each quick pass, if it gets through a document, gives the verdict and the value that the guided pass does.
    pub passes_agree: fn(&str) -> bool,
    /// Makes valid and malformed documents.
    pub specimens: fn() -> Result<Vec<Specimen>, Rejection>,
}

impl Subject {
    const fn of<C: Contract + PartialEq>() -> Self {
        Self {
            schema: C::SCHEMA,
            round_trip: |text| C::from_json(text).map(|value| value.to_json()),
            passes_agree: |text| {
                let careful = decode_carefully::<C>(text, &C::LIMITS);
                (careful.is_ok() || !check_quickly::<C>(text, &C::LIMITS))
                    && decode_quickly(text, &C::LIMITS).is_none_or(|value| careful == Ok(value))
            },
            specimens: || specimens::<C>(&[]),
        }
    }
}

/// Every generated contract.
pub const SUBJECTS: &[Subject] = include!(concat!(env!("OUT_DIR"), "/subjects.rs"));
