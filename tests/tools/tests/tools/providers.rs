//! Definitions and results in each provider's form.

use driftlock::Provider;
use driftlock_llm::ToolCall;
use driftlock_llm::tools::Offer;
use serde_json::{Value, json};
use tool_tests::{Search, Total, call, office};

use crate::gates::searching;
use crate::set_up;

const CHATS: [Offer<office::Set>; 5] =
    [office::OPENAI, office::LLAMA_CPP, office::VLLM, office::OLLAMA, office::OPENAI_COMPATIBLE];

#[test]
fn definitions_are_where_each_provider_wants_them_and_keep_the_order_of_properties() {
    let others = [
        (office::OPENAI_RESPONSES, "/0", "parameters"),
        (office::ANTHROPIC, "/0", "input_schema"),
        (office::GEMINI, "/0/functionDeclarations/0", "parametersJsonSchema"),
        (office::OLLAMA_NATIVE, "/0/function", "parameters"),
        (office::MCP, "/0", "inputSchema"),
    ];
    let all: Vec<_> = CHATS.map(|offer| (offer, "/0/function", "parameters")).into_iter().chain(others).collect();
    assert_eq!(all.len(), Provider::ALL.len());
    for (offer, pointer, key) in all {
        assert_eq!(offer.definitions(), "[]");
        let text = offer.with::<Search>().definitions();
        let definitions: Value = serde_json::from_str(&text).unwrap();
        let tool = definitions.pointer(pointer).unwrap();
        assert_eq!(
            (&tool["name"], &tool["description"]),
            (&json!("search"), &json!("Searches the notes of a folder."))
        );
        assert_eq!(tool[key]["required"], json!(["folder", "query", "limit"]), "{text}");
        assert!(text.find("\"query\":").unwrap() < text.find("\"limit\":").unwrap(), "{text}");

        let wrapped: Value = serde_json::from_str(&offer.with::<Total>().definitions()).unwrap();
        assert_eq!(wrapped.pointer(pointer).unwrap()[key]["required"], json!(["value"]), "{wrapped}");
    }
}

#[tokio::test]
async fn parallel_results_are_in_each_providers_form() {
    let (_site, clerk) = set_up().await;
    let calls = [searching("own", "tea"), ToolCall { id: Some("call_2".into()), ..searching("payroll", "tea") }];
    let outcomes = office::OPENAI.with_all().run_all(&clerk, &calls).await;
    let (good, bad) = (outcomes[0].text(), outcomes[1].text());

    let chat = json!([
        {"role": "tool", "tool_call_id": "call_1", "content": good},
        {"role": "tool", "tool_call_id": "call_2", "content": bad},
    ]);
    let responses = json!([
        {"type": "function_call_output", "call_id": "call_1", "output": good},
        {"type": "function_call_output", "call_id": "call_2", "output": bad},
    ]);
    let anthropic = json!([{"role": "user", "content": [
        {"type": "tool_result", "tool_use_id": "call_1", "content": good, "is_error": false},
        {"type": "tool_result", "tool_use_id": "call_2", "content": bad, "is_error": true},
    ]}]);
    let gemini = json!([{"role": "user", "parts": [
        {"functionResponse": {"id": "call_1", "name": "search", "response": {"output": good}}},
        {"functionResponse": {"id": "call_2", "name": "search", "response": {"error": bad}}},
    ]}]);
    let ollama = json!([
        {"role": "tool", "tool_name": "search", "tool_call_id": "call_1", "content": good},
        {"role": "tool", "tool_name": "search", "tool_call_id": "call_2", "content": bad},
    ]);
    let mcp = json!([
        {"result": {"resultType": "complete", "content": [{"type": "text", "text": good}], "isError": false}},
        {"result": {"resultType": "complete", "content": [{"type": "text", "text": bad}], "isError": true}},
    ]);
    let others = [
        (office::OPENAI_RESPONSES, responses),
        (office::ANTHROPIC, anthropic),
        (office::GEMINI, gemini),
        (office::OLLAMA_NATIVE, ollama),
        (office::MCP, mcp),
    ];
    for (offer, expected) in CHATS.map(|offer| (offer, chat.clone())).into_iter().chain(others) {
        assert_eq!(Value::from(offer.results(&outcomes)), expected, "{offer:?}");
        assert!(offer.results(&[]).is_empty());
    }
}

#[tokio::test]
async fn gemini_matches_a_call_without_an_id_by_the_name_that_it_gave() {
    let (_site, clerk) = set_up().await;
    let outcome = office::GEMINI.run(&clerk, &ToolCall { id: None, ..call("made_up", "{}") }).await;
    let expected = json!({"name": "made_up", "response": {"error": outcome.text()}});
    assert_eq!(office::GEMINI.results(&[outcome])[0]["parts"][0]["functionResponse"], expected);
}

#[tokio::test]
async fn mcp_gets_each_number_unchanged_or_only_as_text() {
    let (site, clerk) = set_up().await;
    let (offer, call) = (office::MCP.with_all(), tool_tests::saving("a"));
    assert!(offer.run(&clerk, &call).await.result_json().is_some());
    for (amount, data) in [("18446744073709551615", json!(u64::MAX)), ("18446744073709551617", Value::Null)] {
        let update = format!(r#"UPDATE driftlock_ledger SET result = '{{"mark":"m","amount":{amount}}}'"#);
        site.direct().await.run(&update).await;
        let result = &offer.results(&[offer.run(&clerk, &call).await])[0]["result"];
        assert_eq!(result["structuredContent"]["amount"], data);
        assert!(result["content"][0]["text"].as_str().unwrap().contains(amount));
    }
}

#[tokio::test]
async fn mcp_gets_the_data_that_its_definitions_promise_and_a_protocol_error_for_an_unknown_tool() {
    let (_site, clerk) = set_up().await;
    let offer = office::MCP.with::<Total>().with::<tool_tests::Save>();
    let definitions: Value = serde_json::from_str(&offer.definitions()).unwrap();
    assert_eq!(definitions[0]["outputSchema"]["required"], json!(["value"]));
    assert_eq!(definitions[1]["outputSchema"]["required"], json!(["mark"]));

    let calls = [call("total", r#"{"value":[3,4]}"#), tool_tests::saving("a"), call("pay", "{}"), call("nope", "{}")];
    let results = offer.results(&offer.run_all(&clerk, &calls).await);
    assert_eq!(results[0]["result"]["structuredContent"], json!({"value": 7}));
    assert!(results[1]["result"]["structuredContent"]["mark"].is_string());
    assert_eq!((&results[2]["error"]["code"], &results[2]), (&json!(-32602), &results[3]));
}
