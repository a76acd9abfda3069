//! The Model Context Protocol, where a model's call reaches a server as a `tools/call` request.

use super::{Api, Draft, Field, Stop, chat};

/// MCP asks no model, so no contract is exported for it and the layout is never used.
pub(super) const API: Api = Api { read_body, read_event: read_body, streams_lines: false, layout: chat::LAYOUT };

fn read_body(request: Field<'_>, draft: &mut Draft) {
    let (method, params) = (request.get("method"), request.get("params"));
    if method.text() == Some("tools/call") {
        let (id, name) = (request.get("id"), params.get("name").text().unwrap_or_default());
        draft.start_call(0, id, name, params.get("arguments").json().unwrap_or_default());
        // A JSON-RPC id may be a number.
        if let Some(call) = draft.calls.last_mut() {
            call.id = id.is_present().then(|| id.embedded_json().to_owned());
        }
        draft.stop_as(Stop::Calls, method);
    } else {
        draft.lacks("tools/call");
    }
}
