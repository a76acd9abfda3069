//! driftlock beside `async-openai`, `rig` and `axum`. Each module has the glue for one of them.
//!
//! It runs against a stand-in for a provider on the loopback interface: `cargo run -p ecosystem`.

mod contracts {
    driftlock::include_contracts!();
}
mod stand_in;
#[cfg(test)]
mod tests;
mod with_async_openai;
mod with_axum;
mod with_rig;

use stand_in::{ANSWER, StandIn, TOO_URGENT, completion};

const TICKET: &str = "A main has burst on Station Road.";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let provider = StandIn::start([completion(TOO_URGENT, "stop"), completion(ANSWER, "stop")]).await?;
    let outcome = with_async_openai::triage(&with_async_openai::client(&provider.url, "key"), TICKET).await;
    println!("async-openai, after {} attempts: {:?}", outcome.attempts().len(), outcome.state);

    let provider = StandIn::start([completion(ANSWER, "length")]).await?;
    println!("rig: {:?}", with_rig::triage(&with_rig::client(&provider.url, "key"), TICKET).await?);

    let url = stand_in::serve(with_axum::app()).await?;
    let response = reqwest::Client::new().post(format!("{url}/triages")).body(TOO_URGENT).send().await?;
    println!("axum: {} {}", response.status(), response.text().await?);
    Ok(())
}
