//! OpenAI's Chat Completions, which llama.cpp, vLLM and Ollama also speak.

use serde_json::{Value, json};

use super::forms::{id_of, user_message, with_id};
use super::{
    Api, ChoiceForm, Draft, Field, Forms, JsonBuilder, Layout, Marks, ModelTurn, Part, RequiredKey, Requirements, Stop,
    list, object_or_wrapped, read_error,
};
use crate::object::quoted;
use crate::request::FileType::{Gif, Jpeg, Pdf, Png, WebP};
use crate::{Cut, ErrorKind, ToolCall, ToolChoice, ToolResult, Usage};

pub(super) const LAYOUT: Layout = Layout {
    model: Some("model"),
    system: None,
    turns: "messages",
    assistant: "assistant",
    has_parts: false,
    settings: None,
    token_limit: "max_tokens",
    whole: "{}",
    streamed: r#"{"stream":true,"stream_options":{"include_usage":true}}"#,
};

/// The requirements of a local server. It knows its one model, and the grammar of an output schema leaves no way to
/// call a tool.
pub(super) const REQUIREMENTS: Requirements = Requirements {
    required_keys: &[],
    headers: &[("content-type", "application/json")],
    calls_under_schema: |_| false,
    silent_window: None,
    drop_signed_thinking: Some,
    fit_results: |_, _| {},
};

pub(super) const FORMS: Forms = Forms {
    file_types: &[Png, Jpeg, Gif, WebP],
    with_files: |parts| user_message("content", parts, write_part),
    calls: write_calls,
    results: |results| results.iter().map(write_result).collect(),
    choice: ChoiceForm::Member("tool_choice", |choice| match choice {
        ToolChoice::Tool(name) => json!({"type": "function", "function": {"name": name}}),
        choice => keyword(choice),
    }),
    marks: |_| None,
    shared_settings: &["temperature", "top_p", "frequency_penalty", "presence_penalty", "seed", "stop"],
};

/// Servers for open models also have `top_k`.
pub(super) const OPEN_MODEL_SETTINGS: &[&str] =
    &["temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty", "seed", "stop"];

pub(super) const COMPATIBLE: Api = Api {
    read_body,
    read_event,
    write_turn,
    streams_lines: false,
    layout: LAYOUT,
    forms: Forms { shared_settings: OPEN_MODEL_SETTINGS, ..FORMS },
    requirements: REQUIREMENTS,
};

/// llama.cpp reads `tool_choice` as a string, and takes any other value for `auto`. Its image decoder has no WebP.
pub(super) const LLAMA_CPP: Api = Api {
    forms: Forms { file_types: &[Png, Jpeg, Gif], choice: ChoiceForm::Keyword, ..COMPATIBLE.forms },
    ..COMPATIBLE
};

/// A server of which nothing is known. It may have many models, and may be llama.cpp.
pub(super) const GENERIC: Api = Api {
    forms: Forms { choice: ChoiceForm::Keyword, ..FORMS },
    requirements: Requirements { required_keys: &[RequiredKey::MODEL, RequiredKey::TURNS], ..REQUIREMENTS },
    ..COMPATIBLE
};

pub(super) const BREAKPOINTS: Marks = Marks {
    key: "prompt_cache_breakpoint",
    value: r#"{"mode":"explicit"}"#,
    text_type: "text",
    fits_the_model: true,
    fits_the_preamble: false,
    limit: usize::MAX,
};

/// OpenAI's reasoning models refuse `max_tokens`, and not every other server knows its successor.
pub(super) const OPENAI: Api = Api {
    layout: Layout { token_limit: "max_completion_tokens", ..LAYOUT },
    forms: Forms {
        file_types: &[Png, Jpeg, Gif, WebP, Pdf],
        marks: |model| has_breakpoints(model).then_some(BREAKPOINTS),
        ..FORMS
    },
    requirements: Requirements {
        required_keys: &[RequiredKey::MODEL, RequiredKey::TURNS],
        calls_under_schema: |_| true,
        ..REQUIREMENTS
    },
    ..COMPATIBLE
};

const STOPS: &[(&str, Stop)] = &[
    ("stop", Stop::Done),
    ("tool_calls", Stop::Calls),
    ("function_call", Stop::Calls),
    ("length", Stop::Cut(Cut::TokenLimit)),
    ("content_filter", Stop::Blocked),
    // vLLM's own.
    ("abort", Stop::Error(ErrorKind::Interrupted)),
    ("error", Stop::Error(ErrorKind::Unavailable)),
    ("repetition", Stop::Cut(Cut::Stopped)),
];

