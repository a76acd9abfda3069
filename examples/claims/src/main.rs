//! Plays the customer and the approver of one claim, and prints what they are sent and what is recorded.
//!
//! | Arguments | Does |
//! |---|---|
//! | none | The whole claim, with scripted models |
//! | `live URL` | The same with an OpenAI-compatible server, such as `http://127.0.0.1:8080/v1` |
//! | `crash FOLDER` | Approves the payment that waits there, and dies when the money has moved |

use std::path::Path;

use anyhow::{Context, Result, bail};
use claims::Desk;
use claims::mocks::{ACCOUNT, Case, Input, LETTER, Models};

const ID: &str = "C-1";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => play(Models::Scripted { down: Vec::new() }).await,
        ["live", url] => play(Models::Live(url.trim_end_matches('/').to_owned())).await,
        ["crash", folder] => crash(Path::new(folder)).await,
        _ => bail!("usage: claims [live URL | crash FOLDER]"),
    }
}

async fn play(models: Models) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (mut case, view) = (Case::new(folder.path(), ID), Case::new(folder.path(), ID));
    case.models = models;
    let desk = Desk::open(case).await?;

    desk.read(LETTER).await?;
    if !view.outbox().is_empty() {
        // A small model's claim often goes to review. The script stands in for the reviewer.
        Desk::open(Case::new(folder.path(), ID)).await?.read(LETTER).await?;
    }
    desk.settle(Input::GoOn).await?;
    if view.outbox().last().is_some_and(|line| line.starts_with("customer: ")) {
        desk.settle(Input::Message(ACCOUNT)).await?;
    }
    if let Some(digest) = &view.digest_to_approve() {
        desk.settle(Input::Yes { digest, person: "approver-3" }).await?;
    }

    println!("# Streamed\n{}\n\n# Sent\n\n{}\n", view.screen(), view.outbox().join("\n"));
    println!("# Recorded\n\n{}", std::fs::read_to_string(folder.path().join("trace.jsonl"))?);
    Ok(())
}

async fn crash(folder: &Path) -> Result<()> {
    let mut case = Case::new(folder, ID);
    case.bank.crashes = true;
    let digest = &case.digest_to_approve().context("no payment waits")?;
    Desk::open(case).await?.settle(Input::Yes { digest, person: "approver-3" }).await
}
