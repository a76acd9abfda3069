//! `rig`.
//!
//! Its `output_schema` rewrites a schema, so the export goes in as additional parameters.

use std::error::Error;

use driftlock::{Prompt, Provider, Reply};
use driftlock_llm::{Answer, Failure, Response};
use rig_core::completion::CompletionRequest;
use rig_core::providers::openai::{OpenAI, OpenAIConfig};
use serde_json::Value;

use crate::contracts::triage::v1::Triage;
use crate::contracts::triage::v1::prompts::Revision1;

pub fn client(base_url: &str, key: &str) -> OpenAI {
    OpenAIConfig::new(key).with_base_url(base_url).client()
}

/// The outer error is rig's.
pub async fn triage(client: &OpenAI, ticket: &str) -> Result<Result<Answer<Reply<Triage>>, Failure>, Box<dyn Error>> {
    let format: Value = serde_json::from_str(Triage::OPENAI.request())?;
    let request = CompletionRequest::new(Revision1 { ticket }.render()).additional_params(format);
    let body = client.chat("gpt-4.1-mini").call(request).await?.raw;
    Ok(Response::read(Provider::OpenAi, 200, body.to_string()).answer(Triage::OPENAI))
}
