//! What each provider's API sends and takes, one file for each.

mod anthropic;
mod chat;
mod draft;
mod error;
mod field;
mod forms;
mod gemini;
mod mcp;
mod ollama;
mod responses;
mod results;
mod turn;

use driftlock::Provider;

pub(crate) use self::draft::{Draft, Stop};
pub(crate) use self::error::{error_in, is_success, kind_of_status, read_error};
pub(crate) use self::field::Field;
pub(crate) use self::forms::{ChoiceForm, Forms, Marks, Part, list};
pub(crate) use self::gemini::join_turns;
pub(crate) use self::results::read_results;
pub(crate) use self::turn::object_or_wrapped;
use self::turn::{JsonBuilder, ModelTurn};
use crate::{ToolCall, ToolResult};

/// One API. Several providers may speak it.
pub(crate) struct Api {
    pub(crate) read_body: fn(Field<'_>, &mut Draft),
    pub(crate) read_event: fn(Field<'_>, &mut Draft),
    /// The messages that stand for the model's turn in the next request, from its pieces, its text and its calls.
    pub(crate) write_turn: fn(ModelTurn, &str, &[ToolCall]) -> Vec<String>,
    /// Whether a stream is one JSON value to a line, and not server-sent events.
    pub(crate) streams_lines: bool,
    pub(crate) layout: Layout,
    pub(crate) forms: Forms,
    pub(crate) requirements: Requirements,
}

/// What a provider demands of a request, and what it cannot do safely.
#[derive(Clone, Copy)]
pub(crate) struct Requirements {
    pub(crate) required_keys: &'static [RequiredKey],
    /// The HTTP headers that the body is written for.
    pub(crate) headers: &'static [(&'static str, &'static str)],
    /// Whether a model of this name can still call a tool in a request that has an output schema.
    pub(crate) calls_under_schema: fn(Option<&str>) -> bool,
    /// The default context window in tokens, if the server silently drops what does not fit and cannot be told not to.
    pub(crate) silent_window: Option<u32>,
    /// What is left of a turn once the system prompt, the tools or the messages before it have changed.
    pub(crate) drop_signed_thinking: fn(String) -> Option<String>,
    /// A tool's result in the form that its call in the model's turn needs.
    pub(crate) fit_results: fn(&[String], &mut [serde_json::Value]),
}

/// A member without which a body is refused.
pub(crate) struct RequiredKey {
    /// Any one of these will do.
    pub(crate) keys: &'static [&'static str],
    pub(crate) message: &'static str,
}

impl RequiredKey {
    const MODEL: Self = Self { keys: &["model"], message: "it names no model; call `Request::model`" };
    const TURNS: Self = Self { keys: &["messages"], message: "it has no message; call `Request::prompt` or `user`" };
}

/// Where the parts of a request go in its body.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The key of the model's name, unless that goes in the URL.
    pub(crate) model: Option<&'static str>,
    /// The key of the system prompt, unless that is the first turn.
    pub(crate) system: Option<&'static str>,
    pub(crate) turns: &'static str,
    /// The model's role in a turn.
    pub(crate) assistant: &'static str,
    /// Whether text is written as `parts`, and not as `content`.
    pub(crate) has_parts: bool,
    /// The key of the object that holds the generation settings, unless the body does.
    pub(crate) settings: Option<&'static str>,
    /// The setting that limits the output.
    pub(crate) token_limit: &'static str,
    /// The members that ask for one whole body.
    pub(crate) whole: &'static str,
    /// The members that ask for a stream.
    pub(crate) streamed: &'static str,
}

impl Api {
    pub(crate) fn of(provider: Provider) -> &'static Self {
        match provider {
            Provider::OpenAi => &chat::OPENAI,
            Provider::OpenAiResponses => &responses::API,
            Provider::Anthropic => &anthropic::API,
            Provider::Gemini => &gemini::API,
            Provider::Ollama => &ollama::COMPATIBLE,
            Provider::OllamaNative => &ollama::API,
            Provider::Mcp => &mcp::API,
            Provider::LlamaCpp => &chat::LLAMA_CPP,
            Provider::OpenAiCompatible => &chat::GENERIC,
            _ => &chat::COMPATIBLE,
        }
    }

    /// The messages with the results of one turn.
    pub(crate) fn results(&self, results: &[ToolResult]) -> Vec<serde_json::Value> {
        if results.is_empty() { Vec::new() } else { (self.forms.results)(results) }
    }
}