/// What the servers behind a gateway call the token limit. The gateway may say `tool_calls` of a cut call.
const NATIVE_CUTS: [&str; 4] = ["length", "max_tokens", "max_output_tokens", "MAX_TOKENS"];

/// The members of a message that are put together apart from the rest.
const OWN_MEMBERS: [&str; 5] = ["role", "content", "refusal", "tool_calls", "function_call"];

/// OpenAI wants a name for each PDF.
pub(super) const PDF_NAME: &str = "document.pdf";

/// Whether the name says GPT-5.6 or later. Earlier models take no cache marks.
pub(super) fn has_breakpoints(model: Option<&str>) -> bool {
    let version = |model: &str| {
        let number = model.strip_prefix("gpt-")?.split('-').next()?;
        let (major, minor) = number.split_once('.').unwrap_or((number, "0"));
        // Azure's `gpt-35-turbo` is version 3.5.
        Some((major.parse::<u32>().ok().filter(|&major| major != 35)?, minor.parse::<u32>().ok()?))
    };
    model.and_then(version).is_some_and(|version| version >= (5, 6))
}

/// OpenAI's word for a choice that names no tool.
pub(super) fn keyword(choice: ToolChoice) -> Value {
    if choice == ToolChoice::None { "none" } else { "required" }.into()
}

fn write_part(part: Part<'_>) -> Value {
    match part {
        Part::Text(text) => json!({"type": "text", "text": text}),
        Part::File(file) if file.is_pdf() => {
            json!({"type": "file", "file": {"filename": PDF_NAME, "file_data": file.data_url()}})
        }
        Part::File(file) => json!({"type": "image_url", "image_url": {"url": file.data_url()}}),
    }
}

