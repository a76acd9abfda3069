//! Ollama's own `/api/chat`. Each line of a stream has the form of a whole body.

use super::{Api, Draft, Field, Layout, Stop, chat};
use crate::{Cut, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    streams_lines: true,
    layout: Layout {
        settings: Some("options"),
        token_limit: "num_predict",
        whole: r#"{"stream":false}"#,
        streamed: r#"{"stream":true}"#,
        ..chat::LAYOUT
    },
};

/// `load` and `unload` answer a request that asked for nothing, and are no success.
const STOPS: &[(&str, Stop)] = &[("stop", Stop::Done), ("length", Stop::Cut(Cut::TokenLimit))];

fn read_body(body: Field<'_>, draft: &mut Draft) {
    if !body.has("message") {
        draft.lacks("message");
    }
    read_event(body, draft);
}

fn read_event(body: Field<'_>, draft: &mut Draft) {
    let message = body.get("message");
    draft.say(message.get("content"));
    for call in message.get("tool_calls").items() {
        let function = call.get("function");
        draft.call(call.get("id"), function.get("name"), function.get("arguments"));
    }
    draft.stop_for(body.get("done_reason"), STOPS);
    draft.name_model(body.get("model"));
    if let Some(output) = body.get("eval_count").number() {
        draft.usage = Some(Usage { input: body.get("prompt_eval_count").count(), output, ..Usage::default() });
    }
}
