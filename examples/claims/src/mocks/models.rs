//! Two providers that follow a script, and answer in their own event streams.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use driftlock::{Contract, Provider};
use driftlock_llm::{Client, ProviderError, Request, Response, Turn};
use serde_json::{Value, json};

use crate::http::Http;

/// Where requests go.
pub enum Models {
    /// To the script.
    Scripted {
        /// The providers that answer 503.
        down: Vec<Provider>,
    },
    /// To the OpenAI-compatible server at this base URL.
    Live(String),
}

enum Reply {
    Text(String),
    Call(&'static str, Value),
}

impl Client for Models {
    async fn send<T: Contract>(
        &self,
        request: &Request<T>,
        mut show: impl FnMut(&str) + Send,
    ) -> Result<Response, ProviderError> {
        match self {
            Self::Live(url) => Http(url.clone()).send(request, show).await,
            Self::Scripted { down } if down.contains(&request.provider()) => {
                // Real errors may quote the request, too.
                Ok(request.read(503, json!({"error": {"message": request.body()}}).to_string()))
            }
            Self::Scripted { .. } => {
                let reply = if T::NAME == "claim" { read(request.turns()) } else { settle(request.turns()) };
                let mut stream = request.read_stream(200);
                for event in events(request.provider(), &reply) {
                    show(stream.push(format!("data: {event}\n\n")));
                }
                Ok(stream.finish())
            }
        }
    }

    async fn sleep(&self, wait: Duration) {
        if let Self::Live(url) = self {
            Http(url.clone()).sleep(wait).await;
        }
    }
}

/// The first answer has the wrong total, and the second gives only that part.
fn read(turns: &[Turn]) -> Reply {
    let items = json!([
        {"evidence": "the oak floor (1,200 euros)", "cents": 120_000},
        {"evidence": "my wheelchair (450 euros)", "cents": 45_000},
    ]);
    let is_asked_again = turns.iter().any(|turn| matches!(turn, Turn::Assistant(_)));
    let first = json!({"policy": "P-1042", "items": items, "total_cents": 156_000});
    Reply::Text(if is_asked_again { json!({"part_1": 165_000}) } else { first }.to_string())
}

fn settle(turns: &[Turn]) -> Reply {
    let settlement = |decision, message| Reply::Text(json!({"decision": decision, "message": message}).to_string());
    match turns {
        [_] => Reply::Call("find_policy", json!({"policy": "P-1042"})),
        [.., Turn::User(account)] => Reply::Call("pay", json!({"account": account, "cents": 165_000})),
        [.., Turn::Tools(turn)] => match turn.calls().next() {
            Some((call, Some(result))) if !result.is_error && call.name == "pay" => settlement("paid", "We have paid."),
            Some((_, Some(result))) if !result.is_error => Reply::Text("To which account should we pay?".to_owned()),
            _ => settlement("declined", "We cannot pay this claim."),
        },
        _ => Reply::Text(String::new()),
    }
}

fn events(provider: Provider, reply: &Reply) -> Vec<Value> {
    static RESPONSES: AtomicU32 = AtomicU32::new(0);
    let id = format!("r{}_{}", std::process::id(), RESPONSES.fetch_add(1, Ordering::Relaxed));
    let call_id = format!("call_{id}");
    if provider == Provider::Anthropic {
        let delta = |delta| json!({"type": "content_block_delta", "index": 0, "delta": delta});
        let (block, deltas, stop) = match reply {
            Reply::Text(text) => {
                let deltas = text.split_inclusive(' ').map(|word| delta(json!({"type": "text_delta", "text": word})));
                (json!({"type": "text", "text": ""}), deltas.collect(), "end_turn")
            }
            Reply::Call(name, arguments) => (
                json!({"type": "tool_use", "id": call_id, "name": name, "input": {}}),
                vec![delta(json!({"type": "input_json_delta", "partial_json": arguments.to_string()}))],
                "tool_use",
            ),
        };
        let start = [
            json!({"type": "message_start", "message": {"id": id, "content": []}}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
        ];
        return [&start[..], &deltas, &[json!({"type": "message_delta", "delta": {"stop_reason": stop}})]].concat();
    }
    let chunk = |delta, stop| json!({"id": id, "choices": [{"index": 0, "delta": delta, "finish_reason": stop}]});
    match reply {
        Reply::Text(text) => {
            let words = text.split_inclusive(' ').map(|word| chunk(json!({"content": word}), None));
            words.chain([chunk(json!({}), Some("stop"))]).collect()
        }
        Reply::Call(name, arguments) => {
            let call =
                json!({"index": 0, "id": call_id, "function": {"name": name, "arguments": arguments.to_string()}});
            vec![chunk(json!({"tool_calls": [call]}), Some("tool_calls"))]
        }
    }
}
