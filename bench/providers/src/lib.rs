//! A folder of recorded responses: a `requests.jsonl`, and the body that each request got.

mod contracts {
    driftlock::include_contracts!();
}

use std::path::Path;

use anyhow::Context;
pub use contracts::ticket::v1::Ticket;
use driftlock::Provider;
use serde::Deserialize;
use serde_json::Value;

/// One response, and what is known of its request.
pub struct Recorded {
    /// The name of its file.
    pub file: String,
    /// Whose API the endpoint has.
    pub provider: Provider,
    /// The HTTP status.
    pub status: u16,
    /// The request's limit on output tokens.
    pub token_limit: Option<u32>,
    /// The body as it came.
    pub body: String,
}

#[derive(Deserialize)]
struct Line {
    file: String,
    path: String,
    status: u16,
    request: Value,
}

/// Reads the folder that the program's first argument names.
///
/// # Errors
///
/// When there is no such argument, or a file cannot be read.
pub fn recorded() -> anyhow::Result<Vec<Recorded>> {
    let folder = std::env::args().nth(1).context("name a folder that has a `requests.jsonl`")?;
    let read = |file: &str| std::fs::read_to_string(Path::new(&folder).join(file)).with_context(|| file.to_owned());
    let parse = |line: &str| {
        let Line { file, path, status, request } = serde_json::from_str(line)?;
        let (provider, limit) = match path.as_str() {
            "/v1/messages" => (Provider::Anthropic, "max_tokens"),
            "/v1/responses" => (Provider::OpenAiResponses, "max_output_tokens"),
            _ => (Provider::LlamaCpp, "max_tokens"),
        };
        let token_limit = serde_json::from_value(request[limit].clone())?;
        Ok(Recorded { body: read(&file)?, file, provider, status, token_limit })
    };
    read("requests.jsonl")?.lines().map(parse).collect()
}
