//! Ollama's own `/api/chat`. Each line of a stream has the form of a whole body.

use serde_json::{Value, json};

use super::forms::{id_of, with_id};
use super::{Api, ChoiceForm, Draft, Field, Forms, Layout, Part, RequiredKey, Requirements, Stop, chat, list};
use crate::object::quoted;
use crate::request::FileType::{Jpeg, Png, WebP};
use crate::{Cut, ToolCall, ToolResult, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    write_turn: |turn, _, _| vec![turn.message.without_nulls().with_text("role", "assistant").to_string()],
    streams_lines: true,
    layout: Layout {
        settings: Some("options"),
        token_limit: "num_predict",
        // Left on, `truncate` drops the start of a long conversation before the reply, and `shift` during it.
        whole: r#"{"stream":false,"truncate":false,"shift":false}"#,
        streamed: r#"{"stream":true,"truncate":false,"shift":false}"#,
        ..chat::LAYOUT
    },
    forms: Forms {
        with_files,
        calls: write_calls,
        results: |results| results.iter().map(write_result).collect(),
        shared_settings: chat::OPEN_MODEL_SETTINGS,
        ..COMPATIBLE_FORMS
    },
    requirements: Requirements { required_keys: &[RequiredKey::MODEL], ..chat::REQUIREMENTS },
};

/// Ollama's `/v1/chat/completions`, which has neither switch.
pub(super) const COMPATIBLE: Api = Api {
    requirements: Requirements { silent_window: Some(4096), ..API.requirements },
    forms: COMPATIBLE_FORMS,
    ..chat::COMPATIBLE
};

const COMPATIBLE_FORMS: Forms =
    Forms { file_types: &[Png, Jpeg, WebP], choice: ChoiceForm::Unsupported, ..chat::FORMS };

/// `load` and `unload` answer a request that asked for nothing, and are no success.
const STOPS: &[(&str, Stop)] = &[("stop", Stop::Done), ("length", Stop::Cut(Cut::TokenLimit))];

/// A message has one text, and its images beside it.
fn with_files(parts: &[Part<'_>]) -> String {
    let (mut texts, mut images) = (Vec::new(), Vec::new());
    for &part in parts {
        match part {
            Part::Text(text) => texts.push(text),
            Part::File(file) => images.push(file.base64()),
        }
    }
    json!({"role": "user", "content": texts.join("\n\n"), "images": images}).to_string()
}

fn write_calls(text: &str, calls: &[ToolCall]) -> Vec<String> {
    let calls = list(calls.iter().map(|call| {
        let (id, name) = (id_of(call), quoted(&call.name));
        format!(r#"{{"id":{id},"function":{{"name":{name},"arguments":{}}}}}"#, call.arguments)
    }));
    vec![format!(r#"{{"role":"assistant","content":{},"tool_calls":{calls}}}"#, quoted(text))]
}

fn write_result(result: &ToolResult) -> Value {
    with_id("tool_call_id", result, json!({"role": "tool", "tool_name": result.name, "content": result.text}))
}

fn read_body(body: Field<'_>, draft: &mut Draft) {
    if !body.has("message") {
        draft.lacks("message");
    }
    read_chunk(body, draft);
    if draft.goes_on() {
        keep(body, draft);
    }
}

fn read_event(body: Field<'_>, draft: &mut Draft) {
    read_chunk(body, draft);
    keep(body, draft);
}

fn keep(body: Field<'_>, draft: &mut Draft) {
    draft.turn.extend_message(|kept| kept.add_all(body.get("message"), &["role"]));
}

fn read_chunk(body: Field<'_>, draft: &mut Draft) {
    let message = body.get("message");
    draft.say(message.get("content"));
    for call in message.get("tool_calls").items() {
        let function = call.get("function");
        draft.call(call.get("id"), function.get("name"), function.get("arguments"));
    }
    draft.stop_for(body.get("done_reason"), STOPS);
    draft.name_model(body.get("model"));
    let count = |key| body.get(key).count();
    draft.count(Usage { input: count("prompt_eval_count"), output: count("eval_count"), ..Usage::default() });
}
