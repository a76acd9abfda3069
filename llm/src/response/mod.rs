//! From what a provider sent to exactly one outcome.

mod abandoned;
mod body;
mod context;
mod headers;
mod sse;
mod stream;

use std::fmt;
use std::time::Duration;

use driftlock::low_level::RuntimeEnums;
use driftlock::{Contract, Export, Mode, Provider, Rejection, Repair, RepairKind, Reply};
use driftlock_core::text::{Document, Malformed, Syntax};

pub(crate) use self::abandoned::after_wrapper;
pub(crate) use self::context::RequestContext;
use self::context::{Pause, Spent};
use self::sse::Event;
pub use self::stream::EventStream;
use crate::api::{Api, Draft, Stop};
use crate::{Cut, ErrorKind, Failure, ProviderError, ToolCall, Usage};

/// What a model that came to its own end has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<V> {
    /// It answers.
    Value(V),
    /// It asks for tools. There is at least one call.
    ToolCalls(Vec<ToolCall>),
}

/// A provider's response, read as far as that is possible without a contract.
///
/// Reading never fails: an error page, too, is a response, whose outcome is a [`Failure`].
/// `Debug` holds nothing that the model wrote.
///
/// ```
/// use driftlock::Provider;
/// use driftlock_llm::{Cut, Failure, Response};
///
/// let body = r#"{"choices": [{"message": {"content": "42"}, "finish_reason": "length"}]}"#;
/// let response = Response::read(Provider::OpenAi, 200, body);
/// assert!(matches!(response.text(), Err(Failure::CutOff(Cut::TokenLimit))));
/// ```
#[derive(Clone)]
pub struct Response {
    provider: Provider,
    /// The calls, of which a reply in words has none.
    ending: Result<Vec<ToolCall>, Failure>,
    text: String,
    turn: Vec<String>,
    stop_reason: Option<String>,
    usage: Option<Usage>,
    spent: Spent,
    model: Option<String>,
    id: Option<String>,
    /// Whether only the text itself can show that it was cut.
    may_hide_a_cut: bool,
    /// Whether it is a stream that was not read to its end.
    is_broken_off: bool,
    /// What its text may hold besides the answer, once its request is known.
    mode: Option<Mode>,
    /// The run-time enums of its request.
    lists: RuntimeEnums,
    pause: Option<Box<Pause>>,
    /// Whether it starts with the paused reply that it resumes.
    is_joined: bool,
    pub(crate) retry_after: Duration,
}

impl Response {
    /// Reads a whole body, which may be an event stream, given its HTTP status.
    #[must_use]
    pub fn read(provider: Provider, status: u16, body: impl AsRef<[u8]>) -> Self {
        Self::read_bytes(provider, status, body.as_ref())
    }

    fn read_bytes(provider: Provider, status: u16, body: &[u8]) -> Self {
        let (api, content) = (Api::of(provider), stream::content_of(body));
        let has_lines = || memchr::memmem::find(content, b"\n{").is_some();
        if Event::opens(content) == Some(true) || (api.streams_lines && has_lines()) {
            let mut stream = EventStream::new(provider, status);
            stream.push(content);
            return stream.finish();
        }
        let mut draft = Draft::default();
        body::read_body(api, status, body, &mut draft);
        Self::of(provider, draft)
    }

    /// Stands for the response that a failed call did not bring.
    pub(crate) fn of_error(provider: Provider, error: ProviderError) -> Self {
        let mut draft = Draft::default();
        draft.fail(error);
        Self::of(provider, draft)
    }

    fn of(provider: Provider, mut draft: Draft) -> Self {
        let ending = ending(&mut draft);
        let write_turn = |calls| (Api::of(provider).write_turn)(draft.turn, &draft.text, calls);
        let turn = match &ending {
            Ok(calls) if !calls.is_empty() => write_turn(&calls[..]),
            Err(Failure::CutOff(Cut::Paused)) => write_turn(&[]),
            _ => Vec::new(),
        };
        let token = draft.continuation.filter(|_| matches!(ending, Err(Failure::CutOff(Cut::Paused))));
        let response = Self {
            provider,
            turn,
            text: if draft.refusal.is_empty() { draft.text } else { draft.refusal },
            ending,
            stop_reason: draft.stop.and_then(|(_, reason)| reason),
            usage: draft.usage.map(|usage| usage + draft.side_usage),
            spent: Spent { usage: draft.usage.unwrap_or_default(), choices: draft.choices },
            model: draft.model,
            id: draft.id,
            may_hide_a_cut: draft.hides_cuts,
            is_broken_off: false,
            mode: None,
            lists: RuntimeEnums::default(),
            pause: token.map(|token| Box::new(Pause { token, calls: with_arguments(draft.calls) })),
            is_joined: false,
            retry_after: draft.retry_after,
        };
        response.within(draft.token_limit)
    }

