//! Triages maintenance tickets with any server that speaks OpenAI's Chat Completions.
//!
//! ```sh
//! cargo run -p live                                          # recorded replies
//! cargo run -p live -- http://127.0.0.1:8080/v1 --stream     # a real model
//! ```

mod contracts {
    driftlock::include_contracts!();
}
mod server;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use contracts::triage::v1::Triage;
use contracts::triage::v1::prompts::Revision1;
use driftlock::{Route, Rules};
use driftlock_llm::{Attempt, Outcome, Recovery, Request, State, Telemetry};
use server::Server;

const TICKETS: &str = include_str!("../tickets.txt");

/// Triages maintenance tickets. `OPENAI_API_KEY` is sent to the server if it is set.
#[derive(Parser)]
struct Options {
    /// The server's base URL. For `https`, build with `--features ureq/rustls`.
    url: Option<String>,
    /// Which server it is, since each takes other keywords.
    #[arg(long, value_enum, default_value = "llama-cpp", requires = "url")]
    server: Kind,
    /// Another model than the prompt's own.
    #[arg(long, requires = "url")]
    model: Option<String>,
    /// Ask for event streams.
    #[arg(long, requires = "url")]
    stream: bool,
    /// Send no schema.
    #[arg(long, requires = "url")]
    unconstrained: bool,
    /// Append records with the raw replies to this file, for `cargo driftlock replay`.
    #[arg(long)]
    trace: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Openai,
    LlamaCpp,
    Vllm,
    Ollama,
}

fn request(options: &Options, ticket: &str) -> Request<Triage> {
    let export = match options.server {
        Kind::Openai => Triage::OPENAI,
        Kind::LlamaCpp => Triage::LLAMA_CPP,
        Kind::Vllm => Triage::VLLM,
        Kind::Ollama => Triage::OLLAMA,
    };
    let mut request = Request::new(export).prompt(&Revision1 { ticket }).token_limit(80);
    if let Some(model) = &options.model {
        request = request.model(model);
    }
    if options.stream {
        request = request.streamed();
    }
    if options.unconstrained { request.unconstrained() } else { request }
}

/// A small model likes to copy the place from the prompt's example, and no schema can tell.
fn rules() -> Rules<Triage, str> {
    Rules::<Triage, str>::new().rule("place_is_in_ticket", |triage, ticket, findings| {
        if triage.location.as_ref().is_some_and(|place| !ticket.to_lowercase().contains(&place.to_lowercase())) {
            findings.report(Route::Retry, "/location", "a place that the ticket names, or null", "another place");
        }
    })
}

/// Such as `schema, accepted`.
fn story(outcome: &Outcome<Triage>) -> String {
    outcome.attempts().iter().map(Attempt::code).collect::<Vec<_>>().join(", ")
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let telemetry = options.trace.as_ref().map_or(Ok(Telemetry::off()), Telemetry::to_file_with_raw_text)?;
    let mut server = options.url.as_deref().map_or_else(Server::recorded, Server::at);
    if options.url.is_none() {
        println!("No URL was given, so these are replies recorded from SmolLM2-135M, which was sent no schema.\n");
    }

    let (rules, mut counts) = (rules(), BTreeMap::<_, u32>::new());
    for ticket in TICKETS.lines().take(server.ticket_count()) {
        let recovery = Recovery::new(request(&options, ticket)).rules(&rules, ticket);
        let outcome = recovery.reasks(1).retries(2).token_ceiling(160).run(|request| server.send(request));
        telemetry.record(&outcome);
        *counts.entry((outcome.state.as_str(), story(&outcome))).or_default() += 1;

        println!("{ticket}\n  attempts: {} ({} tokens out)", story(&outcome), outcome.usage().output);
        match outcome.state {
            State::Accepted(answer) => println!("  {:?}", answer.value),
            State::Failed(failure) => return Err(failure.into()),
            state => println!("  {}: {}", state.as_str(), state.failure().map(ToString::to_string).unwrap_or_default()),
        }
    }

    println!();
    for ((state, story), count) in counts {
        println!("{count:3} {state} ({story})");
    }
    Ok(())
}
