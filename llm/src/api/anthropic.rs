//! Anthropic's Messages.

use super::{Api, Draft, Field, Layout, Stop, chat};
use crate::{Cut, ErrorKind, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    streams_lines: false,
    layout: Layout { system: Some("system"), streamed: r#"{"stream":true}"#, ..chat::LAYOUT },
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

fn read_body(message: Field<'_>, draft: &mut Draft) {
    if !message.get("content").is_list() && !message.has("stop_reason") {
        draft.lacks("content");
    }
    read_message(message, draft);
}

fn read_event(event: Field<'_>, draft: &mut Draft) {
    let (index, delta) = (event.get("index").count(), event.get("delta"));
    match event.get("type").text().unwrap_or_default() {
        "message_start" => read_message(event.get("message"), draft),
        "content_block_start" => read_block(index, event.get("content_block"), draft),
        "content_block_delta" => match delta.get("type").text() {
            Some("text_delta") => draft.say(delta.get("text")),
            Some("input_json_delta") => draft.extend_call(index, None, delta.get("partial_json").embedded_json()),
            _ => {}
        },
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
}

/// Thinking, and the tools that the provider runs itself, are passed over.
fn read_block(index: u64, block: Field<'_>, draft: &mut Draft) {
    match block.get("type").text() {
        Some("text") => draft.say(block.get("text")),
        Some("tool_use") => {
            // In a stream `{}` only holds the place of the pieces that follow.
            let input = block.get("input").json().filter(|input| !input.trim_matches(['{', '}', ' ']).is_empty());
            let name = block.get("name").text().unwrap_or_default();
            draft.start_call(index, block.get("id"), name, input.unwrap_or_default());
        }
        _ => {}
    }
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
    let cached = usage.get("cache_read_input_tokens").count();
    let written = usage.get("cache_creation_input_tokens").count();
    let before = draft.usage.unwrap_or_default();
    draft.usage = Some(Usage {
        input: before.input.max(usage.get("input_tokens").count().saturating_add(cached).saturating_add(written)),
        output: before.output.max(usage.get("output_tokens").count()),
        cached: before.cached.max(cached),
        reasoning: before.reasoning.max(usage.get("output_tokens_details").get("thinking_tokens").count()),
    });
}
