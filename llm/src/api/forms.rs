//! How an API spells the parts of a conversation that are stated once for all of them.

use serde_json::Value;

use crate::object::{Object, quoted};
use crate::request::FileType;
use crate::{Attachment, ToolCall, ToolChoice, ToolResult};

/// One API's forms. Each function gives JSON text.
#[derive(Clone, Copy)]
pub(crate) struct Forms {
    pub(crate) file_types: &'static [FileType],
    /// A message of the user that has a file among its parts.
    pub(crate) with_files: fn(&[Part<'_>]) -> String,
    /// The messages for a turn that another model wrote, from its text and its calls. Their arguments are objects.
    pub(crate) calls: fn(&str, &[ToolCall]) -> Vec<String>,
    /// The messages with the results of one turn, of which there is at least one.
    pub(crate) results: fn(&[ToolResult]) -> Vec<Value>,
    pub(crate) choice: ChoiceForm,
    /// How a model of this name is told where a cached prefix ends. Most find that out themselves.
    pub(crate) marks: fn(Option<&str>) -> Option<Marks>,
    /// Its names for those of its generation settings that other providers have too.
    pub(crate) shared_settings: &'static [&'static str],
}

/// A part of a message of the user.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a> {
    Text(&'a str),
    File(&'a Attachment),
}

/// How a [`ToolChoice`] other than `Auto` is sent.
#[derive(Clone, Copy)]
pub(crate) enum ChoiceForm {
    /// As a member of the body, with this key.
    Member(&'static str, fn(ToolChoice) -> Value),
    /// As `"none"` or `"required"`. One tool is forced by defining no other.
    Keyword,
    /// Not at all. Calls are ruled out by defining no tool, and cannot be forced.
    Unsupported,
}

/// How a block of content is marked as the end of a cached prefix.
#[derive(Clone, Copy)]
pub(crate) struct Marks {
    pub(super) key: &'static str,
    pub(super) value: &'static str,
    /// The type of a block of text.
    pub(super) text_type: &'static str,
    /// Whether the model's own messages can have one.
    pub(super) fits_the_model: bool,
    /// Whether the members with the system prompt and the tools can have one.
    pub(crate) fits_the_preamble: bool,
    /// The most that one request may have.
    pub(crate) limit: usize,
}

impl Marks {
    /// The marked form of some content: a string, or a list whose last block gets the mark.
    pub(crate) fn on_content(self, content: &str) -> Option<String> {
        let holder = Object::parse(&format!(r#"{{"content":{content}}}"#))?;
        let mut blocks = if content.starts_with('"') {
            vec![format!(r#"{{"type":{},"text":{content}}}"#, quoted(self.text_type))]
        } else {
            holder.items("content")
        };
        let mut last = Object::parse(&blocks.pop()?)?;
        if matches!(last.get("type"), Some(r#""thinking""# | r#""redacted_thinking""#)) {
            return None;
        }
        last.set(self.key, self.value.to_owned());
        blocks.push(last.to_string());
        Some(list(blocks))
    }

    /// The marked form of a message, if it has a place for a mark.
    pub(crate) fn on_message(self, message: &str) -> Option<String> {
        let mut message = Object::parse(message)?;
        let is_result = message.get("type") == Some(r#""function_call_output""#);
        let is_allowed = |role| self.fits_the_model || role != r#""assistant""#;
        let key = if is_result {
            "output"
        } else {
            message.get("role").filter(|&role| is_allowed(role)).and(Some("content"))?
        };
        message.set(key, self.on_content(message.get(key)?)?);
        Some(message.to_string())
    }
}

/// JSON texts as a JSON list.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut list = "[".to_owned();
    for (index, item) in items.into_iter().enumerate() {
        list.extend([if index == 0 { "" } else { "," }, &item]);
    }
    list + "]"
}

/// A message of the user, with the list of its `parts` under `key`.
pub(super) fn user_message(key: &str, parts: &[Part<'_>], write: fn(Part<'_>) -> Value) -> String {
    format!(r#"{{"role":"user","{key}":{}}}"#, list(parts.iter().map(|&part| write(part).to_string())))
}

/// The `object` with the id of the result's call under `key`, if that call has one.
pub(super) fn with_id(key: &str, result: &ToolResult, mut object: Value) -> Value {
    if let Some(id) = &result.call_id {
        object[key] = id.as_str().into();
    }
    object
}

/// The id of a call as a JSON string.
pub(super) fn id_of(call: &ToolCall) -> String {
    quoted(call.id.as_deref().unwrap_or_default())
}
