//! Every stop reason, over a text that would be valid.

use driftlock::Provider::{self, Anthropic, Gemini, LlamaCpp, Ollama, OllamaNative, OpenAi, OpenAiResponses, Vllm};
use driftlock::{Code, Contract};
use driftlock_llm::{Answer, Failure, Response};
use provider_tests::bodies::{APIS, events, normal_stop, streamed, whole};
use provider_tests::{Sizes, VISIT, Visit};
use serde_json::json;

use crate::{export, outcome, read};

const STOPS: &[(Provider, &str, &str)] = &[
    (OpenAi, "stop", "value"),
    (OpenAi, "length", "cut TokenLimit"),
    (OpenAi, "content_filter", "blocked"),
    (OpenAi, "tool_calls function_call", "bad_output"),
    (LlamaCpp, "stop", "value"),
    (LlamaCpp, "length", "cut TokenLimit"),
    (Vllm, "abort", "interrupted"),
    (Vllm, "error", "unavailable"),
    (Vllm, "repetition", "cut Stopped"),
    (Ollama, "length", "cut TokenLimit"),
    (OllamaNative, "stop", "value"),
    (OllamaNative, "length", "cut TokenLimit"),
    (OllamaNative, "load unload", "not_finished"),
    (OpenAiResponses, "completed", "value"),
    (OpenAiResponses, "incomplete/max_output_tokens completed/max_output_tokens", "cut TokenLimit"),
    (OpenAiResponses, "incomplete/content_filter", "blocked"),
    (OpenAiResponses, "incomplete incomplete/steered incomplete/max_messages", "cut Stopped"),
    (OpenAiResponses, "incomplete/reasoning_deadline_exceeded incomplete/novel", "cut Stopped"),
    (OpenAiResponses, "failed", "other"),
    (OpenAiResponses, "queued in_progress cancelled", "not_finished"),
    (Anthropic, "end_turn stop_sequence", "value"),
    (Anthropic, "tool_use schema_enforcement_failed", "bad_output"),
    (Anthropic, "pause_turn compaction", "cut Paused"),
    (Anthropic, "max_tokens", "cut TokenLimit"),
    (Anthropic, "model_context_window_exceeded", "cut ContextWindow"),
    (Anthropic, "server_timeout", "cut Stopped"),
    (Anthropic, "refusal", "refusal"),
    (Gemini, "STOP", "value"),
    (Gemini, "MAX_TOKENS", "cut TokenLimit"),
    (Gemini, "CONTINUATION", "cut Paused"),
    (Gemini, "TOO_MANY_TOOL_CALLS", "cut Stopped"),
    (Gemini, "SAFETY BLOCKLIST PROHIBITED_CONTENT SPII MODEL_ARMOR ESCALATION", "blocked"),
    (Gemini, "RECITATION LANGUAGE PUP_LIMITED_DISABLED", "blocked"),
    (Gemini, "IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION", "blocked"),
    (Gemini, "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL MALFORMED_RESPONSE", "bad_output"),
    (Gemini, "MISSING_THOUGHT_SIGNATURE", "bad_request"),
    (Gemini, "OTHER FINISH_REASON_UNSPECIFIED IMAGE_OTHER NO_IMAGE", "not_finished"),
];

#[test]
fn each_stop_reason_has_its_outcome_whole_and_streamed() {
    for &(provider, stops, expected) in STOPS {
        for stop in stops.split(' ') {
            assert_eq!(outcome(&read(provider, &whole(provider, VISIT, stop))), expected, "{provider} {stop}");
            let stream = Response::read(provider, 200, streamed(provider, VISIT, stop));
            assert_eq!(outcome(&stream), expected, "{provider} {stop}, streamed");
        }
    }
}

