//! OpenAI's Responses.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::forms::{user_message, with_id};
use super::{
    Api, ChoiceForm, Draft, Field, Forms, JsonBuilder, Layout, Marks, Part, RequiredKey, Requirements, Stop, chat,
    object_or_wrapped, read_error,
};
use crate::{Cut, ErrorKind, ToolCall, ToolChoice, ToolResult, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    write_turn: |mut turn, _, _| turn.message.take_list("output"),
    streams_lines: false,
    layout: Layout {
        system: Some("instructions"),
        turns: "input",
        token_limit: "max_output_tokens",
        streamed: r#"{"stream":true}"#,
        ..chat::LAYOUT
    },
    forms: Forms {
        file_types: chat::OPENAI.forms.file_types,
        with_files: |parts| user_message("content", parts, write_part),
        calls: write_calls,
        results: |results| results.iter().map(write_result).collect(),
        choice: ChoiceForm::Member("tool_choice", |choice| match choice {
            ToolChoice::Tool(name) => json!({"type": "function", "name": name}),
            choice => chat::keyword(choice),
        }),
        marks: |model| {
            let marks = Marks { text_type: "input_text", fits_the_model: false, ..chat::BREAKPOINTS };
            chat::has_breakpoints(model).then_some(marks)
        },
        shared_settings: &["temperature", "top_p"],
    },
    requirements: Requirements {
        // A stored prompt brings its own model and messages.
        required_keys: &[
            RequiredKey { keys: &["model", "prompt"], ..RequiredKey::MODEL },
            RequiredKey { keys: &["input", "prompt", "previous_response_id", "conversation"], ..RequiredKey::TURNS },
        ],
        calls_under_schema: |_| true,
        fit_results,
        ..chat::REQUIREMENTS
    },
};

/// `queued`, `in_progress` and `cancelled` mean no answer, as any unknown status does.
const STATUSES: &[(&str, Stop)] = &[("completed", Stop::Done), ("failed", Stop::Error(ErrorKind::Other))];

/// xAI's searches of X, which it runs itself and reports as calls of custom tools.
const X_SEARCHES: [&str; 4] = ["x_keyword_search", "x_semantic_search", "x_thread_fetch", "x_user_search"];

fn write_part(part: Part<'_>) -> Value {
    match part {
        Part::Text(text) => json!({"type": "input_text", "text": text}),
        Part::File(file) if file.is_pdf() => {
            json!({"type": "input_file", "filename": chat::PDF_NAME, "file_data": file.data_url()})
        }
        Part::File(file) => json!({"type": "input_image", "image_url": file.data_url(), "detail": "auto"}),
    }
}

fn write_calls(text: &str, calls: &[ToolCall]) -> Vec<String> {
    let said = (!text.is_empty()).then(|| json!({"role": "assistant", "content": text}));
    let calls = calls.iter().map(
        |call| json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}),
    );
    said.into_iter().chain(calls).map(|item| item.to_string()).collect()
}

fn write_result(result: &ToolResult) -> Value {
    with_id("call_id", result, json!({"type": "function_call_output", "output": result.text}))
}

fn read_body(response: Field<'_>, draft: &mut Draft) {
    let (status, output) = (response.get("status"), response.get("output"));
    if !output.is_list() && !status.is_present() {
        draft.lacks("output");
    }
    for item in output.items() {
        start_item(item, draft);
        read_item(item, draft);
        if is_the_answer(item) {
            for part in item.get("content").items() {
                if part.get("type").text() == Some("output_text") {
                    draft.say(part.get("text"));
                }
            }
        }
    }
    if draft.goes_on() {
        output.items().for_each(|item| keep(item, draft));
    }
    read_ending(response, draft);
}

fn read_event(event: Field<'_>, draft: &mut Draft) {
    match event.get("type").text().unwrap_or_default() {
        "response.output_item.added" => start_item(event.get("item"), draft),
        "response.output_item.done" => {
            read_item(event.get("item"), draft);
            keep(event.get("item"), draft);
        }
        "response.output_text.delta" if !draft.is_aside(event.get("item_id")) => draft.say(event.get("delta")),
        "response.refusal.delta" => draft.refuse(event.get("delta")),
        "response.completed" | "response.incomplete" | "response.failed" => {
            let response = event.get("response");
            if response.get("output").items().next().is_some() {
                // The last event repeats the whole response, and knows the phase of each message for certain.
                draft.withdraw_all();
                read_body(response, draft);
            } else {
                read_ending(response, draft);
            }
        }
        _ => {}
    }
}

fn is_the_answer(item: Field<'_>) -> bool {
    item.get("type").text() == Some("message") && matches!(item.get("phase").text(), None | Some("final_answer"))
}

fn is_a_call(item: Field<'_>) -> bool {
    match item.get("type").text() {
        Some("function_call") => true,
        Some("custom_tool_call") => {
            let has_search_id = item.get("call_id").text().is_some_and(|id| id.starts_with("xs_"));
            !(has_search_id || item.get("name").text().is_some_and(|name| X_SEARCHES.contains(&name)))
        }
        _ => is_for_the_client(item),
    }
}

