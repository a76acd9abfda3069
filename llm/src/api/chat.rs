//! OpenAI's Chat Completions, which llama.cpp, vLLM and Ollama also speak.

use super::{Api, Draft, Field, Layout, Stop};
use crate::{Cut, ErrorKind, Usage};

pub(super) const LAYOUT: Layout = Layout {
    model: Some("model"),
    system: None,
    turns: "messages",
    assistant: "assistant",
    has_parts: false,
    settings: None,
    token_limit: "max_tokens",
    whole: "{}",
    streamed: r#"{"stream":true,"stream_options":{"include_usage":true}}"#,
};

pub(super) const COMPATIBLE: Api = Api { read_body, read_event, streams_lines: false, layout: LAYOUT };

/// OpenAI's reasoning models refuse `max_tokens`, and not every other server knows its successor.
pub(super) const OPENAI: Api = Api { layout: Layout { token_limit: "max_completion_tokens", ..LAYOUT }, ..COMPATIBLE };

const STOPS: &[(&str, Stop)] = &[
    ("stop", Stop::Done),
    ("tool_calls", Stop::Calls),
    ("function_call", Stop::Calls),
    ("length", Stop::Cut(Cut::TokenLimit)),
    ("content_filter", Stop::Blocked),
    // vLLM's own.
    ("abort", Stop::Error(ErrorKind::Interrupted)),
    ("error", Stop::Error(ErrorKind::Unavailable)),
    ("repetition", Stop::Cut(Cut::Stopped)),
];

fn read_body(body: Field<'_>, draft: &mut Draft) {
    let choices = body.get("choices");
    if let Some(choice) = choices.first_alternative() {
        let message = choice.get("message");
        if !message.is_present() && choice.get("finish_reason").text() == Some("stop") {
            draft.lacks("message");
        }
        read_words(message, draft);
        for call in calls(message) {
            draft.start_call(0, call.id, call.name.unwrap_or_default(), call.arguments);
        }
        draft.stop_for(choice.get("finish_reason"), STOPS);
    } else if choices.is_list() {
        draft.stop_as(Stop::Done, choices);
    } else {
        draft.lacks("choices");
    }
    read_totals(body, draft);
}

fn read_event(chunk: Field<'_>, draft: &mut Draft) {
    if let Some(choice) = chunk.get("choices").first_alternative() {
        let delta = choice.get("delta");
        read_words(delta, draft);
        for Call { index, id, name, arguments } in calls(delta) {
            // Some servers give every call the index 0, and tell them apart only by their ids.
            let is_another = |open: &str| id.text().is_some_and(|id| !id.is_empty() && id != open);
            match draft.open_call(index) {
                Some(open) if !open.id.as_deref().is_some_and(is_another) => draft.extend_call(index, name, arguments),
                _ => draft.start_call(index, id, name.unwrap_or_default(), arguments),
            }
        }
        draft.stop_for(choice.get("finish_reason"), STOPS);
    }
    read_totals(chunk, draft);
}

fn read_words(message: Field<'_>, draft: &mut Draft) {
    let content = message.get("content");
    draft.say(content);
    for part in content.items() {
        match part.get("type").text() {
            Some("text") => draft.say(part.get("text")),
            Some("refusal") => draft.refuse(part.get("refusal")),
            _ => {}
        }
    }
    draft.refuse(message.get("refusal"));
}

/// A call, or in a stream a piece of one.
struct Call<'a> {
    index: u64,
    id: Field<'a>,
    name: Option<&'a str>,
    arguments: &'a str,
}

fn calls(message: Field<'_>) -> impl Iterator<Item = Call<'_>> {
    let listed = message.get("tool_calls").items().map(|call| (call, call.get("function").or(call.get("custom"))));
    let deprecated = Some(message.get("function_call")).filter(|call| call.is_present()).map(|call| (call, call));
    listed.chain(deprecated).map(|(call, function)| Call {
        index: call.get("index").count(),
        id: call.get("id"),
        name: function.get("name").text(),
        arguments: function.get("arguments").or(function.get("input")).embedded_json(),
    })
}

fn read_totals(body: Field<'_>, draft: &mut Draft) {
    draft.name_model(body.get("model"));
    let usage = body.get("usage");
    if usage.is_present() {
        draft.usage = Some(Usage {
            input: usage.get("prompt_tokens").count(),
            output: usage.get("completion_tokens").count(),
            cached: usage.get("prompt_tokens_details").get("cached_tokens").count(),
            reasoning: usage.get("completion_tokens_details").get("reasoning_tokens").count(),
        });
    }
}
