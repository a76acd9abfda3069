//! A tool has a new version with another argument.

use drift_tests::tool_sets::reading;
use driftlock_llm::tools::{Cleared, Decision, Failure, Handle, Principal, Session};

#[cfg(not(test))]
use drift_tests::read_note::v1::ReadNote;
#[cfg(test)]
use drift_tests::read_note::v2::ReadNote;

struct Desk;

impl Session for Desk {
    fn principal(&self) -> Principal<'_> {
        Principal { tenant: "acme", id: "ada" }
    }
}

impl Handle<ReadNote> for Desk {
    async fn scope(&self, _: &ReadNote) -> Result<Decision, Failure> {
        Ok(Decision::Allow)
    }

    async fn run(&self, call: Cleared<'_, ReadNote>) -> Result<String, Failure> {
        Ok(call.title.clone())
    }
}

impl reading::Handler for Desk {}

fn main() {}
