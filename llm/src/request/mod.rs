//! The body of a request for a contract.

mod attachment;
mod body;
mod check;
mod generation;
mod messages;
mod schema;
mod tools;
mod transcript;
mod turn;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use driftlock::{Contract, Export, Json, Mode, Prompt, PromptTurn, Provider, Rejection};
use driftlock_core::limits::WIDEST;
use driftlock_core::text::Document;
use serde::ser::{Error, Serialize, Serializer};

pub use self::attachment::Attachment;
pub(crate) use self::attachment::FileType;
use self::generation::{Generation, TOKEN_LIMITS};
use self::schema::Tailoring;
pub(crate) use self::schema::part_key;
pub use self::tools::ToolChoice;
use self::tools::Tools;
pub use self::transcript::Transcript;
pub use self::turn::{ToolResult, ToolTurn, Turn};
use crate::api::Api;
use crate::object::Object;
use crate::response::RequestContext;
use crate::{EventStream, Response};

/// A request for a `T`. It is stated once, and written for the provider of its [`Export`].
///
/// Send its [`body`](Self::body) with any client, or serialise it. Either way the schema keeps its
/// order. `Debug` leaves out the conversation.
pub struct Request<T> {
    pub(crate) export: Export<T>,
    /// The revision and fingerprint of the prompt.
    pub(crate) prompt: Option<(u32, Cow<'static, str>)>,
    /// What the program has set, which outranks `suggested` whichever came first.
    chosen: Generation,
    /// What the prompt's front matter has.
    suggested: Generation,
    context_window: Option<u32>,
    /// The paused reply that this request resumes.
    resumed: Option<Arc<Response>>,
    /// The system turn of a versioned prompt, which comes before `system`.
    instructions: Option<String>,
    system: Option<String>,
    turns: Vec<Turn>,
    /// The provider that can read the native turns, if there are any.
    native_to: Option<Provider>,
    /// Whether it was given an outcome that belongs to no open call, or could belong to several.
    has_stray_result: bool,
    tools: Option<Arc<dyn Tools>>,
    tool_choice: ToolChoice,
    members: Object,
    /// The members for the providers that it was aimed at before.
    other_members: Vec<(Provider, Object)>,
    is_streamed: bool,
    schema_as: SchemaAs,
    pub(crate) tailoring: Tailoring,
}

/// How the model learns of the schema.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SchemaAs {
    /// As the format of the output, unless that would rule out tool calls.
    Format,
    Words,
    /// In words, which also allow a reply in plain text.
    WordsOrText,
    Nothing,
}

impl<T: Contract> Request<T> {
    /// A request with no conversation yet.
    #[must_use]
    pub fn new(export: Export<T>) -> Self {
        Self {
            export,
            prompt: None,
            chosen: Generation::default(),
            suggested: Generation::default(),
            context_window: None,
            resumed: None,
            instructions: None,
            system: None,
            turns: Vec::new(),
            native_to: None,
            has_stray_result: false,
            tools: None,
            tool_choice: ToolChoice::Auto,
            members: Object::default(),
            other_members: Vec::new(),
            is_streamed: false,
            schema_as: SchemaAs::Format,
            tailoring: Tailoring::default(),
        }
    }

    /// The same request for the provider of another export, at any point of a conversation.
    ///
    /// Another provider has other models, so name one with [`model`](Self::model) next. Each [`member`](Self::member)
    /// stays with the provider that it was set for, and so does a [`setting`](Self::setting) that they do not share.
    /// A model's reasoning goes back only to that model.
    #[must_use]
    pub fn aimed_at(mut self, export: Export<T>) -> Self {
        let (old, new) = (self.provider(), export.provider());
        if old != new {
            let known = self.other_members.iter().position(|&(provider, _)| provider == new);
            let members = known.map(|index| self.other_members.remove(index).1).unwrap_or_default();
            self.other_members.push((old, std::mem::replace(&mut self.members, members)));
            (self.chosen.model, self.suggested.model, self.resumed) = (None, None, None);
        }
        Self { export, ..self }
    }