fn write_calls(text: &str, calls: &[ToolCall]) -> Vec<String> {
    let calls = list(calls.iter().map(|call| {
        let function = json!({"name": call.name, "arguments": call.arguments});
        format!(r#"{{"id":{},"type":"function","function":{function}}}"#, id_of(call))
    }));
    let content = if text.is_empty() { "null".to_owned() } else { quoted(text) };
    vec![format!(r#"{{"role":"assistant","content":{content},"tool_calls":{calls}}}"#)]
}

fn write_result(result: &ToolResult) -> Value {
    with_id("tool_call_id", result, json!({"role": "tool", "content": result.text}))
}

fn read_body(body: Field<'_>, draft: &mut Draft) {
    let choices = body.get("choices");
    if let Some(choice) = choices.first_alternative() {
        let message = choice.get("message");
        if !message.is_present() && choice.get("finish_reason").text() == Some("stop") {
            draft.lacks("message");
        }
        read_words(message, draft);
        for call in calls(message) {
            call.start(draft);
        }
        if draft.goes_on() {
            draft.turn.extend_message(|kept| kept.add_all(message, &OWN_MEMBERS));
        }
        read_ending(choice, draft);
    } else if choices.is_list() {
        draft.stop_as(Stop::Done, choices);
    } else {
        draft.lacks("choices");
    }
    read_totals(body, choices, draft);
}

fn read_event(chunk: Field<'_>, draft: &mut Draft) {
    let choices = chunk.get("choices");
    if let Some(choice) = choices.first_alternative() {
        let delta = choice.get("delta");
        read_words(delta, draft);
        for call in calls(delta) {
            match draft.open_call(call.index) {
                Some(open) if !call.follows(open) => call.extend(draft),
                _ => call.start(draft),
            }
        }
        keep(delta, draft);
        read_ending(choice, draft);
    }
    read_totals(chunk, choices, draft);
}

fn read_ending(choice: Field<'_>, draft: &mut Draft) {
    draft.stop_for(choice.get("finish_reason"), STOPS);
    let native = choice.get("native_finish_reason");
    if native.text().is_some_and(|reason| NATIVE_CUTS.contains(&reason)) {
        draft.stop_as(Stop::Cut(Cut::TokenLimit), native);
    }
    // Gateways put the error of the server behind them here.
    if choice.get("error").is_present() {
        read_error(choice.get("error"), 200, draft);
    }
}

fn read_words(message: Field<'_>, draft: &mut Draft) {
    let content = message.get("content");
    draft.say(content);
    for part in content.items() {
        match part.get("type").text() {
            Some("text") => draft.say(part.get("text")),
            Some("refusal") => draft.refuse(part.get("refusal")),
            _ => {}
        }
    }
    draft.refuse(message.get("refusal"));
}

/// A call, or in a stream a piece of one.
struct Call<'a> {
    index: u64,
    id: Option<&'a str>,
    name: Option<&'a str>,
    arguments: &'a str,
    /// The item of `tool_calls`, or nothing for the deprecated `function_call`.
    item: Field<'a>,
}

fn calls(message: Field<'_>) -> impl Iterator<Item = Call<'_>> {
    let listed = message.get("tool_calls").items().map(|item| (item, item.get("function").or(item.get("custom"))));
    let deprecated = Some(message.get("function_call")).filter(|call| call.is_present());
    listed.chain(deprecated.map(|call| (Field::ABSENT, call))).map(|(item, function)| Call {
        index: item.get("index").count(),
        id: item.get("id").name(),
        name: function.get("name").name(),
        arguments: function.get("arguments").or(function.get("input")).embedded_json(),
        item,
    })
}

impl Call<'_> {
    /// Whether it starts a call after `open`. Some servers give all calls one index, and some give them no ids either.
    fn follows(&self, open: &ToolCall) -> bool {
        self.name.is_some_and(|name| match self.id.zip(open.id.as_deref()) {
            Some((id, open_id)) if id != open_id => true,
            ids => {
                let starts_again = ids.is_none() && self.arguments.starts_with('{');
                (name != open.name || starts_again) && open.arguments.ends_with('}')
            }
        })
    }

    fn start(&self, draft: &mut Draft) {
        draft.start_call(self.index, None, None, "");
        draft.turn.start_part(self.index);
        self.extend(draft);
    }

    fn extend(&self, draft: &mut Draft) {
        draft.extend_call(self.index, self.id, self.name, self.arguments);
        draft.turn.extend_part(self.index, |part| part.add_all(self.item, &["index", "id", "function", "custom"]));
    }
}

/// Keeps the reasoning, and whatever else a server adds to a piece of a message.
fn keep(delta: Field<'_>, draft: &mut Draft) {
    for (key, piece) in delta.members().filter(|(key, _)| !OWN_MEMBERS.contains(key)) {
        if key == "reasoning_details" && piece.items().all(|fragment| fragment.has("type")) {
            piece.items().for_each(|fragment| draft.turn.extend_details(fragment));
        } else {
            draft.turn.extend_message(|kept| kept.add(key, piece));
        }
    }
}

fn write_turn(ModelTurn { message, parts, details, .. }: ModelTurn, text: &str, calls: &[ToolCall]) -> Vec<String> {
    let write_call = |(part, call): (JsonBuilder, &ToolCall)| {
        let inner = JsonBuilder::default().with_text("name", &call.name);
        let (kind, inner) = if part.text("type") == Some("custom") {
            ("custom", inner.with_text("input", &call.arguments))
        } else {
            ("function", inner.with_text("arguments", &object_or_wrapped(&call.arguments)))
        };
        let part = part.without_nulls().with_text("type", kind).with_json(kind, inner);
        call.id.iter().fold(part, |part, id| part.with_text("id", id))
    };
    let message = message.without_nulls().with_text("role", "assistant");
    let message =
        if details.is_empty() { message } else { message.with_list("reasoning_details", details.into_iter()) };
    let message =
        if text.is_empty() { message.with_json("content", "null") } else { message.with_text("content", text) };
    vec![message.with_list("tool_calls", parts.into_iter().zip(calls).map(write_call)).to_string()]
}

fn read_totals(body: Field<'_>, choices: Field<'_>, draft: &mut Draft) {
    draft.name_model(body.get("model"));
    draft.identify(body.get("id"));
    draft.choices =
        choices.items().map(|choice| choice.get("index").count().saturating_add(1)).fold(draft.choices, u64::max);
    let usage = body.get("usage");
    if !usage.is_present() {
        return;
    }
    let input_details = usage.get("prompt_tokens_details");
    let mut counted = Usage {
        input: usage.get("prompt_tokens").count(),
        output: usage.get("completion_tokens").count(),
        cached: input_details.get("cached_tokens").count(),
        reasoning: usage.get("completion_tokens_details").get("reasoning_tokens").count(),
    };
    // Only the total has the audio of Mistral's input, and the reasoning of xAI and of Gemini.
    let unlisted = usage.get("total_tokens").count().saturating_sub(counted.input).saturating_sub(counted.output);
    if unlisted > 0 && counted.input > 0 {
        let audio = input_details.get("audio_tokens").count().min(unlisted.saturating_sub(counted.reasoning));
        counted.input += audio;
        counted.output += unlisted - audio;
        counted.reasoning = counted.reasoning.max(unlisted - audio);
    }
    draft.count(counted);
}
