//! Writes a request in its provider's form.

use std::borrow::Cow;

use driftlock::{Contract, Provider};

use super::{Request, SchemaAs, ToolChoice};
use crate::api::Api;
use crate::object::{Object, quoted};

/// Introduces a schema that is not sent as the output's format, with tools and without.
const CALL_THEN_ANSWER: &str = "Call the tools for whatever you need from them. \
    Then answer with nothing but JSON that satisfies this JSON Schema:";
const ANSWER: &str = "Answer with nothing but JSON that satisfies this JSON Schema:";
const ASK_OR_ANSWER: &str = "To ask the user something, write plain sentences with no \
    JSON, brackets or code. Give your final answer as nothing but JSON that satisfies this JSON Schema:";

/// Where Gemini is told whether it must, may or may not call a tool.
const GEMINI_MODE: [&str; 3] = ["toolConfig", "functionCallingConfig", "mode"];

impl<T: Contract> Request<T> {
    /// The JSON to send, once it has passed [`check`](Self::check). Equal requests give equal bytes.
    #[must_use]
    pub fn body(&self) -> String {
        self.members().to_string()
    }

    /// The HTTP headers to send with the body, besides your credentials: its type, and the version of Anthropic's API.
    #[must_use]
    pub fn headers(&self) -> &'static [(&'static str, &'static str)] {
        Api::of(self.provider()).requirements.headers
    }

    /// The members that are quick to write: all but the tools, the schema and the conversation.
    pub(super) fn plain_members(&self) -> Object {
        let layout = &Api::of(self.provider()).layout;
        let mut body = Object::default();
        if let Some((key, model)) = layout.model.zip(self.model_name()) {
            body.set(key, quoted(model));
        }
        let mut settings = self.settings();
        if let Some(tokens) = self.limit() {
            settings.set(layout.token_limit, tokens.to_string());
        }
        match layout.settings {
            Some(key) if !settings.is_empty() => body.set(key, settings.to_string()),
            _ => body.merge(settings),
        }
        body.merge(Object::parse(if self.is_streamed { layout.streamed } else { layout.whole }).unwrap_or_default());
        body.merge(self.members.clone());
        body
    }

    pub(super) fn members(&self) -> Object {
        let mut body = self.plain_members();
        self.add_tools(&mut body);
        if let Some(token) = self.resumed.as_ref().and_then(|paused| paused.continuation()) {
            body.set("continuationToken", quoted(token));
        }
        let sends_schema = self.sends_schema();
        if sends_schema {
            body.merge(self.schema_members());
        }
        let order = match (self.allows_plain_text(), self.allows_calls()) {
            (true, _) => ASK_OR_ANSWER,
            (false, true) => CALL_THEN_ANSWER,
            (false, false) => ANSWER,
        };
        let is_in_words = self.schema_as != SchemaAs::Nothing && !sends_schema;
        self.add_conversation(is_in_words.then(|| format!("{order}\n{}", self.schema_without_lists())), &mut body);
        body
    }

    /// A model that needs a tool, and can only write the answer, makes the answer up.
    pub(super) fn sends_schema(&self) -> bool {
        let calls_under_schema = Api::of(self.provider()).requirements.calls_under_schema;
        // Even Gemini 3 answers 400 to a schema beside a forced call.
        let is_forced = self.provider() == Provider::Gemini && self.tool_choice.is_forced();
        let takes_both =
            calls_under_schema(self.model_name()) && !is_forced && !self.is_set_to(&GEMINI_MODE, r#""ANY""#);
        self.schema_as == SchemaAs::Format && (takes_both || !self.allows_calls())
    }

    pub(super) fn has_raw_tools(&self) -> bool {
        self.holders().iter().any(|holder| holder.has("tools") || holder.has("functions"))
    }

    /// Whether the model may call a tool in place of answering.
    pub(crate) fn allows_calls(&self) -> bool {
        (self.tools.is_some() || self.has_raw_tools())
            && self.tool_choice != ToolChoice::None
            && !self.is_set_to(&["tool_choice"], r#""none""#)
            && !self.is_set_to(&GEMINI_MODE, r#""NONE""#)
    }

    /// Where the members of the body come from, the one that outranks the others first.
    pub(super) fn holders(&self) -> [Cow<'_, Object>; 2] {
        [Cow::Borrowed(&self.members), Cow::Owned(self.settings())]
    }

    pub(super) fn is_set_to(&self, path: &[&str], json: &str) -> bool {
        let Some((last, outer)) = path.split_last() else { return false };
        self.holders().into_iter().find(|holder| holder.has(path[0])).is_some_and(|holder| {
            let inner = outer.iter().try_fold(holder.into_owned(), |object, key| Object::parse(object.get(key)?));
            inner.is_some_and(|inner| inner.get(last) == Some(json))
        })
    }
}
