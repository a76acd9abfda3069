//! `cargo run --release -p tool-speed`, on the tools of `examples/tools`.
//!
//! Under `.ci/postgres`, it measures that server's ledger too.

mod desk;
mod gates;
mod ledger;

mod contracts {
    driftlock::include_contracts!();
}

use std::error::Error;

use driftlock_llm::ledger::Ledger;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let desk = desk::Desk(Ledger::sqlite(folder.path().join("ledger.db")).await?);
    gates::measure(&desk).await;

    println!("\n| Ledger | Calls at once | New calls a second | Repeats a second |\n|---|--:|--:|--:|");
    ledger::measure("SQLite", &desk).await;
    if let Ok(url) = std::env::var("DRIFTLOCK_TEST_POSTGRES") {
        ledger::measure("PostgreSQL", &desk::Desk(Ledger::postgres(&url).await?)).await;
    }
    Ok(())
}
