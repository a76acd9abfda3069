//! The handler is given arguments that have passed no gate.

use drift_tests::read_note::v2::ReadNote;
use driftlock_llm::tools::{Cleared, Failure, Handle};

async fn right(desk: &impl Handle<ReadNote>, call: Cleared<'_, ReadNote>) -> Result<String, Failure> {
    desk.run(call).await
}

#[cfg(not(test))]
async fn wrong(desk: &impl Handle<ReadNote>, arguments: &ReadNote) -> Result<String, Failure> {
    desk.run(Cleared { arguments, attempt: &(), confirmed_by: None }).await
}

fn main() {}
