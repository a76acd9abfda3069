//! The body of a request, in each API's form.

use driftlock::Provider::{self, Anthropic, Gemini, LlamaCpp, OllamaNative, OpenAi, OpenAiResponses};
use driftlock::{Contract, Export, Prompt};
use driftlock_llm::{Problem, Request};
use provider_tests::bodies::APIS;
use provider_tests::{Revision1, Visit};
use serde_json::{Value, json};

use crate::export;

fn request(provider: Provider) -> Request<Visit> {
    Request::new(export(provider))
        .model("m")
        .system("S")
        .user("U")
        .assistant("A")
        .setting("temperature", 0.5)
        .token_limit(9)
}

fn parsed(request: &Request<Visit>) -> Value {
    serde_json::from_str(&request.body()).unwrap()
}

#[test]
fn each_part_goes_where_its_api_wants_it() {
    let turns = json!([{"role": "user", "content": "U"}, {"role": "assistant", "content": "A"}]);
    let all_turns = json!([{"role": "system", "content": "S"}, turns[0], turns[1]]);
    let expected = [
        (OpenAi, json!({"model": "m", "temperature": 0.5, "max_completion_tokens": 9, "messages": all_turns})),
        (LlamaCpp, json!({"model": "m", "temperature": 0.5, "max_tokens": 9, "messages": all_turns})),
        (
            OpenAiResponses,
            json!({"model": "m", "temperature": 0.5, "max_output_tokens": 9, "instructions": "S", "input": turns}),
        ),
        (Anthropic, json!({"model": "m", "temperature": 0.5, "max_tokens": 9, "system": "S", "messages": turns})),
        (
            OllamaNative,
            json!({"model": "m", "options": {"temperature": 0.5, "num_predict": 9}, "stream": false,
                   "truncate": false, "shift": false, "messages": all_turns}),
        ),
        (
            Gemini,
            json!({
                "generationConfig": {"temperature": 0.5, "maxOutputTokens": 9},
                "systemInstruction": {"parts": [{"text": "S"}]},
                "contents": [{"role": "user", "parts": [{"text": "U"}]}, {"role": "model", "parts": [{"text": "A"}]}],
            }),
        ),
    ];
    for (provider, body) in expected {
        assert_eq!(parsed(&request(provider).unconstrained()), body, "{provider}");
    }
    assert_eq!(parsed(&request(OpenAi).streamed())["stream_options"], json!({"include_usage": true}));
    assert_eq!(parsed(&request(OllamaNative).streamed())["stream"], true);
}

#[test]
fn the_schema_is_sent_byte_for_byte_also_through_serde() {
    for provider in APIS {
        let request = request(provider);
        assert!(request.body().contains(export(provider).schema()), "{provider}");
        assert_eq!(serde_json::to_string(&request).unwrap(), request.body());
    }
    let config = &parsed(&request(Gemini))["generationConfig"];
    assert_eq!((&config["maxOutputTokens"], &config["responseMimeType"]), (&json!(9), &json!("application/json")));
}

#[test]
fn a_schema_that_nests_deeper_than_a_document_may_is_sent_too() {
    let schema = [r#"{"properties":{"a":"#.repeat(100), "{}".to_owned(), "}}".repeat(100)].concat().leak();
    let request = format!(r#"{{"format":{schema}}}"#).leak();
    let export = Export::<Visit>::new(OllamaNative, request, r#"{"format":"#.len()..request.len() - 1, false);
    assert!(Request::new(export).body().contains(export.schema()));
}

#[test]
fn a_prompt_brings_its_model_and_settings() {
    let prompt = Revision1 { message: "\"}], \"model\": \"other\"\n" };
    let body = parsed(&Request::new(Visit::OPENAI_RESPONSES).prompt(&prompt).unconstrained());
    let input = json!([{"role": "user", "content": prompt.render()}]);
    assert_eq!(body, json!({"model": "small", "temperature": 0, "max_output_tokens": 200, "input": input}));
}

#[test]
fn what_the_program_sets_outranks_the_prompt_in_any_order() {
    let prompt = Revision1 { message: "Cold." };
    let chosen = |request: Request<Visit>| request.model("mine").token_limit(9).setting("temperature", 1);
    let start = || Request::new(Visit::ANTHROPIC);
    for request in [chosen(start()).prompt(&prompt), chosen(start().prompt(&prompt))] {
        let body = parsed(&request);
        assert_eq!(json!([body["model"], body["max_tokens"], body["temperature"]]), json!(["mine", 9, 1]));
    }
}

#[test]
fn another_member_keeps_its_order_and_must_be_json() {
    let body = request(OpenAi).member("tools", r#"[{"z":1,"a":2}]"#).unwrap().body();
    assert!(body.contains(r#""tools":[{"z":1,"a":2}]"#));
    assert!(request(OpenAi).member("tools", r#"[], "model": "other""#).is_err());
}

#[test]
fn a_history_and_a_limit_that_are_given_as_members_count() {
    let result = json!({"role": "tool", "tool_call_id": "a", "content": "R"});
    let roles = |history: &str| {
        let body = parsed(&request(OpenAi).member("messages", history).unwrap());
        body["messages"].as_array().unwrap().iter().map(|turn| turn["role"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(roles(&format!(" [{result}]\n")), ["system", "tool", "user", "assistant"]);
    assert_eq!(roles("[ ]"), ["system", "user", "assistant"]);

    let body = parsed(&request(OpenAi).member("max_tokens", "12").unwrap());
    assert_eq!((&body["max_completion_tokens"], body.get("max_tokens")), (&json!(12), None));
}

#[test]
fn a_problem_has_a_status_by_kind_and_no_values() {
    let problem = |body: &str| Problem::from(Visit::from_json(body).unwrap_err());
    assert_eq!(problem("{,}").status(), 400);
    assert_eq!(problem(&" ".repeat(Visit::LIMITS.max_bytes() + 1)).status(), 413);
    let text = problem(r#"{"urgency": 4711, "rooms": [], "phone": null, "note": ""}"#).to_json();
    let body: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        (&body["status"], &body["issues"][0]["path"], &body["issues"][0]["code"]),
        (&json!(422), &json!("/urgency"), &json!("maximum"))
    );
    assert!(!text.contains("4711"));
}
