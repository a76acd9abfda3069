//! The body of a request for a contract.

mod object;

use std::fmt;

use driftlock::__private::Document;
use driftlock::{Contract, Export, Json, Prompt, Provider, Rejection};
use serde::ser::{Error, Serialize, Serializer};

use self::object::LIMITS;
pub(crate) use self::object::{Object, quoted};
use crate::api::{Api, Layout};
use crate::{Answer, EventStream, Response};

/// The names that providers have for the limit on output tokens.
const TOKEN_LIMITS: [&str; 6] =
    ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict", "n_predict"];

/// A request for a `T`, as the provider of its [`Export`] takes it.
///
/// Send its [`body`](Self::body) with any client, or serialise it. Either way the schema keeps its
/// order. `Debug` leaves out the conversation.
pub struct Request<T> {
    pub(crate) export: Export<T>,
    pub(crate) model: Option<String>,
    /// The revision and fingerprint of the prompt.
    pub(crate) prompt: Option<(u32, &'static str)>,
    pub(crate) settings: Object,
    pub(crate) token_limit: Option<u32>,
    system: Option<String>,
    turns: Vec<Turn>,
    members: Object,
    is_streamed: bool,
    is_constrained: bool,
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// What the model is told.
    User(String),
    /// What the model said.
    Assistant(String),
    /// A message as JSON in the provider's own form: the model's tool calls, or their results.
    Native(String),
}

impl<T: Contract> Request<T> {
    /// A request with no conversation yet.
    #[must_use]
    pub fn new(export: Export<T>) -> Self {
        Self {
            export,
            model: None,
            prompt: None,
            settings: Object::default(),
            token_limit: None,
            system: None,
            turns: Vec::new(),
            members: Object::default(),
            is_streamed: false,
            is_constrained: true,
        }
    }

    /// Adds a versioned prompt as the user's turn, and takes over its model and settings.
    #[must_use]
    pub fn prompt<P: Prompt<Reply = T>>(mut self, prompt: &P) -> Self {
        self.prompt = Some((P::REVISION, P::FINGERPRINT));
        self.model = P::MODEL.map(str::to_owned).or(self.model);
        for (key, json) in Object::parse(P::SETTINGS).unwrap_or_default().into_members() {
            self.set(&key, json);
        }
        self.user(prompt.render())
    }

    /// Names the model. Gemini takes it in the URL, so there it is only recorded.
    #[must_use]
    pub fn model(self, name: impl Into<String>) -> Self {
        Self { model: Some(name.into()), ..self }
    }

    /// Sets the system prompt.
    #[must_use]
    pub fn system(self, text: impl Into<String>) -> Self {
        Self { system: Some(text.into()), ..self }
    }

    /// Adds a turn of the user.
    #[must_use]
    pub fn user(mut self, text: impl Into<String>) -> Self {
        self.turns.push(Turn::User(text.into()));
        self
    }

    /// Adds a turn of the model, such as the answer to an example.
    #[must_use]
    pub fn assistant(mut self, text: impl Into<String>) -> Self {
        self.turns.push(Turn::Assistant(text.into()));
        self
    }

    /// Adds the model's [turn](Response::turn) of `response`, or else its answer, and then the `results` of its tool calls.
    ///
    /// `results` are messages in the provider's form, as [`Offer::results`](crate::tools::Offer::results) gives them.
    #[must_use]
    pub fn continued(mut self, response: &Response, results: impl IntoIterator<Item = serde_json::Value>) -> Self {
        if let Ok(Answer::Value(text)) = response.text() {
            self = self.assistant(text);
        }
        let results = results.into_iter().map(|result| result.to_string());
        self.turns.extend(response.turn().iter().cloned().chain(results).map(Turn::Native));
        self
    }

    /// Limits the output, under the name that the provider has for it. Anthropic demands a limit.
    #[must_use]
    pub fn token_limit(self, tokens: u32) -> Self {
        Self { token_limit: Some(tokens), ..self }
    }

    /// Sets a generation setting, such as `temperature`, in the place that the provider has for those.
    ///
    /// Settings are written to traces. Use [`member`](Self::member) for anything about a person.
    #[must_use]
    pub fn setting(mut self, key: &str, value: impl Into<serde_json::Value>) -> Self {
        self.set(key, value.into().to_string());
        self
    }

