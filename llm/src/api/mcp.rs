//! The Model Context Protocol, where a model's call reaches a server as a `tools/call` request.

use super::{Api, Draft, Field, Stop, chat};

/// MCP asks no model, so it has no turn to send back and the layout is never used.
pub(super) const API: Api = Api {
    read_body,
    read_event: read_body,
    write_turn: |_, _, _| Vec::new(),
    streams_lines: false,
    layout: chat::LAYOUT,
    forms: chat::FORMS,
    requirements: chat::REQUIREMENTS,
};

fn read_body(request: Field<'_>, draft: &mut Draft) {
    let (method, params) = (request.get("method"), request.get("params"));
    if method.text() == Some("tools/call") {
        // A JSON-RPC id may be a number.
        let id = Some(request.get("id")).filter(|id| id.is_present()).map(Field::embedded_json);
        draft.start_call(0, id, params.get("name").name(), params.get("arguments").json().unwrap_or_default());
        draft.stop_as(Stop::Calls, method);
    } else {
        draft.lacks("tools/call");
    }
}
