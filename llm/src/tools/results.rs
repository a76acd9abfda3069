//! Outcomes in each provider's own form.

use driftlock::{Json, Provider};
use driftlock_core::provider::WRAPPER_KEY;
use serde_json::{Value, json};

use super::set::Structured;
use super::{Status, ToolOutcome};
use crate::ToolResult;
use crate::api::Api;

/// JSON-RPC's "invalid params", which MCP uses for an unknown tool.
const INVALID_PARAMS: i32 = -32602;

/// What is appended to the conversation for the calls of one turn.
pub(super) fn messages(
    provider: Provider,
    outcomes: &[ToolOutcome],
    structured: impl Fn(&ToolOutcome) -> Structured,
) -> Vec<Value> {
    if provider == Provider::Mcp {
        return outcomes.iter().map(|outcome| mcp_response(outcome, structured(outcome))).collect();
    }
    Api::of(provider).results(&outcomes.iter().map(ToolResult::from).collect::<Vec<_>>())
}

impl From<&ToolOutcome> for ToolResult {
    fn from(outcome: &ToolOutcome) -> Self {
        Self {
            call_id: outcome.call_id().map(str::to_owned),
            name: outcome.called_name().to_owned(),
            text: outcome.text(),
            is_error: outcome.status() != Status::Ok,
        }
    }
}

fn mcp_response(outcome: &ToolOutcome, structured: Structured) -> Value {
    if matches!(outcome.status(), Status::UnknownTool | Status::NotOffered) {
        return json!({"error": {"code": INVALID_PARAMS, "message": "Unknown tool", "data": outcome.explanation()}});
    }
    let content = json!([{"type": "text", "text": outcome.text()}]);
    let mut result = json!({"resultType": "complete", "content": content, "isError": outcome.status() != Status::Ok});
    match (structured, outcome.result_json().and_then(exact_value)) {
        (Structured::Plain, Some(data)) => result["structuredContent"] = data,
        (Structured::Wrapped, Some(data)) => result["structuredContent"] = json!({WRAPPER_KEY: data}),
        _ => {}
    }
    json!({"result": result})
}

/// `serde_json`'s own parser would round some numbers. Data that a `Value` cannot hold is only in the text.
fn exact_value(json: &str) -> Option<Value> {
    serde_json::to_value(Json::from_json(json).ok()?).ok()
}