    /// Sets any other member of the body, such as `tools`, to JSON text whose order is kept.
    ///
    /// A list under the provider's key for the conversation, such as `messages`, comes before this request's
    /// own turns. That is the way in for images.
    ///
    /// # Errors
    ///
    /// When the text is not JSON.
    pub fn member(mut self, key: &str, json: &str) -> Result<Self, Rejection> {
        Json::from_json(json)?;
        let json = json.trim_start_matches('\u{feff}').trim().to_owned();
        let layout = &Api::of(self.provider()).layout;
        if TOKEN_LIMITS.contains(&key) {
            self.set(key, json);
        } else if let Some(mut settings) = (layout.settings == Some(key)).then(|| Object::parse(&json)).flatten() {
            // Left in there, a limit would be neither held against the reply nor raised.
            if let Some(limit) = settings.take(layout.token_limit) {
                self.set(layout.token_limit, limit);
            }
            self.members.set(key, settings.to_string());
        } else {
            self.members.set(key, json);
        }
        Ok(self)
    }

    /// Asks for an event stream. For Gemini the URL does that.
    #[must_use]
    pub fn streamed(self) -> Self {
        Self { is_streamed: true, ..self }
    }

    /// Leaves the schema out, for a model that takes none. The prompt then has to describe it, with its wrapper if it has one.
    #[must_use]
    pub fn unconstrained(self) -> Self {
        Self { is_constrained: false, ..self }
    }

    fn set(&mut self, key: &str, json: String) {
        match json.parse() {
            Ok(tokens) if TOKEN_LIMITS.contains(&key) => self.token_limit = Some(tokens),
            _ => self.settings.set(key, json),
        }
    }

    /// The conversation, for a client that has its own types for messages.
    #[must_use]
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The JSON to send. Equal requests give equal bytes.
    #[must_use]
    pub fn body(&self) -> String {
        let layout = &Api::of(self.provider()).layout;
        let mut body = Object::default();
        if let Some((key, model)) = layout.model.zip(self.model.as_ref()) {
            body.set(key, quoted(model));
        }
        let mut settings = self.settings.clone();
        if let Some(tokens) = self.token_limit {
            settings.set(layout.token_limit, tokens.to_string());
        }
        match layout.settings {
            Some(key) if !settings.is_empty() => body.set(key, settings.to_string()),
            _ => body.merge(settings),
        }
        body.merge(Object::parse(if self.is_streamed { layout.streamed } else { layout.whole }).unwrap_or_default());
        body.merge(self.members.clone());
        if self.is_constrained {
            body.merge(Object::parse(self.export.request()).unwrap_or_default());
        }
        self.add_conversation(layout, &mut body);
        body.to_string()
    }

    fn add_conversation(&self, layout: &Layout, body: &mut Object) {
        let content = |text: &str| match quoted(text) {
            text if layout.has_parts => format!(r#""parts":[{{"text":{text}}}]"#),
            text => format!(r#""content":{text}"#),
        };
        let turn = |role: &str, text: &str| format!(r#"{{"role":"{role}",{}}}"#, content(text));
        let mut turns = Vec::new();
        match (&self.system, layout.system) {
            (Some(text), Some(key)) if layout.has_parts => body.set(key, format!("{{{}}}", content(text))),
            (Some(text), Some(key)) => body.set(key, quoted(text)),
            (Some(text), None) => turns.push(turn("system", text)),
            (None, _) => {}
        }
        if let Some(history) = body.take(layout.turns) {
            let items = history.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or(&history);
            turns.extend(Some(items.trim().to_owned()).filter(|items| !items.is_empty()));
        }
        turns.extend(self.turns.iter().map(|said| match said {
            Turn::User(text) => turn("user", text),
            Turn::Assistant(text) => turn(layout.assistant, text),
            Turn::Native(json) => json.clone(),
        }));
        body.set(layout.turns, format!("[{}]", turns.join(",")));
    }

    /// The provider that the body is for.
    #[must_use]
    pub fn provider(&self) -> Provider {
        self.export.provider()
    }

    /// Reads the response to this request, as [`Response::read`] does, and holds it against the token limit.
    #[must_use]
    pub fn read(&self, status: u16, body: impl AsRef<[u8]>) -> Response {
        Response::read(self.provider(), status, body).within(self.token_limit)
    }

    /// Starts to read the response to this request while it arrives. It, too, is held against the token limit.
    #[must_use]
    pub fn read_stream(&self, status: u16) -> EventStream {
        EventStream::new(self.provider(), status).within(self.token_limit)
    }
}

/// Writes the [`body`](Request::body), for a client that takes any `Serialize`.
impl<T: Contract> Serialize for Request<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = self.body();
        let document = Document::parse(&body, &LIMITS).map_err(|_| S::Error::custom("the request is too large"))?;
        document.root().serialize(serializer)
    }
}

impl<T> Clone for Request<T> {
    fn clone(&self) -> Self {
        Self {
            model: self.model.clone(),
            settings: self.settings.clone(),
            system: self.system.clone(),
            turns: self.turns.clone(),
            members: self.members.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Request<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("provider", &self.export.provider())
            .field("model", &self.model)
            .field("token_limit", &self.token_limit)
            .field("turns", &self.turns.len())
            .finish_non_exhaustive()
    }
}
