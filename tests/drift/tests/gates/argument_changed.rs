//! An argument accepts other values than before, and has the same Rust type.

use drift_tests::read_note::v2::ReadNote;
use driftlock_llm::tools::{Cleared, Decision, Handle, Principal, Session, ToolError, arguments};

struct Desk;

impl Session for Desk {
    fn principal(&self) -> Principal<'_> {
        Principal { tenant: "acme", id: "ada" }
    }
}

impl Handle<ReadNote> for Desk {
    #[cfg(test)]
    type WrittenFor = arguments!(ReadNote { folder: "793adf", title: "d13c17" });
    #[cfg(not(test))]
    type WrittenFor = arguments!(ReadNote { title: "d13c17", folder: "0c11d7" });

    async fn scope(&self, _: &ReadNote) -> Result<Decision, ToolError> {
        Ok(Decision::Allow)
    }

    async fn run(&self, call: Cleared<'_, ReadNote>) -> Result<String, ToolError> {
        Ok(call.title.clone())
    }
}

fn main() {}