    /// Says how many output tokens the request allowed. A reply that used them all is cut off, whatever the server calls it.
    ///
    /// [`Request::read`](crate::Request::read) and [`Recovery`](crate::Recovery) do this for you.
    ///
    /// llama.cpp's `/v1/responses`, vLLM, OpenRouter and Perplexity may call such a reply complete. The count is unsure
    /// if a server leaves reasoning out of the limit, if there are several choices, or on llama.cpp's `/v1/responses`,
    /// where a full context cuts sooner. Such a reply is also cut off if its last brace or fence is missing, it ends in
    /// a digit, or its last call is unfinished.
    #[must_use]
    pub fn with_token_limit(self, limit: u32) -> Self {
        self.within(Some(limit))
    }

    /// Says how long the provider asked to wait. [`with_headers`](Self::with_headers) reads that from the headers.
    #[must_use]
    pub fn with_retry_after(self, wait: Duration) -> Self {
        Self { retry_after: self.retry_after.max(wait), ..self }
    }

    /// The model's words or tool calls, without its reasoning.
    ///
    /// # Errors
    ///
    /// When the model refused, was blocked, was cut off or said nothing, or the provider failed.
    pub fn text(&self) -> Result<Answer<&str>, Failure> {
        match self.said()? {
            Answer::Value(text) if self.may_hide_a_cut && ends_early(text) => Err(Failure::CutOff(Cut::Unfinished)),
            answer => Ok(answer),
        }
    }

    /// What the model said, as far as the provider calls it complete.
    fn said(&self) -> Result<Answer<&str>, Failure> {
        let calls = self.ending.clone()?;
        Ok(if calls.is_empty() { Answer::Value(&self.text) } else { Answer::ToolCalls(calls) })
    }

    /// The model's answer to a request for `export`, or its tool calls.
    ///
    /// # Errors
    ///
    /// When [`text`](Self::text) would fail, or the contract refuses the text. A request's stream that was broken off
    /// after its text had broken the contract is [invalid](Failure::Invalid), and not interrupted. A string
    /// marked `x-runtime-enum` has to be in the list that the request was [narrowed](crate::Request::narrowed) to.
    pub fn answer<T: Contract>(&self, export: Export<T>) -> Result<Answer<Reply<T>>, Failure> {
        let read =
            |text: &str| export.read_reply(text).and_then(|reply| self.lists.check(&reply.value).map(|()| reply));
        self.answer_by(export, read, |reply| &reply.repairs)
    }

    pub(crate) fn answer_by<T: Contract, V>(
        &self,
        export: Export<T>,
        read: impl FnOnce(&str) -> Result<V, Rejection>,
        repairs: fn(&V) -> &[Repair],
    ) -> Result<Answer<V>, Failure> {
        if let Some(rejection) =
            self.mode.filter(|_| self.is_broken_off).and_then(|mode| abandoned::rejection(export, &self.text, mode))
        {
            return Err(Failure::Invalid(rejection));
        }
        match self.said()? {
            Answer::ToolCalls(calls) => Ok(Answer::ToolCalls(calls)),
            Answer::Value(text) => match read(text)? {
                value if self.may_hide_a_cut && may_go_on(text, repairs(&value)) => {
                    Err(Failure::CutOff(Cut::Unfinished))
                }
                value => Ok(Answer::Value(value)),
            },
        }
    }

    /// The model's turn, if it asks for tools or was [paused](Cut::Paused), as the messages to send back before any result.
    ///
    /// Each is JSON in the provider's form, with the reasoning and the signatures that came, whole or streamed.
    /// [`Request::continued`](crate::Request::continued) sends them for you.
    ///
    /// - Arguments that are no JSON object go back as `{"INVALID_JSON": "..."}`, because llama.cpp and Ollama would
    ///   fail on every later request. The call itself keeps the text as it was written.
    /// - If Anthropic falls back to another model in mid-reply, the calls of the one that declined are neither given
    ///   out nor sent back.
    #[must_use]
    pub fn turn(&self) -> &[String] {
        &self.turn
    }

