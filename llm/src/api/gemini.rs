//! Gemini's `generateContent`. Each event of a stream has the form of a whole body.

use serde_json::{Value, json};

use super::forms::{user_message, with_id};
use super::{Api, ChoiceForm, Draft, Field, Forms, Layout, Part, RequiredKey, Requirements, Stop, chat, list};
use crate::object::{Object, quoted};
use crate::request::FileType::{Jpeg, Pdf, Png, WebP};
use crate::{Cut, ErrorKind, ProviderError, ToolCall, ToolChoice, ToolResult, Usage};

pub(super) const API: Api = Api {
    read_body,
    read_event,
    write_turn: |turn, _, _| vec![turn.message.with_text("role", "model").to_string()],
    streams_lines: false,
    layout: Layout {
        model: None,
        system: Some("systemInstruction"),
        turns: "contents",
        assistant: "model",
        has_parts: true,
        settings: Some("generationConfig"),
        token_limit: "maxOutputTokens",
        whole: "{}",
        streamed: "{}",
    },
    forms: Forms {
        file_types: &[Png, Jpeg, WebP, Pdf],
        with_files: |parts| user_message("parts", parts, write_part),
        calls: write_calls,
        results: |results| vec![json!({"role": "user", "parts": results.iter().map(write_result).collect::<Value>()})],
        choice: ChoiceForm::Member("toolConfig", |choice| {
            let config = match choice {
                ToolChoice::Tool(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
                ToolChoice::None => json!({"mode": "NONE"}),
                _ => json!({"mode": "ANY"}),
            };
            json!({"functionCallingConfig": config})
        }),
        marks: |_| None,
        shared_settings: &[
            "temperature",
            "topP",
            "topK",
            "frequencyPenalty",
            "presencePenalty",
            "seed",
            "stopSequences",
        ],
    },
    requirements: Requirements {
        required_keys: &[RequiredKey { keys: &["contents"], ..RequiredKey::TURNS }],
        calls_under_schema,
        ..chat::REQUIREMENTS
    },
};

/// `OTHER`, `IMAGE_OTHER`, `NO_IMAGE` and `FINISH_REASON_UNSPECIFIED` mean no answer, as any unknown reason does.
const STOPS: &[(&str, Stop)] = &[
    ("STOP", Stop::Done),
    ("MAX_TOKENS", Stop::Cut(Cut::TokenLimit)),
    ("CONTINUATION", Stop::Cut(Cut::Paused)),
    ("TOO_MANY_TOOL_CALLS", Stop::Cut(Cut::Stopped)),
    ("SAFETY", Stop::Blocked),
    ("BLOCKLIST", Stop::Blocked),
    ("PROHIBITED_CONTENT", Stop::Blocked),
    ("SPII", Stop::Blocked),
    ("MODEL_ARMOR", Stop::Blocked),
    ("ESCALATION", Stop::Blocked),
    ("RECITATION", Stop::Blocked),
    ("LANGUAGE", Stop::Blocked),
    ("PUP_LIMITED_DISABLED", Stop::Blocked),
    ("IMAGE_SAFETY", Stop::Blocked),
    ("IMAGE_PROHIBITED_CONTENT", Stop::Blocked),
    ("IMAGE_RECITATION", Stop::Blocked),
    ("MALFORMED_FUNCTION_CALL", Stop::Error(ErrorKind::BadOutput)),
    ("UNEXPECTED_TOOL_CALL", Stop::Error(ErrorKind::BadOutput)),
    ("MALFORMED_RESPONSE", Stop::Error(ErrorKind::BadOutput)),
    ("MISSING_THOUGHT_SIGNATURE", Stop::Error(ErrorKind::BadRequest)),
];

/// Before Gemini 3, tools beside an output schema get a 400. A name without a number may stand for such a model.
fn calls_under_schema(model: Option<&str>) -> bool {
    let generation = |model: &str| model.rsplit_once("gemini-")?.1.split(['.', '-']).next()?.parse::<u32>().ok();
    model.and_then(generation).is_some_and(|generation| generation >= 3)
}

/// The one turn of a reply that was paused and resumed. A half that has only text may come without a turn.
pub(crate) fn join_turns(halves: [(&[String], &str); 2]) -> Vec<String> {
    let parts = |(turn, text): (&[String], &str)| match turn.first().and_then(|turn| Object::parse(turn)) {
        Some(message) => message.items("parts"),
        None if text.is_empty() => Vec::new(),
        None => vec![format!(r#"{{"text":{}}}"#, quoted(text))],
    };
    vec![format!(r#"{{"parts":[{}],"role":"model"}}"#, halves.map(parts).concat().join(","))]
}

fn write_part(part: Part<'_>) -> Value {
    match part {
        Part::Text(text) => json!({"text": text}),
        Part::File(file) => json!({"inlineData": {"mimeType": file.media_type(), "data": file.base64()}}),
    }
}

/// Gemini 3 refuses a turn whose first call has no signature. Google has this one for a history from another model.
fn write_calls(text: &str, calls: &[ToolCall]) -> Vec<String> {
    let said = (!text.is_empty()).then(|| write_part(Part::Text(text)).to_string());
    let calls = calls.iter().enumerate().map(|(index, call)| {
        let signature = if index == 0 { r#","thoughtSignature":"skip_thought_signature_validator""# } else { "" };
        format!(r#"{{"functionCall":{{"name":{},"args":{}}}{signature}}}"#, quoted(&call.name), call.arguments)
    });
    vec![format!(r#"{{"role":"model","parts":{}}}"#, list(said.into_iter().chain(calls)))]
}

fn write_result(result: &ToolResult) -> Value {
    let response = json!({if result.is_error { "error" } else { "output" }: result.text});
    json!({"functionResponse": with_id("id", result, json!({"name": result.name, "response": response}))})
}

fn read_body(body: Field<'_>, draft: &mut Draft) {
    read_chunk(body, draft);
    if draft.goes_on() {
        keep(body, draft);
    }
    let candidates = body.get("candidates");
    if candidates.first_alternative().is_none() && draft.stop.is_none() {
        // Gemini leaves out an empty list, so only its other keys tell an empty reply from some other JSON.
        if ["candidates", "usageMetadata", "promptFeedback", "modelVersion"].iter().any(|key| body.has(key)) {
            draft.stop_as(Stop::Done, candidates);
        } else {
            draft.lacks("candidates");
        }
    }
}

fn read_event(body: Field<'_>, draft: &mut Draft) {
    read_chunk(body, draft);
    keep(body, draft);
}

/// Parts are never joined, since a signature belongs to the part that it came in.
fn keep(body: Field<'_>, draft: &mut Draft) {
    let candidate = body.get("candidates").first_alternative().unwrap_or(Field::ABSENT);
    // A stream often ends with a part that has only an empty text, which a request may not have.
    let says_something = |part: &Field<'_>| part.members().any(|(key, value)| key != "text" || value.name().is_some());
    for part in candidate.get("content").get("parts").items().filter(says_something) {
        draft.turn.extend_message(|kept| kept.push("parts", part));
    }
}

fn read_chunk(body: Field<'_>, draft: &mut Draft) {
    let block_reason = body.get("promptFeedback").get("blockReason");
    if block_reason.is_present() {
        draft.stop_as(Stop::Blocked, block_reason);
    }
    if let Some(candidate) = body.get("candidates").first_alternative() {
        candidate.get("content").get("parts").items().for_each(|part| read_part(part, draft));
        draft.stop_for(candidate.get("finishReason"), STOPS);
        if let Some(token) = candidate.get("continuationToken").name() {
            draft.continuation = Some(token.to_owned());
        }
    }
    draft.name_model(body.get("modelVersion"));
    draft.identify(body.get("responseId"));
    let usage = body.get("usageMetadata");
    if usage.is_present() {
        let count = |key| usage.get(key).count();
        draft.count(Usage {
            input: count("promptTokenCount").saturating_add(count("toolUsePromptTokenCount")),
            output: count("candidatesTokenCount").saturating_add(count("thoughtsTokenCount")),
            cached: count("cachedContentTokenCount"),
            reasoning: count("thoughtsTokenCount"),
        });
    }
}

fn read_part(part: Field<'_>, draft: &mut Draft) {
    let call = part.get("functionCall");
    if call.has("partialArgs") || call.get("willContinue").is_true() {
        let cause = "arguments that come in pieces are not read; leave `streamFunctionCallArguments` off";
        draft.fail(ProviderError::because(ErrorKind::Unreadable, cause));
    } else if call.is_present() {
        draft.call(call.get("id"), call.get("name"), call.get("args"));
    } else if !part.get("thought").is_true() {
        draft.say(part.get("text"));
    }
}
