//! A call of a tool that writes is run straight after the shape gate.

use drift_tests::send_note::v1::SendNote;
use driftlock_llm::tools::{Call, Idempotent, Outcome};

async fn right(call: Call<'_, SendNote>, desk: &impl Idempotent<SendNote>) -> Result<Outcome, Outcome> {
    Ok(call.scope(desk).await?.run().await)
}

#[cfg(not(test))]
async fn wrong(call: Call<'_, SendNote>, desk: &impl Idempotent<SendNote>) -> Result<Outcome, Outcome> {
    Ok(call.run().await)
}

fn main() {}
