//! A process for the ledger's tests to start, pause and kill.
//!
//! `ledger-worker LEDGER JOURNAL LEASE_MILLISECONDS PLAN KEY...` prints `ready`, waits for a line, opens
//! the ledger and saves under each key. It prints `KEY STATUS COURSE RESULT` for each, and then waits for a line.

use std::time::Duration;

use tool_tests::{Clerk, Conduct, Journal, Point, office, open, saving};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [place, journal, lease, plan, keys @ ..] = &arguments[..] else { return Err("too few arguments".into()) };
    let conduct = match plan.as_str() {
        "together" => Conduct::Wait(Duration::from_millis(100)),
        "in-turn" => Conduct::Work,
        "scope" => Conduct::Pause(Point::Scope),
        "before" => Conduct::Pause(Point::BeforeEffect),
        "during" => Conduct::Pause(Point::DuringEffect),
        "after" => Conduct::Pause(Point::AfterEffect),
        _ => return Err("unknown plan".into()),
    };
    println!("ready");
    std::io::stdin().read_line(&mut String::new())?;

    let ledger = open(place).await?.with_lease(Duration::from_millis(lease.parse()?)).with_wait(Duration::from_mins(1));
    let clerk = Clerk { conduct, ..Clerk::new(ledger, Journal(journal.into())) };
    for keys in keys.chunks(if plan == "together" { keys.len() } else { 1 }) {
        let calls: Vec<_> = keys.iter().map(|key| saving(key)).collect();
        for (key, outcome) in keys.iter().zip(office::OPENAI.with_all().run_all(&clerk, &calls).await) {
            println!(
                "{key} {} {} {}",
                outcome.status(),
                outcome.course().as_str(),
                outcome.result_json().unwrap_or("-")
            );
        }
    }
    std::io::stdin().read_line(&mut String::new())?;
    Ok(())
}