#[test]
fn an_unknown_or_missing_stop_reason_is_no_success() {
    for provider in APIS {
        let response = read(provider, &whole(provider, VISIT, "tired"));
        assert_eq!(
            response.text().unwrap_err().to_string(),
            "the provider does not say that the reply is complete (`tired`)"
        );
        let quoted = format!("\"{}\"", normal_stop(provider));
        for other in ["null", "\"\"", "0", "true", "[]"] {
            let body = whole(provider, VISIT, normal_stop(provider)).to_string().replace(&quoted, other);
            assert_eq!(outcome(&Response::read(provider, 200, body)), "not_finished", "{provider} {other}");
        }
    }
}

#[test]
fn reasoning_is_skipped_and_tokens_are_counted_alike() {
    for provider in APIS {
        let stop = normal_stop(provider);
        for body in [whole(provider, VISIT, stop).to_string(), streamed(provider, VISIT, stop)] {
            let response = Response::read(provider, 200, body);
            let Ok(Answer::Value(reply)) = response.answer(export(provider)) else { panic!("{response:?}") };
            assert_eq!((reply.value, reply.repairs), (Visit::from_json(VISIT).unwrap(), Vec::new()));
            let usage = response.usage().unwrap();
            let parts = if provider == OllamaNative { (0, 0) } else { (20, 4) };
            assert_eq!((usage.input, usage.output, (usage.cached, usage.reasoning)), (30, 12, parts), "{provider}");
            assert_eq!((response.model(), response.stop_reason()), (Some("m-1"), Some(stop)));
        }
    }
}

#[test]
fn a_reply_with_only_reasoning_is_empty() {
    for provider in APIS {
        assert_eq!(outcome(&read(provider, &whole(provider, " \n", normal_stop(provider)))), "empty", "{provider}");
    }
    let bare = [
        (OpenAi, json!({"choices": []})),
        (OpenAi, json!({"choices": [{"message": {"content": null}, "finish_reason": "stop"}]})),
        (OpenAiResponses, json!({"status": "completed", "output": []})),
        (Anthropic, json!({"content": [], "stop_reason": "end_turn"})),
        (Gemini, json!({"usageMetadata": {"promptTokenCount": 3}})),
        (Gemini, json!({"candidates": []})),
        (Gemini, json!({"candidates": [{"finishReason": "STOP"}]})),
        (Gemini, json!({"candidates": [{"content": {"role": "model"}, "finishReason": "STOP"}]})),
    ];
    for (provider, body) in bare {
        assert_eq!(outcome(&read(provider, &body)), "empty", "{body}");
    }
}

#[test]
fn a_refusal_outranks_a_valid_text() {
    let mut chat = whole(OpenAi, VISIT, "stop");
    chat["choices"][0]["message"]["refusal"] = json!("I cannot.");
    let mut responses = whole(OpenAiResponses, VISIT, "completed");
    responses["output"][1]["content"][0] = json!({"type": "refusal", "refusal": "I cannot."});
    let mut anthropic = whole(Anthropic, VISIT, "refusal");
    anthropic["stop_details"] = json!({"type": "refusal", "explanation": "I cannot."});
    let delta = |delta| json!({"choices": [{"delta": delta}]});
    let stream = events(&[
        delta(json!({"content": VISIT})),
        delta(json!({"refusal": "I can"})),
        delta(json!({"refusal": "not."})),
    ]);
    let bodies =
        [(OpenAi, chat.to_string()), (OpenAiResponses, responses.to_string()), (Anthropic, anthropic.to_string())];
    for (provider, body) in bodies.into_iter().chain([(OpenAi, stream)]) {
        let response = Response::read(provider, 200, body);
        assert_eq!((outcome(&response).as_str(), response.raw_text()), ("refusal", "I cannot."), "{provider}");
    }
}

