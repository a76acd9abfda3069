//! OpenAI's Responses.

use super::{Api, Draft, Field, Layout, Stop, chat, read_error};
use crate::{Cut, ErrorKind, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    write_turn: |mut echo, _, _| echo.message.take_list("output"),
    streams_lines: false,
    layout: Layout {
        system: Some("instructions"),
        turns: "input",
        token_limit: "max_output_tokens",
        streamed: r#"{"stream":true}"#,
        ..chat::LAYOUT
    },
};

/// `queued`, `in_progress` and `cancelled` mean no answer, as any unknown status does.
const STATUSES: &[(&str, Stop)] = &[("completed", Stop::Done), ("failed", Stop::Error(ErrorKind::Other))];

/// The built-in tools that the client has to run or allow. Each is a call, with the item as its arguments.
const CLIENT_TOOLS: [&str; 4] = ["computer_call", "local_shell_call", "apply_patch_call", "mcp_approval_request"];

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
    item.get("type")
        .text()
        .is_some_and(|kind| matches!(kind, "function_call" | "custom_tool_call") || CLIENT_TOOLS.contains(&kind))
}

fn keep(item: Field<'_>, draft: &mut Draft) {
    draft.echo.extend_message(|kept| kept.push("output", item));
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
        Some(kind) if CLIENT_TOOLS.contains(&kind) => {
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
    let usage = response.get("usage");
    if usage.is_present() {
        draft.count(Usage {
            input: usage.get("input_tokens").count(),
            output: usage.get("output_tokens").count(),
            cached: usage.get("input_tokens_details").get("cached_tokens").count(),
            reasoning: usage.get("output_tokens_details").get("reasoning_tokens").count(),
        });
        if response.get("max_output_tokens").number().is_some_and(|limit| usage.get("output_tokens").count() >= limit) {
            draft.stop_as(Stop::Cut(Cut::TokenLimit), status);
        }
    }
}
