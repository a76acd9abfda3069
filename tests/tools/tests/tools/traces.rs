//! What a trace record and the counters say of tool calls.

use driftlock::Provider;
use driftlock_llm::{Response, Telemetry, Trace};
use provider_tests::counters::counted;
use serde_json::{Value, json};
use tool_tests::{Clerk, call, saving};

use crate::{run, set_up};

const PHONE: &str = "5550142";

#[tokio::test]
async fn a_record_has_each_call_and_its_gate_and_none_of_its_text() {
    let (site, clerk) = set_up().await;
    let results = [
        run(&clerk, &saving(PHONE)).await,
        run(&Clerk { may_write: Some(false), ..clerk.clone() }, &saving("other")).await,
        run(&clerk, &call("save", &format!(r#"{{"key":"k","text":"milk","weight":1500,"{PHONE}":1}}"#))).await,
        run(&clerk, &call(PHONE, "{}")).await,
    ];
    let (path, response) = (site.folder.path().join("calls.jsonl"), Response::read(Provider::OpenAi, 500, ""));
    let counters =
        counted(|| Telemetry::to_file(&path).unwrap().record(Trace::of_response(&response).tool_calls(&results)));
    assert_eq!(
        counters.iter().filter_map(|counter| counter.strip_prefix("driftlock_tool_")).collect::<Vec<_>>(),
        [
            "calls_total   offer unknown_tool false = 1",
            "calls_total save 1.0.0 ran ok false = 1",
            "calls_total save 1.0.0 scope forbidden true = 1",
            "calls_total save 1.0.0 shape invalid_arguments false = 1",
            "issues_total save 1.0.0 /* unknown_key = 1",
        ]
    );

    let text = std::fs::read_to_string(path).unwrap();
    assert!(!text.contains(PHONE), "{text}");
    let calls = serde_json::from_str::<Value>(&text).unwrap()["tool_calls"].take();
    let column = |key| calls.as_array().unwrap().iter().map(|call| call[key].clone()).collect::<Value>();
    assert_eq!(column("gen_ai.tool.name"), json!(["save", "save", "save", null]));
    assert_eq!(column("denied"), json!([false, true, false, false]));
    assert_eq!([&calls[1]["version"], &calls[1]["course"]], ["1.0.0", "scope"]);
    assert_eq!(calls[2]["issues"], json!([{"path": "/*", "code": "unknown_key"}]));
}