    /// Adds the turns of a versioned prompt. Its model, settings and size limit apply where this request sets none.
    ///
    /// Its instructions come before the [`system`](Self::system) prompt, and replace those of an earlier prompt.
    /// Its examples come before any text and files that the model has yet to answer.
    #[must_use]
    pub fn prompt<P: Prompt<Reply = T>>(mut self, prompt: &P) -> Self {
        self.prompt = Some((P::REVISION, P::FINGERPRINT.into()));
        self.suggested.model = P::MODEL.map(str::to_owned).or(self.suggested.model);
        self.suggested.set_all(self.export.provider(), P::SETTINGS);
        self.suggested.size_limit = P::SIZE_LIMIT.or(self.suggested.size_limit);
        // Left in front, the user's input would read as a part of the first example.
        let is_input = |turn: &Turn| matches!(turn, Turn::User(_) | Turn::File(_));
        let unanswered = self.turns.iter().enumerate().rev();
        let unanswered = unanswered.take_while(|&(_, turn)| is_input(turn) || *turn == Turn::CacheMark);
        let start = unanswered.filter(|(_, turn)| is_input(turn)).last().map_or(self.turns.len(), |(index, _)| index);
        let input = self.turns.split_off(start);
        for &turn in P::LEADING_TURNS {
            match turn {
                PromptTurn::System(text) => self.instructions = Some(text.to_owned()),
                PromptTurn::User(text) => self.turns.push(Turn::User(text.to_owned())),
                PromptTurn::Assistant(json) => self.turns.push(Turn::Example(json.to_owned())),
                PromptTurn::CacheMark => self.turns.push(Turn::CacheMark),
            }
        }
        self.followed_by(input).user(prompt.last_turn())
    }

    /// Names the model. Gemini takes it in the URL, so there it only tells what the model can do, and is recorded.
    #[must_use]
    pub fn model(mut self, name: impl Into<String>) -> Self {
        let name = name.into();
        // Only the model that paused a reply can resume it.
        if self.model_name().is_some_and(|old| old != name) {
            self.resumed = None;
        }
        self.chosen.model = Some(name);
        self
    }

    /// Sets the system prompt.
    #[must_use]
    pub fn system(self, text: impl Into<String>) -> Self {
        Self { system: Some(text.into()), ..self }
    }

    /// Adds a turn of the user.
    #[must_use]
    pub fn user(self, text: impl Into<String>) -> Self {
        self.followed_by([Turn::User(text.into())])
    }

    /// Adds a turn of the model, such as the answer to an example.
    #[must_use]
    pub fn assistant(self, text: impl Into<String>) -> Self {
        self.followed_by([Turn::Assistant(text.into())])
    }

    /// Adds the bytes of a PNG, JPEG, GIF, WebP or PDF file to the user's turn. They tell which it is.
    ///
    /// [`check`](Self::check) refuses any other file, and one that the provider cannot take.
    #[must_use]
    pub fn attach(self, file: impl AsRef<[u8]>) -> Self {
        self.followed_by([Turn::File(Attachment::new(file.as_ref()))])
    }

    /// Marks the conversation so far, with the system prompt and the tools, as a prefix that is worth caching.
    ///
    /// Anthropic caches only up to a mark, and takes four. OpenAI takes them from GPT-5.6 on. Other providers and
    /// models find a repeated prefix themselves, so nothing is sent to them.
    #[must_use]
    pub fn cache_mark(self) -> Self {
        self.followed_by([Turn::CacheMark])
    }

    fn followed_by(mut self, turns: impl IntoIterator<Item = Turn>) -> Self {
        self.turns.extend(turns);
        Self { resumed: None, ..self }
    }

    /// Limits the output, under the name that the provider has for it. Anthropic demands a limit.
    #[must_use]
    pub fn token_limit(mut self, tokens: u32) -> Self {
        self.chosen.token_limit = Some(tokens);
        self
    }

    /// Limits the input. [`check`](Self::check) refuses a conversation of more bytes, and nothing is ever cut to fit.
    ///
    /// The system prompt, every turn, the files and the tools' results count. The schemas do not.
    #[must_use]
    pub fn size_limit(mut self, bytes: usize) -> Self {
        self.chosen.size_limit = Some(bytes);
        self
    }

    /// Says how many tokens of context the server has, for the provider `ollama`, whose default is 4,096.
    ///
    /// It is not sent. [`check`](Self::check) refuses a conversation that may not fit.
    ///
    /// The tokens are estimated, and images are not counted. The default holds about 12 KB of English, or 3.5 KB of
    /// digits. The reply gets its token limit or else 512 tokens, up to a quarter of the context.
    #[must_use]
    pub fn context_window(self, tokens: u32) -> Self {
        Self { context_window: Some(tokens), ..self }
    }

    /// Sets a generation setting, such as `temperature`, in the place that the provider has for those.
    ///
    /// `top_p`, `top_k`, `stop` and the two penalties get the provider's name for them. These, `temperature` and `seed`
    /// also go to [another provider](Self::aimed_at) that has them. Null takes a setting away.
    ///
    /// Settings are written to traces. Use [`member`](Self::member) for anything about a person.
    #[must_use]
    pub fn setting(mut self, key: &str, value: impl Into<serde_json::Value>) -> Self {
        self.chosen.set(self.export.provider(), key, value.into().to_string());
        self
    }

