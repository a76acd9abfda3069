//! A set has a tool that its handler does not know.

use drift_tests::tool_sets::reading;
use driftlock_llm::tools::{Principal, Session};

struct Desk;

impl Session for Desk {
    fn principal(&self) -> Principal<'_> {
        Principal { tenant: "acme", id: "ada" }
    }
}

#[cfg(not(test))]
impl reading::Handler for Desk {}

fn main() {}
