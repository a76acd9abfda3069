//! `async-openai`, with its `byot` feature.
//!
//! Its own request type would sort the schema's keys, and its own response type fails on a stop reason
//! that is not OpenAI's. It retries 429 and 5xx by itself, so no `retries` are asked for here.

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use driftlock_llm::{Outcome, ProviderError, Recovery, Request, Response};
use serde_json::{Value, json};

use crate::contracts::triage::v1::Triage;
use crate::contracts::triage::v1::prompts::Revision1;

pub fn client(base_url: &str, key: &str) -> Client<OpenAIConfig> {
    Client::with_config(OpenAIConfig::new().with_api_base(base_url).with_api_key(key))
}

pub async fn triage(client: &Client<OpenAIConfig>, ticket: &str) -> Outcome<Triage> {
    let request = Request::new(Triage::OPENAI).prompt(&Revision1 { ticket });
    Recovery::new(request).reasks(1).run_async(|request| send(client, request), tokio::time::sleep).await
}

async fn send(client: &Client<OpenAIConfig>, request: Request<Triage>) -> Result<Response, ProviderError> {
    match client.chat().create_byot::<_, Value>(&request).await {
        Ok(body) => Ok(request.read(200, body.to_string())),
        Err(OpenAIError::ApiError(sent)) => {
            Ok(request.read(sent.status_code.into(), json!({"error": sent.api_error}).to_string()))
        }
        Err(error) => Err(ProviderError::permanent(error)),
    }
}
