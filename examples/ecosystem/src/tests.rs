use axum::http::StatusCode;
use driftlock_llm::{Answer, Attempt, Cut, Failure};
use serde_json::{Value, json};

use crate::contracts::triage::v1::Triage;
use crate::stand_in::{ANSWER, StandIn, TOO_URGENT, completion, serve};
use crate::{TICKET, with_async_openai, with_axum, with_rig};

#[tokio::test]
async fn async_openai_sends_the_schema_unchanged_and_asks_again() {
    let provider = StandIn::start([completion(TOO_URGENT, "stop"), completion(ANSWER, "stop")]).await.unwrap();
    let client = with_async_openai::client(&provider.url, "key");
    // Spawning proves that the future is `Send`.
    let outcome = tokio::spawn(async move { with_async_openai::triage(&client, TICKET).await }).await.unwrap();
    assert_eq!(outcome.attempts().iter().map(Attempt::code).collect::<Vec<_>>(), ["schema", "accepted"]);
    let requests: Vec<_> = provider.requests.try_iter().collect();
    assert!(requests[0].contains(Triage::OPENAI.schema()) && requests[1].contains("expected at most 5"));
}

#[tokio::test]
async fn async_openai_passes_on_a_policy_denial() {
    let denial = json!({"error": {"message": "No.", "type": "invalid_request_error", "code": "invalid_prompt"}});
    let provider = StandIn::start([(StatusCode::BAD_REQUEST, denial)]).await.unwrap();
    let outcome = with_async_openai::triage(&with_async_openai::client(&provider.url, "key"), TICKET).await;
    assert_eq!(outcome.state.as_str(), "refused");
}

#[tokio::test]
async fn rig_sends_the_schema_unchanged_and_a_cut_reply_is_refused() {
    let provider = StandIn::start([completion(ANSWER, "stop"), completion(ANSWER, "length")]).await.unwrap();
    let client = with_rig::client(&provider.url, "key");
    let answer = with_rig::triage(&client, TICKET).await.unwrap();
    assert!(matches!(answer, Ok(Answer::Value(reply)) if reply.value.priority == 5));
    assert!(provider.requests.recv().unwrap().contains(Triage::OPENAI.schema()));
    assert!(matches!(with_rig::triage(&client, TICKET).await.unwrap(), Err(Failure::CutOff(Cut::TokenLimit))));
}

#[tokio::test]
async fn axum_answers_a_bad_body_with_its_issues() {
    let url = serve(with_axum::app()).await.unwrap() + "/triages";
    let post = |body: &'static str| reqwest::Client::new().post(&url).body(body).send();
    assert_eq!(post(ANSWER).await.unwrap().status(), 201);
    assert_eq!(post("{").await.unwrap().status(), 400);

    let response = post(TOO_URGENT).await.unwrap();
    assert_eq!(response.status(), 422);
    assert_eq!(response.headers()["content-type"], "application/problem+json");
    let problem: Value = serde_json::from_str(&response.text().await.unwrap()).unwrap();
    assert_eq!(
        (&problem["issues"][0]["path"], &problem["issues"][0]["code"]),
        (&json!("/priority"), &json!("maximum"))
    );
}
