//! The record of a person's correction. `docs/stored-formats.md` describes it.

use std::collections::BTreeSet;

use driftlock::Contract;
use driftlock::low_level::schema_of;
use serde::Serialize;

use super::event::json;
use super::record::{FORMAT, OriginRecord, now};
use super::{Ids, Mode, Telemetry, counters};
use crate::Correction;

const EVENT: &str = "corrected";

#[derive(Serialize)]
struct CorrectionRecord<'a> {
    driftlock_trace: u64,
    time: String,
    #[serde(skip_serializing_if = "Ids::is_empty")]
    ids: &'a Ids,
    event: &'static str,
    contract: &'static str,
    version: &'static str,
    fingerprint: &'static str,
    corrected_by: &'a str,
    origins: BTreeSet<OriginRecord>,
    waived: &'a [&'static str],
}

impl Telemetry {
    /// Records that `person` has corrected or approved an answer: which paths, with what origin, and which rules were
    /// waived. The record has no value. `person` is written as it is.
    pub fn record_correction<T: Contract>(&self, correction: &Correction<T>, person: &str) {
        if self.mode == Mode::Off {
            return;
        }
        let (origins, waived) = (OriginRecord::all(&correction.origins, schema_of::<T>()), correction.waived());
        tracing::info!(
            target: "driftlock::audit",
            ids = %json(&self.ids),
            event = EVENT,
            contract = T::NAME,
            version = T::VERSION,
            corrected_by = person,
            origins = %json(&origins),
            waived = %json(&waived),
            "a person corrected an answer"
        );
        counters::count_correction(T::NAME, T::VERSION, !origins.is_empty());
        self.write_line(&CorrectionRecord {
            driftlock_trace: FORMAT,
            time: now(),
            ids: &self.ids,
            event: EVENT,
            contract: T::NAME,
            version: T::VERSION,
            fingerprint: T::FINGERPRINT,
            corrected_by: person,
            origins,
            waived,
        });
    }
}
