//! Reads tool results back from the messages that were written for them.

use driftlock::Provider;
use serde_json::Value;

use super::Api;
use crate::ToolResult;

/// The results in `messages`, if some provider's form of those results is exactly these messages, so that nothing is lost.
pub(crate) fn read_results(messages: &[Value]) -> Option<Vec<ToolResult>> {
    let items = messages.iter().flat_map(|message| {
        let grouped = message["content"].as_array().or(message["parts"].as_array());
        grouped.map_or(std::slice::from_ref(message), Vec::as_slice)
    });
    let results = items.map(read_result).collect::<Option<Vec<_>>>()?;
    Provider::ALL.iter().any(|&provider| Api::of(provider).results(&results) == messages).then_some(results)
}

fn read_result(item: &Value) -> Option<ToolResult> {
    let item = item.get("functionResponse").unwrap_or(item);
    let first = |pointers: &[&str]| pointers.iter().find_map(|at| item.pointer(at)?.as_str()).map(str::to_owned);
    let text = first(&["/content", "/output", "/response/output", "/response/error"])?;
    let said = item["is_error"].as_bool().or(item.get("response").map(|response| response.get("error").is_some()));
    Some(ToolResult {
        call_id: first(&["/tool_call_id", "/call_id", "/tool_use_id", "/id"]),
        name: first(&["/name", "/tool_name"]).unwrap_or_default(),
        // OpenAI's forms say it only in the text.
        is_error: said.unwrap_or(text.starts_with(r#"{"error":"#)),
        text,
    })
}