#[test]
fn a_blocked_prompt_has_no_candidates() {
    for reason in [
        "SAFETY",
        "BLOCKLIST",
        "PROHIBITED_CONTENT",
        "IMAGE_SAFETY",
        "MODEL_ARMOR",
        "JAILBREAK",
        "OTHER",
        "BLOCKED_REASON_UNSPECIFIED",
    ] {
        let body = json!({"promptFeedback": {"blockReason": reason}});
        for response in [read(Gemini, &body), Response::read(Gemini, 200, events(&[body]))] {
            assert_eq!((outcome(&response).as_str(), response.stop_reason()), ("blocked", Some(reason)));
        }
    }
}

#[test]
fn a_reply_that_used_every_token_is_cut_off_whatever_it_is_called() {
    for provider in APIS {
        let response = read(provider, &whole(provider, VISIT, normal_stop(provider)));
        assert_eq!(outcome(&response.clone().with_token_limit(12)), "cut TokenLimit");
        assert_eq!(outcome(&response.with_token_limit(13)), "value");
    }
    let mut echoing = whole(OpenAiResponses, VISIT, "completed");
    echoing["max_output_tokens"] = json!(12);
    assert_eq!(outcome(&read(OpenAiResponses, &echoing)), "cut TokenLimit");
}

#[test]
fn a_server_that_never_reports_a_cut_gets_no_benefit_of_the_doubt() {
    let imitation = |text: &str| {
        let mut body = whole(OpenAiResponses, text, "completed");
        body.as_object_mut().unwrap().remove("incomplete_details");
        read(OpenAiResponses, &body)
    };
    let fenced = format!("```json\n{VISIT}\n```");
    assert_eq!(outcome(&imitation(VISIT)), "value");
    assert_eq!(outcome(&imitation(&fenced)), "value");
    for text in [VISIT, &fenced] {
        for (end, _) in text.char_indices().skip(9) {
            let outcome = outcome(&imitation(&text[..end]));
            assert!(["cut Unfinished", "syntax"].contains(&outcome.as_str()), "{outcome}: {}", &text[..end]);
        }
    }
    assert_eq!(imitation(&VISIT[..20]).text().unwrap_err().code(), "cut_off");
    assert_eq!(imitation("It is in room 4").text().unwrap(), Answer::Value("It is in room 4"));
    // A full context cuts a reply below the limit, too.
    let unclosed = &VISIT[..VISIT.len() - 1];
    assert_eq!(outcome(&imitation(unclosed).with_token_limit(100)), "cut Unfinished");
    assert_eq!(outcome(&read(OpenAiResponses, &whole(OpenAiResponses, unclosed, "completed"))), "value");
}

#[test]
fn two_messages_are_two_answers() {
    let mut body = whole(OpenAiResponses, VISIT, "completed");
    body["output"][1]["phase"] = json!(null);
    let failure = read(OpenAiResponses, &body).answer(Visit::OPENAI_RESPONSES).unwrap_err();
    assert_eq!(failure.rejection().unwrap().issues()[0].code(), Code::SeveralAnswers);
}

#[test]
fn a_wrapped_root_is_unwrapped() {
    assert!(Sizes::OPENAI.is_wrapped());
    let answer = |text| read(OpenAi, &whole(OpenAi, text, "stop")).answer(Sizes::OPENAI);
    let Ok(Answer::Value(reply)) = answer("Sure:\n```json\n{'value': [3, 4,]}\n```") else { panic!() };
    assert_eq!(reply.value.to_json().unwrap(), "[3,4]");

    let issues = |text| match answer(text) {
        Err(Failure::Invalid(rejection)) => {
            let issues = rejection.issues().iter();
            issues
                .map(|issue| format!("{} {} {}", issue.path(), issue.code(), issue.position().unwrap().column))
                .collect::<Vec<_>>()
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(issues(r#"{"value": [3, 400]}"#), ["/1 maximum 15"]);
    assert_eq!(issues(r#"{"value": [3], "more": [4]}"#), ["/more unknown_key 16"]);
    assert_eq!(issues("[3, 4]"), [" type 1"]);
}
