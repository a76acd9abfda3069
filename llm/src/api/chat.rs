//! OpenAI's Chat Completions, which llama.cpp, vLLM and Ollama also speak.

use super::{Api, Draft, Echo, Field, Joined, Layout, Stop, read_error};
use crate::{Cut, ErrorKind, ToolCall, Usage};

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

pub(super) const COMPATIBLE: Api = Api { read_body, read_event, write_turn, streams_lines: false, layout: LAYOUT };

/// OpenAI's reasoning models refuse `max_tokens`, and not every other server knows its successor.
pub(super) const OPENAI: Api = Api { layout: Layout { token_limit: "max_completion_tokens", ..LAYOUT }, ..COMPATIBLE };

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
            keep(message, draft);
        }
        read_ending(choice, draft);
    } else if choices.is_list() {
        draft.stop_as(Stop::Done, choices);
    } else {
        draft.lacks("choices");
    }
    read_totals(body, draft);
}

fn read_event(chunk: Field<'_>, draft: &mut Draft) {
    if let Some(choice) = chunk.get("choices").first_alternative() {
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
    read_totals(chunk, draft);
}

fn read_ending(choice: Field<'_>, draft: &mut Draft) {
    draft.stop_for(choice.get("finish_reason"), STOPS);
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
        draft.echo.start_part(self.index);
        self.extend(draft);
    }

    fn extend(&self, draft: &mut Draft) {
        draft.extend_call(self.index, self.id, self.name, self.arguments);
        draft.echo.extend_part(self.index, |part| part.add_all(self.item, &["index", "id", "function", "custom"]));
    }
}

/// Keeps the reasoning, and whatever else a server adds to a message.
fn keep(message: Field<'_>, draft: &mut Draft) {
    draft
        .echo
        .extend_message(|kept| kept.add_all(message, &["role", "content", "refusal", "tool_calls", "function_call"]));
}

fn write_turn(Echo { message, parts, .. }: Echo, text: &str, calls: &[ToolCall]) -> Vec<String> {
    let write_call = |(part, call): (Joined, &ToolCall)| {
        let (kind, key) =
            if part.text("type") == Some("custom") { ("custom", "input") } else { ("function", "arguments") };
        let inner = Joined::default().with_text("name", &call.name).with_text(key, &call.arguments);
        let part = part.without_nulls().with_text("type", kind).with_json(kind, inner);
        call.id.iter().fold(part, |part, id| part.with_text("id", id))
    };
    let message = message.without_nulls().with_text("role", "assistant");
    let message =
        if text.is_empty() { message.with_json("content", "null") } else { message.with_text("content", text) };
    vec![message.with_list("tool_calls", parts.into_iter().zip(calls).map(write_call)).to_string()]
}

fn read_totals(body: Field<'_>, draft: &mut Draft) {
    draft.name_model(body.get("model"));
    let usage = body.get("usage");
    if usage.is_present() {
        draft.count(Usage {
            input: usage.get("prompt_tokens").count(),
            output: usage.get("completion_tokens").count(),
            cached: usage.get("prompt_tokens_details").get("cached_tokens").count(),
            reasoning: usage.get("completion_tokens_details").get("reasoning_tokens").count(),
        });
    }
}
