//! A server that plays a provider, with responses that are fixed beforehand.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, mpsc};

use axum::Router;
use axum::http::{StatusCode, header};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Mutex;

pub const ANSWER: &str = r#"{"category": "water", "priority": 5, "summary": "A main has burst.", "location": "Station Road", "need_onsite": true}"#;
pub const TOO_URGENT: &str = r#"{"category": "water", "priority": 11, "summary": "A main has burst.", "location": "Station Road", "need_onsite": true}"#;

pub struct StandIn {
    pub url: String,
    /// The bodies that it was sent.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests look at them"))]
    pub requests: mpsc::Receiver<String>,
}

impl StandIn {
    pub async fn start(responses: impl Into<VecDeque<(StatusCode, Value)>>) -> io::Result<Self> {
        let (sender, requests) = mpsc::channel();
        let responses = Arc::new(Mutex::new(responses.into()));
        let answer = move |request: String| async move {
            sender.send(request).ok();
            let (status, body) = responses.lock().await.pop_front().unwrap_or((StatusCode::GONE, Value::Null));
            (status, [(header::CONTENT_TYPE, "application/json")], body.to_string())
        };
        Ok(Self { url: serve(Router::new().fallback(answer)).await?, requests })
    }
}

/// Serves on a free port in the background, and gives the URL.
pub async fn serve(app: Router) -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, app).into_future());
    Ok(url)
}

pub fn completion(text: &str, finish_reason: &str) -> (StatusCode, Value) {
    let body = json!({
        "id": "1", "object": "chat.completion", "created": 0, "model": "gpt-4.1-mini",
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 200, "completion_tokens": 40, "total_tokens": 240},
    });
    (StatusCode::OK, body)
}
