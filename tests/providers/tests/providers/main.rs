//! Requests, responses and recovery, against bodies in each provider's documented form.

mod corrections;
mod endings;
mod errors;
mod evaluation;
mod fallback;
mod local_repair;
mod prompts;
mod recovery;
mod requests;
mod response_ids;
mod runtime_enums;
mod sending;
mod stops;
mod streams;
mod telemetry;
mod tool_calls;
mod turns;
mod usage;

use driftlock::{Export, Provider};
use driftlock_llm::{Answer, Failure, Response};
use provider_tests::Visit;

fn export(provider: Provider) -> Export<Visit> {
    let all = [
        Visit::OPENAI,
        Visit::OPENAI_RESPONSES,
        Visit::ANTHROPIC,
        Visit::GEMINI,
        Visit::LLAMA_CPP,
        Visit::VLLM,
        Visit::OLLAMA,
        Visit::OLLAMA_NATIVE,
        Visit::OPENAI_COMPATIBLE,
    ];
    all.into_iter().find(|export| export.provider() == provider).unwrap()
}

/// The outcome of a response to a request for a `Visit`, in a word or two.
fn outcome(response: &Response) -> String {
    match response.answer(export(response.provider())) {
        Ok(Answer::Value(_)) => "value".to_owned(),
        Ok(Answer::ToolCalls(_)) => "calls".to_owned(),
        Err(Failure::CutOff(cut)) => format!("cut {cut:?}"),
        Err(Failure::Provider(error)) => error.kind().as_str().to_owned(),
        Err(failure) => failure.code().to_owned(),
    }
}

fn read(provider: Provider, body: &serde_json::Value) -> Response {
    Response::read(provider, 200, body.to_string())
}
