//! Bodies and streams in the form that each API documents. All of them count 30 tokens in and 12 out.

use driftlock::Provider;
use serde_json::{Value, json};

/// One provider for each API that has models.
pub const APIS: [Provider; 5] =
    [Provider::OpenAi, Provider::OpenAiResponses, Provider::Anthropic, Provider::Gemini, Provider::OllamaNative];

/// The stop reason of a normal end.
#[must_use]
pub fn normal_stop(provider: Provider) -> &'static str {
    match provider {
        Provider::OpenAiResponses => "completed",
        Provider::Anthropic => "end_turn",
        Provider::Gemini => "STOP",
        _ => "stop",
    }
}

/// A body with some reasoning, then `text`. For the Responses API, `stop` is a status, or `incomplete/` and a reason.
#[must_use]
pub fn whole(provider: Provider, text: &str, stop: &str) -> Value {
    let draft = r#"Perhaps {"urgency": 5, "rooms": [], "phone": null, "note": "a draft"}"#;
    match provider {
        Provider::OpenAiResponses => {
            let (status, reason) = stop.split_once('/').map_or((stop, None), |(status, why)| (status, Some(why)));
            json!({
                "model": "m-1", "status": status, "error": null,
                "incomplete_details": reason.map(|reason| json!({"reason": reason})),
                "output": [
                    {"type": "reasoning", "id": "r", "content": [{"type": "reasoning_text", "text": draft}]},
                    {"type": "message", "id": "c", "phase": "commentary", "content": [{"type": "output_text", "text": draft}]},
                    {"type": "message", "id": "a", "phase": "final_answer", "content": [{"type": "output_text", "text": text}]},
                ],
                "usage": {"input_tokens": 30, "output_tokens": 12, "input_tokens_details": {"cached_tokens": 20},
                          "output_tokens_details": {"reasoning_tokens": 4}},
            })
        }
        Provider::Anthropic => json!({
            "type": "message", "model": "m-1", "stop_reason": stop,
            "content": [{"type": "thinking", "thinking": draft, "signature": "s"}, {"type": "text", "text": text}],
            "usage": {"input_tokens": 7, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 3,
                      "output_tokens": 12, "output_tokens_details": {"thinking_tokens": 4}},
        }),
        Provider::Gemini => json!({
            "modelVersion": "m-1",
            "candidates": [{"content": {"parts": [{"text": draft, "thought": true}, {"text": text}]}, "finishReason": stop}],
            "usageMetadata": {"promptTokenCount": 25, "toolUsePromptTokenCount": 5, "cachedContentTokenCount": 20,
                              "candidatesTokenCount": 8, "thoughtsTokenCount": 4},
        }),
        Provider::OllamaNative => json!({
            "model": "m-1", "message": {"role": "assistant", "content": text, "thinking": draft},
            "done": true, "done_reason": stop, "prompt_eval_count": 30, "eval_count": 12,
        }),
        _ => json!({
            "model": "m-1",
            "choices": [{"index": 0, "finish_reason": stop,
                         "message": {"content": text, "refusal": null, "reasoning_content": draft, "reasoning": draft}}],
            "usage": {"prompt_tokens": 30, "completion_tokens": 12, "prompt_tokens_details": {"cached_tokens": 20},
                      "completion_tokens_details": {"reasoning_tokens": 4}},
        }),
    }
}

/// The same response as [`whole`], as a stream with three characters to an event.
#[must_use]
pub fn streamed(provider: Provider, text: &str, stop: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let pieces = characters.chunks(3).map(String::from_iter);
    let last = whole(provider, "", stop);
    let (first, middle, end): (Vec<Value>, Vec<Value>, Vec<Value>) = match provider {
        Provider::OpenAiResponses => {
            let added = |index: usize| json!({"type": "response.output_item.added", "item": last["output"][index]});
            let delta =
                |id: &str, text: &str| json!({"type": "response.output_text.delta", "item_id": id, "delta": text});
            let response = whole(provider, text, stop);
            let kind = match response["status"].as_str() {
                Some("incomplete") => "response.incomplete",
                Some("failed") => "response.failed",
                _ => "response.completed",
            };
            (
                vec![
                    json!({"type": "response.created", "response": {"status": "in_progress"}}),
                    added(1),
                    delta("c", "Hm."),
                    added(2),
                ],
                pieces.map(|piece| delta("a", &piece)).collect(),
                vec![json!({"type": kind, "response": response})],
            )
        }
        Provider::Anthropic => {
            let start = |index: u8, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
            let delta =
                |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
            let usage = json!({"input_tokens": 7, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 3, "output_tokens": 1});
            (
                vec![
                    json!({"type": "message_start", "message": {"model": "m-1", "content": [], "stop_reason": null, "usage": usage}}),
                    start(0, json!({"type": "thinking", "thinking": ""})),
                    delta(0, json!({"type": "thinking_delta", "thinking": "Hm."})),
                    json!({"type": "ping"}),
                    start(1, json!({"type": "text", "text": ""})),
                ],
                pieces.map(|piece| delta(1, json!({"type": "text_delta", "text": piece}))).collect(),
                vec![
                    json!({"type": "message_delta", "delta": {"stop_reason": stop},
                           "usage": {"output_tokens": 12, "output_tokens_details": {"thinking_tokens": 4}}}),
                    json!({"type": "message_stop"}),
                ],
            )
        }
        Provider::Gemini => {
            let chunk = |piece| json!({"candidates": [{"content": {"parts": [{"text": piece}]}}]});
            (Vec::new(), pieces.map(chunk).collect(), vec![last])
        }
        Provider::OllamaNative => {
            let lines = pieces.map(|piece| json!({"message": {"content": piece}, "done": false})).chain([last]);
            return lines.map(|line| line.to_string() + "\n").collect();
        }
        _ => {
            let chunk = |delta: Value| json!({"model": "m-1", "choices": [{"index": 0, "delta": delta, "finish_reason": null}]});
            (
                vec![
                    json!({"object": "", "model": "", "choices": []}),
                    chunk(json!({"content": null, "reasoning": "Hm."})),
                ],
                pieces.map(|piece| chunk(json!({"content": piece}))).collect(),
                vec![
                    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]}),
                    json!({"choices": [], "usage": last["usage"]}),
                    json!("[DONE]"),
                ],
            )
        }
    };
    events(&[first, middle, end].concat())
}

/// Server-sent events with these data. A string is written without its quotes.
#[must_use]
pub fn events(data: &[Value]) -> String {
    let event = |data: &Value| {
        let name = data["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
        format!("{name}data: {}\n\n", data.as_str().map_or_else(|| data.to_string(), str::to_owned))
    };
    data.iter().map(event).collect()
}
