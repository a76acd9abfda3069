//! Several models, as one outcome and one trace.

use std::time::Duration;

use driftlock::Provider::{Anthropic, Gemini, OpenAi};
use driftlock::{Route, Rules};
use driftlock_llm::replay::{Judge, Replay};
use driftlock_llm::{Attempt, ProviderError, Recovery, Request, Response, State, Turn};
use provider_tests::bodies::whole;
use provider_tests::{Order, Sizes};
use serde_json::{Value, json};

use crate::local_repair::{accepted, asking, item, one_bad_item, order};
use crate::read;
use crate::recovery::{play, recorded, said_by, says, status, story};

/// OpenAI, which wraps a list, then another of its models, then Gemini, which does not.
fn three<'a>() -> Recovery<'a, Sizes> {
    let recovery = asking(Sizes::OPENAI).reasks(0).fallback(|request| request.model("small"));
    recovery.fallback(|request| request.aimed_at(Sizes::GEMINI).model("g"))
}

#[test]
fn each_model_gets_its_retries_and_the_call_has_one_record() {
    let later = status(429).with_retry_after(Duration::from_hours(1));
    let (outcome, sent) =
        play(three().retries(1), &[status(503), status(503), status(500), later, said_by(Gemini, "[4]")]);
    let route: Vec<_> = sent
        .iter()
        .map(|(request, wait)| (request.provider(), request.model_name().unwrap(), wait.is_zero()))
        .collect();
    assert_eq!(
        route,
        [
            (OpenAi, "m", true),
            (OpenAi, "m", false),
            (OpenAi, "small", true),
            (OpenAi, "small", false),
            (Gemini, "g", true)
        ]
    );
    assert!(outcome.attempts().iter().map(Attempt::fallback).eq([0, 0, 1, 1, 2]));
    assert_eq!((accepted(&outcome), outcome.continued([]).provider()), (json!([4]), Gemini));

    let line = recorded(&outcome, true);
    let record: Value = serde_json::from_str(&line).unwrap();
    let last = &record["attempts"][4];
    assert_eq!(
        [&record["gen_ai.provider.name"], &last["gen_ai.provider.name"], &last["gen_ai.request.model"]],
        ["openai", "gcp.gemini", "g"]
    );
    let figures = Replay::new(Judge::contract::<Sizes>()).run(line.as_bytes()).unwrap().figures;
    assert_eq!((figures.total, figures.valid), (1, 1));
}

#[test]
fn an_outage_is_not_a_doubtful_answer() {
    let (outcome, _) = play(three(), &[status(503), status(429), Response::read(Gemini, 502, "<html>")]);
    assert!(matches!(&outcome.state, State::Failed(failure) if failure.is_outage()) && outcome.proposal.is_none());
    let (outcome, _) = play(three(), &[status(503), says(r#"{"value": [0]}"#)]);
    assert!(matches!(&outcome.state, State::Review(failure) if !failure.is_outage()));
    assert_eq!(outcome.proposal.unwrap().text(), "[0]");
}

#[test]
fn a_spare_that_cannot_be_used_does_not_hide_an_outage() {
    let is_outage = |statuses: [u16; 3]| {
        let (outcome, _) = play(three(), &statuses.map(status));
        matches!(&outcome.state, State::Failed(failure) if failure.is_outage())
    };
    assert!(is_outage([503, 401, 404]) && is_outage([404, 429, 401]));
    assert!(!is_outage([401, 404, 401]) && !is_outage([503, 503, 400]));
}

#[test]
fn what_is_or_may_be_a_refusal_never_falls_back() {
    let cases = [
        (read(OpenAi, &json!({"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]})), "refused"),
        (read(OpenAi, &whole(OpenAi, "", "content_filter")), "refused"),
        (Response::read(OpenAi, 500, r#"{"error": {"code": "bio_policy"}}"#), "refused"),
        (read(OpenAi, &whole(OpenAi, "", "unheard_of")), "failed"),
        (says("I cannot help with that"), "review"),
        (status(400), "failed"),
        (status(403), "failed"),
    ];
    for (response, state) in cases {
        assert_eq!(play(three().escalate(), std::slice::from_ref(&response)).0.state.as_str(), state);
        assert_eq!(play(three().escalate(), &[status(503), response]).0.state.as_str(), state);
    }
    assert_eq!(three().run(|_| Err(ProviderError::permanent("cancelled"))).attempts().len(), 1);
}

#[test]
fn a_model_that_cannot_be_used_is_passed_over() {
    let error = |status, code| Response::read(OpenAi, status, json!({"error": {"code": code}}).to_string());
    for response in [status(401), status(404), error(429, "insufficient_quota"), error(400, "context_length_exceeded")]
    {
        assert_eq!(
            story(&play(three(), &[response, says(r#"{"value": [4]}"#)]).0),
            "provider_error accepted -> accepted"
        );
    }
    // The first fallback names no model, so it is never sent.
    let recovery =
        asking(Sizes::OPENAI).fallback(|request| request.aimed_at(Sizes::ANTHROPIC)).fallback(|request| request);
    let mut responses = [status(503), says(r#"{"value": [4]}"#)].into_iter();
    assert_eq!(
        story(&recovery.run(|_| Ok(responses.next().unwrap()))),
        "transient_error provider_error accepted -> accepted"
    );
}

#[test]
fn a_fallback_takes_over_a_repair() {
    let recovery =
        || asking(Order::OPENAI).local_repair().fallback(|request| request.aimed_at(Order::ANTHROPIC).model("c"));
    let then =
        |reply: Value| play(recovery(), &[said_by(OpenAi, one_bad_item()), status(503), said_by(Anthropic, reply)]);
    let (outcome, sent) = then(json!({"part_1": item(17)}));
    assert_eq!((accepted(&outcome), sent[2].0.turns()), (order(|_| ()), sent[1].0.turns()));
    assert_eq!(
        story(&then(order(|order| order["policy"] = json!("other"))).0),
        "schema transient_error rule -> review"
    );

    let (_, sent) = play(three().escalate(), &[says(r#"{"value": [0]}"#), status(503), said_by(Gemini, "[1]")]);
    let shown = |request: &Request<Sizes>| request.turns()[1].clone();
    assert_eq!(
        [shown(&sent[1].0), shown(&sent[2].0)],
        [r#"{"value":[0]}"#, "[0]"].map(|text| Turn::Assistant(text.to_owned()))
    );
}

#[test]
fn an_escalated_call_that_meets_an_outage_still_goes_to_review() {
    let (outcome, _) = play(three().escalate(), &[says("?"), status(503), Response::read(Gemini, 503, "{}")]);
    assert_eq!((outcome.state.as_str(), outcome.state.failure().unwrap().code()), ("review", "syntax"));

    let rules =
        Rules::<Sizes, ()>::new().rule("look", |_, (), findings| findings.report(Route::Review, "", "less", "more"));
    assert_eq!(story(&play(three().rules(&rules, &()).escalate(), &[says(r#"{"value": [4]}"#)]).0), "rule -> review");
}
