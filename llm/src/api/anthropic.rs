//! Anthropic's Messages.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::forms::{id_of, user_message, with_id};
use super::{
    Api, ChoiceForm, Draft, Field, Forms, JsonBuilder, Layout, Marks, ModelTurn, Part, RequiredKey, Requirements, Stop,
    chat, list, object_or_wrapped,
};
use crate::object::{Object, quoted};
use crate::{Cut, ErrorKind, ProviderError, ToolCall, ToolChoice, ToolResult, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    write_turn,
    streams_lines: false,
    layout: Layout { system: Some("system"), streamed: r#"{"stream":true}"#, ..chat::LAYOUT },
    forms: Forms {
        file_types: chat::OPENAI.forms.file_types,
        with_files: |parts| user_message("content", parts, write_part),
        calls: write_calls,
        results: |results| {
            vec![json!({"role": "user", "content": results.iter().map(write_result).collect::<Value>()})]
        },
        choice: ChoiceForm::Member("tool_choice", |choice| match choice {
            ToolChoice::Tool(name) => json!({"type": "tool", "name": name}),
            ToolChoice::None => json!({"type": "none"}),
            _ => json!({"type": "any"}),
        }),
        marks: |_| Some(MARKS),
        shared_settings: &["temperature", "top_p", "top_k", "stop_sequences"],
    },
    requirements: Requirements {
        required_keys: &[
            // The cloud platforms take the model in the URL, and the version in the body.
            RequiredKey { keys: &["model", "anthropic_version"], ..RequiredKey::MODEL },
            RequiredKey { keys: &["max_tokens"], message: "it has no `max_tokens`; call `Request::token_limit`" },
            RequiredKey::TURNS,
        ],
        // Version 2026-10-21 refuses `temperature`, `top_p` and `top_k`, which released prompts may have.
        headers: &[("content-type", "application/json"), ("anthropic-version", "2023-06-01")],
        calls_under_schema: |_| true,
        drop_signed_thinking,
        ..chat::REQUIREMENTS
    },
};

const MARKS: Marks = Marks {
    key: "cache_control",
    value: r#"{"type":"ephemeral"}"#,
    text_type: "text",
    fits_the_model: true,
    fits_the_preamble: true,
    limit: 4,
};

const STOPS: &[(&str, Stop)] = &[
    ("end_turn", Stop::Done),
    ("stop_sequence", Stop::Done),
    ("tool_use", Stop::Calls),
    ("refusal", Stop::Refusal),
    ("max_tokens", Stop::Cut(Cut::TokenLimit)),
    ("model_context_window_exceeded", Stop::Cut(Cut::ContextWindow)),
    ("pause_turn", Stop::Cut(Cut::Paused)),
    ("compaction", Stop::Cut(Cut::Paused)),
    ("server_timeout", Stop::Cut(Cut::Stopped)),
    ("schema_enforcement_failed", Stop::Error(ErrorKind::BadOutput)),
];

fn write_part(part: Part<'_>) -> Value {
    match part {
        Part::Text(text) => json!({"type": "text", "text": text}),
        Part::File(file) => json!({
            "type": if file.is_pdf() { "document" } else { "image" },
            "source": {"type": "base64", "media_type": file.media_type(), "data": file.base64()},
        }),
    }
}

fn write_calls(text: &str, calls: &[ToolCall]) -> Vec<String> {
    let said = (!text.is_empty()).then(|| write_part(Part::Text(text)).to_string());
    let calls = calls.iter().map(|call| {
        format!(
            r#"{{"type":"tool_use","id":{},"name":{},"input":{}}}"#,
            id_of(call),
            quoted(&call.name),
            call.arguments
        )
    });
    vec![format!(r#"{{"role":"assistant","content":{}}}"#, list(said.into_iter().chain(calls)))]
}

fn write_result(result: &ToolResult) -> Value {
    with_id("tool_use_id", result, json!({"type": "tool_result", "content": result.text, "is_error": result.is_error}))
}

fn read_body(message: Field<'_>, draft: &mut Draft) {
    if !message.get("content").is_list() && !message.has("stop_reason") {
        draft.lacks("content");
    }
    read_message(message, draft);
    if draft.goes_on() {
        keep_blocks(message, draft);
    }
}

fn read_event(event: Field<'_>, draft: &mut Draft) {
    let (index, delta) = (event.get("index").count(), event.get("delta"));
    match event.get("type").text().unwrap_or_default() {
        "message_start" if !draft.turn.parts.is_empty() => {
            draft.fail(ProviderError::because(ErrorKind::Interrupted, "the stream starts again"));
        }
        "message_start" => {
            read_message(event.get("message"), draft);
            keep_blocks(event.get("message"), draft);
        }
        "content_block_start" => {
            read_block(index, event.get("content_block"), draft);
            keep_block(index, event.get("content_block"), draft);
        }
        "content_block_delta" => read_delta(index, delta, draft),
        "message_delta" => {
            read_stop(delta, draft);
            read_usage(event.get("usage"), draft);
        }
        _ => {}
    }
}

fn read_message(message: Field<'_>, draft: &mut Draft) {
    for (index, block) in (0..).zip(message.get("content").items()) {
        read_block(index, block, draft);
    }
    read_stop(message, draft);
    read_usage(message.get("usage"), draft);
    draft.name_model(message.get("model"));
    draft.identify(message.get("id"));
}

/// Thinking, and the tools that the provider runs itself, are passed over.
fn read_block(index: u64, block: Field<'_>, draft: &mut Draft) {
    match block.get("type").text() {
        Some("text") => draft.say(block.get("text")),
        Some("tool_use") => {
            // In a stream `{}` only holds the place of the pieces that follow.
            let input = block.get("input").json().filter(|input| !input.trim_matches(['{', '}', ' ']).is_empty());
            draft.start_call(index, block.get("id").name(), block.get("name").name(), input.unwrap_or_default());
        }
        // A model has declined, and another goes on from its text.
        Some("fallback") => {
            draft.withdraw_calls();
            draft.model = None;
            draft.name_model(block.get("to").get("model"));
        }
        _ => {}
    }
}

fn read_delta(index: u64, delta: Field<'_>, draft: &mut Draft) {
    match delta.get("type").text() {
        Some("text_delta") => draft.say(delta.get("text")),
        Some("input_json_delta") if !draft.turn.has_part(index) => {
            draft.fail(ProviderError::because(ErrorKind::Interrupted, "the start of a tool call is missing"));
        }
        Some("input_json_delta") => draft.extend_call(index, None, None, delta.get("partial_json").embedded_json()),
        Some("citations_delta") => {
            return draft.turn.extend_part(index, |block| block.push("citations", delta.get("citation")));
        }
        _ => {}
    }
    draft.turn.extend_part(index, |block| block.add_all(delta, &["type"]));
}

fn keep_blocks(message: Field<'_>, draft: &mut Draft) {
    (0..).zip(message.get("content").items()).for_each(|(index, block)| keep_block(index, block, draft));
}

fn keep_block(index: u64, block: Field<'_>, draft: &mut Draft) {
    draft.turn.start_part(index);
    draft.turn.extend_part(index, |kept| kept.add_all(block, &[]));
}

fn write_turn(ModelTurn { parts: blocks, .. }: ModelTurn, _: &str, _: &[ToolCall]) -> Vec<String> {
    let declined = blocks.iter().rposition(|block| block.text("type") == Some("fallback")).unwrap_or(0);
    let answered: HashSet<_> = blocks.iter().filter_map(|block| block.text("tool_use_id")).map(str::to_owned).collect();
    let is_sent_back = |(index, block): &(usize, JsonBuilder)| match block.text("type").unwrap_or_default() {
        "text" => block.text("text").is_some_and(|text| !text.is_empty()),
        "thinking" | "redacted_thinking" | "connector_text" | "tool_use" => *index >= declined,
        "server_tool_use" => *index >= declined || block.text("id").is_some_and(|id| answered.contains(id)),
        _ => true,
    };
    let content = blocks.into_iter().enumerate().filter(is_sent_back).map(|(_, block)| with_input(block));
    vec![JsonBuilder::default().with_text("role", "assistant").with_list("content", content).to_string()]
}

/// `input` has to be an object, even if `eager_input_streaming` let the model write something else.
fn with_input(mut block: JsonBuilder) -> JsonBuilder {
    let Some(input) = block.take_text("partial_json").filter(|input| !input.trim().is_empty()) else { return block };
    block.with_json("input", object_or_wrapped(&input))
}

/// A thinking block is signed together with all that came before it, and is refused after a change to any of that.
fn drop_signed_thinking(turn: String) -> Option<String> {
    let Some(mut message) = Object::parse(&turn) else { return Some(turn) };
    let mut blocks = message.items("content");
    let count = blocks.len();
    blocks.retain(|block| {
        Object::parse(block)
            .is_none_or(|block| !matches!(block.get("type"), Some(r#""thinking""# | r#""redacted_thinking""#)))
    });
    if blocks.len() == count {
        return Some(turn);
    }
    message.set("content", format!("[{}]", blocks.join(",")));
    (!blocks.is_empty()).then(|| message.to_string())
}

fn read_stop(holder: Field<'_>, draft: &mut Draft) {
    draft.stop_for(holder.get("stop_reason"), STOPS);
    if holder.get("stop_reason").text() == Some("refusal") {
        draft.refuse(holder.get("stop_details").get("explanation"));
    }
}

/// A stream gives running totals, and may leave out those that have not changed.
fn read_usage(usage: Field<'_>, draft: &mut Draft) {
    if !usage.is_present() {
        return;
    }
    let (before, now) = (draft.usage.unwrap_or_default(), tokens(usage));
    let own = before.combine(now, u64::max);
    draft.count(own);
    // The iterations list all work. That of a compaction, an advisor or a model that declined is not in the totals.
    if usage.get("iterations").is_list() {
        let all: Usage = usage.get("iterations").items().map(tokens).sum();
        draft.side_usage = all.combine(own, u64::saturating_sub);
    }
}

fn tokens(usage: Field<'_>) -> Usage {
    let cached = usage.get("cache_read_input_tokens").count();
    let written = usage.get("cache_creation_input_tokens").count();
    Usage {
        input: usage.get("input_tokens").count().saturating_add(cached).saturating_add(written),
        output: usage.get("output_tokens").count(),
        cached,
        reasoning: usage.get("output_tokens_details").get("thinking_tokens").count(),
    }
}