/// Whether it is for a built-in tool that the client has to run or allow. Such a call has the item as its arguments.
fn is_for_the_client(item: Field<'_>) -> bool {
    match item.get("type").text().unwrap_or_default() {
        "computer_call" | "local_shell_call" | "apply_patch_call" | "mcp_approval_request" => true,
        "shell_call" => item.get("environment").get("type").text() != Some("container_reference"),
        "tool_search_call" => item.get("execution").text() == Some("client"),
        _ => false,
    }
}

fn keep(item: Field<'_>, draft: &mut Draft) {
    let is_a_function = item.get("type").text() == Some("function_call");
    let written = item.get("arguments").text().filter(|_| is_a_function);
    let sendable =
        written.map(|written| if written.trim().is_empty() { "{}".into() } else { object_or_wrapped(written) });
    match sendable.filter(|sendable| written != Some(sendable)) {
        Some(arguments) => {
            let mut mended = JsonBuilder::default();
            mended.add_all(item, &[]);
            let mended = mended.with_text("arguments", &arguments).to_string();
            draft.turn.extend_message(|kept| kept.push_json("output", mended));
        }
        None => draft.turn.extend_message(|kept| kept.push("output", item)),
    }
}

/// A [`ToolCall`] does not say that its tool is a custom one, whose result has a type of its own.
fn fit_results(turn: &[String], results: &mut [Value]) {
    let items = turn.iter().filter_map(|item| serde_json::from_str::<Value>(item).ok());
    let custom: HashSet<_> =
        items.filter(|item| item["type"] == "custom_tool_call").map(|item| item["call_id"].to_string()).collect();
    for result in results {
        if result["type"] == "function_call_output" && custom.contains(&result["call_id"].to_string()) {
            result["type"] = "custom_tool_call_output".into();
        }
    }
}

fn start_item(item: Field<'_>, draft: &mut Draft) {
    if !is_the_answer(item) {
        draft.set_aside(item.get("id").text().unwrap_or_default());
        draft.calls_to_come += usize::from(is_a_call(item));
    } else if !draft.text.is_empty() {
        // Two messages are two answers, and must not run together into one.
        draft.text.push('\n');
    }
}

/// Reads all of a finished item but its text.
fn read_item(item: Field<'_>, draft: &mut Draft) {
    let status = item.get("status");
    match item.get("type").text() {
        Some("message") => {
            let refusals = item.get("content").items().filter(|part| part.get("type").text() == Some("refusal"));
            for part in refusals {
                draft.stop_as(Stop::Refusal, part.get("type"));
                if draft.refusal.is_empty() {
                    draft.refuse(part.get("refusal"));
                }
            }
        }
        Some(kind) if kind.ends_with("_call_output") => {
            return draft.answer_call(item.get("call_id").text().unwrap_or_default());
        }
        _ if is_for_the_client(item) => {
            draft.call(item.get("call_id").or(item.get("id")), item.get("type"), item);
        }
        _ if is_a_call(item) => {
            // A tool in a namespace is not the tool of the same name outside it.
            let name: Vec<_> = ["namespace", "name"].into_iter().filter_map(|key| item.get(key).name()).collect();
            let arguments = item.get("arguments").or(item.get("input")).embedded_json();
            draft.start_call(0, item.get("call_id").name(), Some(&name.join(".")), arguments);
        }
        _ => return,
    }
    draft.calls_to_come = draft.calls_to_come.saturating_sub(is_a_call(item).into());
    if status.text() == Some("incomplete") {
        draft.stop_as(Stop::Cut(Cut::Stopped), status);
    }
}

fn read_ending(response: Field<'_>, draft: &mut Draft) {
    draft.withdraw_answered_calls();
    let (status, reason) = (response.get("status"), response.get("incomplete_details").get("reason"));
    if status.text() == Some("incomplete") || reason.is_present() {
        let stop = match reason.text() {
            Some("max_output_tokens") => Stop::Cut(Cut::TokenLimit),
            Some("content_filter") => Stop::Blocked,
            _ => Stop::Cut(Cut::Stopped),
        };
        draft.stop_as(stop, reason.or(status));
    } else {
        draft.stop_for(status, STATUSES);
    }
    if draft.calls_to_come > 0 {
        draft.stop_as(Stop::Cut(Cut::Stopped), status);
    }
    if response.get("error").is_present() {
        read_error(response.get("error"), 200, draft);
    }
    // OpenAI always sends this key. llama.cpp never does, and calls a reply that hit the limit `completed`.
    draft.hides_cuts = !response.has("incomplete_details");

    draft.name_model(response.get("model"));
    draft.identify(response.get("id"));
    let usage = response.get("usage");
    if usage.is_present() {
        draft.count(Usage {
            input: usage.get("input_tokens").count(),
            output: usage.get("output_tokens").count(),
            cached: usage.get("input_tokens_details").get("cached_tokens").count(),
            reasoning: usage.get("output_tokens_details").get("reasoning_tokens").count(),
        });
        draft.token_limit = response.get("max_output_tokens").number().and_then(|limit| limit.try_into().ok());
    }
}