    /// Sets any other member of the body to JSON text whose order is kept. Only the present provider is sent it.
    ///
    /// A list under the provider's key for the conversation, such as `messages`, comes before this request's own
    /// turns. One under `tools`, such as the provider's built-in ones, comes after its [`tools`](Self::tools).
    ///
    /// # Errors
    ///
    /// When the text is not JSON.
    pub fn member(mut self, key: &str, json: &str) -> Result<Self, Rejection> {
        Json::from_json(json)?;
        let json = json.trim_start_matches('\u{feff}').trim().to_owned();
        let layout = &Api::of(self.provider()).layout;
        if TOKEN_LIMITS.contains(&key) {
            self.chosen.set(self.export.provider(), key, json);
        } else if let Some(name) = (layout.model == Some(key)).then(|| serde_json::from_str(&json).ok()).flatten() {
            // Left as a member, it would be sent while traces named the prompt's model.
            self.chosen.model = Some(name);
        } else if let Some(mut settings) = (layout.settings == Some(key)).then(|| Object::parse(&json)).flatten() {
            // Left in there, a limit would be neither held against the reply nor raised.
            if let Some(limit) = settings.take(layout.token_limit) {
                self.chosen.set(self.export.provider(), layout.token_limit, limit);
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
        Self { schema_as: SchemaAs::Nothing, ..self }
    }

    /// Tells the model the schema in words and not as the output's format, for a server that refuses or ignores that.
    #[must_use]
    pub fn schema_in_words(self) -> Self {
        Self { schema_as: SchemaAs::Words, ..self }
    }

    /// Lets the model reply in plain words, which no output format would.
    pub(crate) fn or_plain_text(self) -> Self {
        Self { schema_as: SchemaAs::WordsOrText, ..self }
    }

    pub(crate) fn allows_plain_text(&self) -> bool {
        self.schema_as == SchemaAs::WordsOrText
    }

    /// Goes on from where another request has come to, and keeps its own provider, model and limits.
    pub(crate) fn take_turns_of(&mut self, other: Self) {
        (self.turns, self.native_to, self.tool_choice) = (other.turns, other.native_to, other.tool_choice);
        self.resumed = None;
    }

    /// The conversation, for a client that has its own types for messages.
    #[must_use]
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// The provider that the body is for.
    #[must_use]
    pub fn provider(&self) -> Provider {
        self.export.provider()
    }

    /// Reads the response to this request, as [`Response::read`] does, and holds it against the token limit.
    #[must_use]
    pub fn read(&self, status: u16, body: impl AsRef<[u8]>) -> Response {
        Response::read(self.provider(), status, body).answering(&self.context())
    }

    /// Starts to read the response to this request while it arrives. It, too, is held against the token limit.
    #[must_use]
    pub fn read_stream(&self, status: u16) -> EventStream {
        EventStream::new(self.provider(), status).answering(self.context())
    }

    pub(crate) fn context(&self) -> RequestContext {
        // With the schema sent and no tool to call, no words can lead up to the JSON.
        let is_bare = self.sends_schema() && !self.allows_calls();
        let mode = self.parts().is_empty().then_some(if is_bare { Mode::Bare } else { Mode::FreeText });
        let lists = self.tailoring.lists.clone();
        RequestContext {
            token_limit: self.limit(),
            mode,
            lists,
            tool_choice: self.tool_choice,
            resumed: self.resumed.clone(),
        }
    }

    /// This request from the start of its reply, with another token limit.
    pub(crate) fn raised_to(self, tokens: u32) -> Self {
        Self { resumed: None, ..self }.token_limit(tokens)
    }
}

/// Writes the [`body`](Request::body), for a client that takes any `Serialize`.
impl<T: Contract> Serialize for Request<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = self.body();
        let document = Document::parse(&body, &WIDEST).map_err(|_| S::Error::custom("the request is too large"))?;
        driftlock::low_level::serialize_parsed(document.root(), serializer)
    }
}

impl<T> Clone for Request<T> {
    fn clone(&self) -> Self {
        Self {
            chosen: self.chosen.clone(),
            suggested: self.suggested.clone(),
            resumed: self.resumed.clone(),
            prompt: self.prompt.clone(),
            instructions: self.instructions.clone(),
            system: self.system.clone(),
            tools: self.tools.clone(),
            other_members: self.other_members.clone(),
            turns: self.turns.clone(),
            members: self.members.clone(),
            tailoring: self.tailoring.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Request<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("provider", &self.export.provider())
            .field("model", &self.model_name())
            .field("token_limit", &self.limit())
            .field("turns", &self.turns.len())
            .finish_non_exhaustive()
    }
}