    /// The [turn](Self::turn), and then the `results` of its calls, each in the form that its call needs.
    #[must_use]
    pub fn turn_with(&self, results: impl IntoIterator<Item = serde_json::Value>) -> Vec<String> {
        let mut results: Vec<_> = results.into_iter().collect();
        (Api::of(self.provider).requirements.fit_results)(&self.turn, &mut results);
        self.turn.iter().cloned().chain(results.iter().map(ToString::to_string)).collect()
    }

    /// All the text that came, or the words of a refusal, to keep as evidence. It may be cut off or withdrawn.
    #[must_use]
    pub fn raw_text(&self) -> &str {
        &self.text
    }

    /// Whether the model came to its own end, on a server that would have said otherwise.
    pub(crate) fn is_surely_whole(&self) -> bool {
        self.ending.is_ok() && !self.may_hide_a_cut
    }

    /// The provider that it was read as.
    #[must_use]
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The provider's own name for why the model stopped, such as `end_turn`.
    #[must_use]
    pub fn stop_reason(&self) -> Option<&str> {
        self.stop_reason.as_deref()
    }

    /// The tokens, if the provider counted them.
    #[must_use]
    pub fn usage(&self) -> Option<Usage> {
        self.usage
    }

    /// The model that answered, as the provider names it.
    #[must_use]
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// The provider's id of the response, by which its support and its logs find it.
    #[must_use]
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

/// Judges a response by all but its text.
fn ending(draft: &mut Draft) -> Result<Vec<ToolCall>, Failure> {
    let error = |kind, cause| Err(ProviderError::because(kind, cause).into());
    match &draft.stop {
        // Neither may be retried, so they outrank an error that follows them.
        _ if !draft.refusal.trim().is_empty() => Err(Failure::Refusal),
        Some((Stop::Refusal, _)) => Err(Failure::Refusal),
        Some((Stop::Blocked, _)) => Err(Failure::Blocked),
        _ if let Some(failure) = draft.failure.take() => Err(failure),
        None => error(ErrorKind::NotFinished, "it has no stop reason"),
        Some((Stop::Cut(cut), _)) => Err(Failure::CutOff(*cut)),
        Some((Stop::Error(kind), reason)) => Err(ProviderError::new(*kind).with_code(reason.as_deref()).into()),
        Some((Stop::Calls, _)) if draft.calls.is_empty() => {
            error(ErrorKind::BadOutput, "it announces tool calls and has none")
        }
        Some((Stop::Done, _)) if draft.calls.is_empty() && draft.text.trim().is_empty() => Err(Failure::Empty),
        Some((Stop::Done | Stop::Calls, _))
            if draft.hides_cuts && draft.calls.last().is_some_and(|call| ends_early(&call.arguments)) =>
        {
            Err(Failure::CutOff(Cut::Unfinished))
        }
        Some((Stop::Done | Stop::Calls, _)) => Ok(with_arguments(std::mem::take(&mut draft.calls))),
    }
}

/// Several APIs send nothing at all for a tool that takes no arguments.
fn with_arguments(mut calls: Vec<ToolCall>) -> Vec<ToolCall> {
    for call in calls.iter_mut().filter(|call| call.arguments.trim().is_empty()) {
        "{}".clone_into(&mut call.arguments);
    }
    calls
}

/// Whether a text is only the start of some JSON.
fn ends_early(text: &str) -> bool {
    matches!(Document::parse(text, &body::LIMITS), Err(Malformed { syntax: Syntax::Empty | Syntax::CutOff, .. }))
}

/// Whether a reply that reads as an answer could be the start of a longer one.
fn may_go_on(text: &str, repairs: &[Repair]) -> bool {
    let count = |kind| repairs.iter().filter(|repair| repair.kind == kind).count();
    count(RepairKind::MissingBrace) > 0
        || count(RepairKind::CodeFence) % 2 == 1
        || text.ends_with(|last: char| last.is_ascii_digit())
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response")
            .field("provider", &self.provider)
            .field("ending", &self.ending)
            .field("stop_reason", &self.stop_reason)
            .field("usage", &self.usage)
            .finish_non_exhaustive()
    }
}
