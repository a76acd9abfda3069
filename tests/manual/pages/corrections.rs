use std::io::Write;
use contracts::triage::v1::Triage;
use driftlock_llm::{Failure, Outcome, State, Telemetry};
fn dispatch(_: Triage) {}
fn queue_for_a_person(_: Failure, _: &str) {}
let (outcome, telemetry, rules): (Outcome<Triage>, Telemetry, driftlock::Rules<Triage, str>) = given();
let (stored_text, ticket, mut samples): (&str, &str, std::fs::File) = given();
