//! Tool calls in each API's form.

use driftlock::Provider::{self, Anthropic, Gemini, Mcp, OllamaNative, OpenAi, OpenAiResponses};
use driftlock_llm::{Answer, Response};
use provider_tests::VISIT;
use provider_tests::bodies::events;
use serde_json::{Value, json};

use crate::{outcome, read};

/// Each call as `id name arguments`.
fn calls(provider: Provider, body: &str) -> Vec<String> {
    let response = Response::read(provider, 200, body);
    let Ok(Answer::ToolCalls(calls)) = response.text() else { panic!("{response:?}") };
    calls.iter().map(|call| format!("{} {} {}", call.id.as_deref().unwrap_or("-"), call.name, call.arguments)).collect()
}

const BOTH: [&str; 2] = [r#"a find {"id":7}"#, "b ping {}"];

#[test]
fn parallel_calls_come_whole() {
    let chat = |id, name, arguments: Value| json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    let item = |id, name, arguments| json!({"type": "function_call", "id": "x", "call_id": id, "name": name, "arguments": arguments});
    let block = |kind, id, name, input| json!({"type": kind, "id": id, "name": name, "input": input});
    let chat_calls = [chat("a", "find", json!(r#"{"id":7}"#)), chat("b", "ping", json!(""))];
    let bodies = [
        (
            OpenAi,
            json!({"choices": [{"finish_reason": "tool_calls", "message": {"content": "Let me see.", "tool_calls": chat_calls}}]}),
        ),
        (OpenAi, json!({"choices": [{"finish_reason": "stop", "message": {"tool_calls": chat_calls}}]})),
        (
            OpenAiResponses,
            json!({"status": "completed", "output": [item("a", "find", r#"{"id":7}"#), item("b", "ping", "{}")]}),
        ),
        (
            Anthropic,
            json!({"stop_reason": "tool_use", "content": [
                block("server_tool_use", "s", "web_search", json!({"query": "q"})),
                block("tool_use", "a", "find", json!({"id": 7})),
                block("tool_use", "b", "ping", json!({})),
            ]}),
        ),
        (
            Gemini,
            json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [
                {"functionCall": {"id": "a", "name": "find", "args": {"id": 7}}, "thoughtSignature": "s"},
                {"functionCall": {"id": "b", "name": "ping"}},
            ]}}]}),
        ),
        (
            OllamaNative,
            json!({"done_reason": "stop", "message": {"tool_calls": [chat("a", "find", json!({"id": 7})), chat("b", "ping", json!({}))]}}),
        ),
    ];
    for (provider, body) in bodies {
        assert_eq!(calls(provider, &body.to_string()), BOTH, "{provider}");
    }
}

#[test]
fn pieces_of_calls_are_joined() {
    let piece = |index: u64, id: Value, name: Value, arguments| json!({"choices": [{"delta": {"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]}}]});
    let (null, finish) = (Value::Null, json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}));
    let interleaved = [
        piece(0, json!("a"), json!("find"), r#"{"id""#),
        piece(u64::MAX, json!("b"), json!("ping"), ""),
        piece(0, null.clone(), null.clone(), ":7}"),
        finish.clone(),
    ];
    let one_index = [
        piece(0, json!("a"), json!("find"), r#"{"id""#),
        piece(0, json!("a"), json!("find"), ":7}"),
        piece(0, json!("b"), json!("ping"), "{}"),
        finish.clone(),
    ];
    let loose_ids = [
        piece(0, null.clone(), json!("find"), r#"{"id""#),
        piece(0, json!("a"), json!(""), ":7"),
        piece(0, json!("another"), null.clone(), "}"),
        piece(1, json!("b"), json!("ping"), ""),
        finish.clone(),
    ];
    for stream in [&interleaved[..], &one_index, &loose_ids] {
        assert_eq!(calls(OpenAi, &events(stream)), BOTH);
    }
    let whole = |name, arguments| piece(0, json!(""), json!(name), arguments);
    let no_ids = [whole("find", r#"{"id":7}"#), whole("find", r#"{"id":8}"#), whole("ping", ""), finish];
    assert_eq!(calls(OpenAi, &events(&no_ids)), [r#"- find {"id":7}"#, r#"- find {"id":8}"#, "- ping {}"]);

    let start = |index: u8, kind, id, name| json!({"type": "content_block_start", "index": index, "content_block": {"type": kind, "id": id, "name": name, "input": {}}});
    let more = |index: u8, json| json!({"type": "content_block_delta", "index": index, "delta": {"type": "input_json_delta", "partial_json": json}});
    let anthropic = [
        start(0, "tool_use", "a", "find"),
        more(0, ""),
        more(0, r#"{"id""#),
        more(0, ":7}"),
        start(1, "server_tool_use", "s", "web_search"),
        more(1, r#"{"query":"q"}"#),
        start(2, "tool_use", "b", "ping"),
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
    ];
    assert_eq!(calls(Anthropic, &events(&anthropic)), BOTH);
    assert_eq!(outcome(&Response::read(Anthropic, 200, events(&anthropic[1..]))), "interrupted");

    let item =
        |id, name, arguments| json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
    let items = [item("a", "find", r#"{"id":7}"#), item("b", "ping", "{}")];
    for output in [json!(items), json!([])] {
        let done = items.iter().map(|item| json!({"type": "response.output_item.done", "item": item}));
        let end = json!({"type": "response.completed", "response": {"status": "completed", "output": output}});
        assert_eq!(calls(OpenAiResponses, &events(&done.chain([end]).collect::<Vec<_>>())), BOTH);
    }
}

#[test]
fn arguments_keep_their_exact_text() {
    let arguments = r#"{"b": 12345678901234567890123, "a": 1.10}"#;
    let body = format!(
        r#"{{"stop_reason": "tool_use", "content": [{{"type": "tool_use", "id": "a", "name": "pay", "input": {arguments}}}]}}"#
    );
    assert_eq!(calls(Anthropic, &body), [format!("a pay {arguments}")]);
}

#[test]
fn the_rarer_forms_are_calls_too() {
    let old = json!({"choices": [{"finish_reason": "function_call", "message": {"function_call": {"name": "find", "arguments": "{"}}}]});
    assert_eq!(calls(OpenAi, &old.to_string()), ["- find {"]);
    let spaced = json!({"status": "completed", "output": [{"type": "function_call", "call_id": "a", "namespace": "crm", "name": "find", "arguments": "{}"}]});
    assert_eq!(calls(OpenAiResponses, &spaced.to_string()), ["a crm.find {}"]);
    let click = json!({"type": "computer_call", "call_id": "a", "action": {"type": "click"}});
    let built_in = json!({"status": "completed", "output": [click]});
    assert_eq!(calls(OpenAiResponses, &built_in.to_string()), [format!("a computer_call {click}")]);
    let request =
        json!({"jsonrpc": "2.0", "id": 4, "method": "tools/call", "params": {"name": "find", "arguments": {"id": 7}}});
    assert_eq!(calls(Mcp, &request.to_string()), [r#"4 find {"id":7}"#]);
}

#[test]
fn no_call_of_a_failed_reply_gets_out() {
    let block = json!([{"type": "tool_use", "id": "a", "name": "pay", "input": {"amount": 1}}]);
    for (stop, expected) in
        [("max_tokens", "cut TokenLimit"), ("refusal", "refusal"), ("schema_enforcement_failed", "bad_output")]
    {
        assert_eq!(outcome(&read(Anthropic, &json!({"stop_reason": stop, "content": block}))), expected);
    }
    let item =
        json!({"type": "function_call", "call_id": "a", "name": "pay", "arguments": "{}", "status": "incomplete"});
    assert_eq!(outcome(&read(OpenAiResponses, &json!({"status": "completed", "output": [item]}))), "cut Stopped");
    let undelivered = [
        json!({"type": "response.output_item.added", "item": {"type": "function_call", "call_id": "a", "name": "pay"}}),
        json!({"type": "response.output_text.delta", "delta": VISIT}),
        json!({"type": "response.completed", "response": {"status": "completed", "output": []}}),
    ];
    assert_eq!(outcome(&Response::read(OpenAiResponses, 200, events(&undelivered))), "cut Stopped");
    for arguments in ["", r#"{"amount": 1"#] {
        let item = json!({"type": "function_call", "call_id": "a", "name": "pay", "arguments": arguments});
        assert_eq!(
            outcome(&read(OpenAiResponses, &json!({"status": "completed", "output": [item]}))),
            "cut Unfinished"
        );
    }
    let part = json!({"functionCall": {"name": "pay", "willContinue": true}});
    let body = json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [part]}}]});
    assert_eq!(outcome(&read(Gemini, &body)), "unreadable");
}
