//! What has been read of a response so far, in terms that all APIs share.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::{Field, ModelTurn};
use crate::{Cut, ErrorKind, Failure, ProviderError, ToolCall, Usage};

/// What a stop reason means.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    /// The model came to its own end, with text or with tool calls.
    Done,
    /// The model came to its own end, and there have to be tool calls.
    Calls,
    Refusal,
    Blocked,
    Cut(Cut),
    Error(ErrorKind),
}

impl Stop {
    /// Of two reasons in one response, the graver one holds.
    fn severity(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::Calls => 1,
            Self::Cut(Cut::Stopped) => 2,
            Self::Cut(_) | Self::Error(_) => 3,
            Self::Refusal | Self::Blocked => 4,
        }
    }
}

/// A whole body is read into a draft at once, and a stream event by event.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) text: String,
    pub(crate) refusal: String,
    pub(crate) calls: Vec<ToolCall>,
    /// A stream always fills this. A whole body does only if the turn [goes on](Self::goes_on), which saves a copy.
    pub(crate) turn: ModelTurn,
    /// The stop reason's meaning, and its name if that is fit for logs.
    pub(crate) stop: Option<(Stop, Option<String>)>,
    /// The first error that the provider sent or that the body has. It outranks all else.
    pub(crate) failure: Option<Failure>,
    pub(crate) usage: Option<Usage>,
    /// The tokens of work that the provider did on the side, and that the request's limit does not cover.
    pub(crate) side_usage: Usage,
    /// How many alternative replies `usage` is the sum of, if there are several.
    pub(crate) choices: u64,
    /// The limit on output tokens, if the response repeats it.
    pub(crate) token_limit: Option<u32>,
    /// What resumes a paused reply when it is sent with the same request.
    pub(crate) continuation: Option<String>,
    pub(crate) model: Option<String>,
    /// The provider's id of the response.
    pub(crate) id: Option<String>,
    /// How long the body of an error asks to wait.
    pub(crate) retry_after: Duration,
    /// Whether this server is known to call a cut reply complete.
    pub(crate) hides_cuts: bool,
    /// The bytes of text and of calls that are held.
    size: usize,
    /// Which of `calls` each index of the stream stands for.
    open_calls: BTreeMap<u64, usize>,
    /// The items of the stream whose text is no part of the answer.
    asides: BTreeSet<String>,
    /// The ids of the calls whose result is in the response too.
    answered: BTreeSet<String>,
    /// How many calls the stream has announced, and not yet delivered.
    pub(super) calls_to_come: usize,
}

impl Draft {
    pub(super) fn say(&mut self, text: Field<'_>) {
        let size = append(&mut self.text, text.text());
        self.grow(size);
    }

    pub(super) fn refuse(&mut self, words: Field<'_>) {
        self.size += append(&mut self.refusal, words.text());
    }

    /// Starts a call, whose further pieces will name `index`.
    pub(super) fn start_call(&mut self, index: u64, id: Option<&str>, name: Option<&str>, arguments: &str) {
        self.open_calls.insert(index, self.calls.len());
        self.calls.push(ToolCall { id: None, name: String::new(), arguments: String::new() });
        self.grow(size_of::<ToolCall>());
        self.extend_call(index, id, name, arguments);
    }

    /// Adds a call that arrived whole.
    pub(super) fn call(&mut self, id: Field<'_>, name: Field<'_>, arguments: Field<'_>) {
        self.start_call(0, id.name(), name.name(), arguments.embedded_json());
    }

    pub(super) fn open_call(&self, index: u64) -> Option<&ToolCall> {
        self.calls.get(*self.open_calls.get(&index)?)
    }

    /// Adds pieces to the call at `index`, if there is one.
    pub(super) fn extend_call(&mut self, index: u64, id: Option<&str>, name: Option<&str>, arguments: &str) {
        let Some(call) = self.open_calls.get(&index).and_then(|&at| self.calls.get_mut(at)) else { return };
        // Some servers repeat the id and the name in every piece.
        let (id, name) = (id.filter(|_| call.id.is_none()), name.filter(|&name| name != call.name));
        call.id = call.id.take().or(id.map(str::to_owned));
        let size = id.map_or(0, str::len) + append(&mut call.name, name) + append(&mut call.arguments, Some(arguments));
        self.grow(size);
    }

    /// Counts more of the reply. A normal end that was reported before it was no end.
    fn grow(&mut self, size: usize) {
        self.size += size;
        if size > 0 && matches!(self.stop, Some((Stop::Done | Stop::Calls, _))) {
            self.stop = None;
        }
    }

    pub(super) fn withdraw_calls(&mut self) {
        (self.calls, self.open_calls) = Default::default();
    }

    /// Notes that the provider has run a call itself.
    pub(super) fn answer_call(&mut self, id: &str) {
        self.size += size_of::<String>() + id.len();
        self.answered.insert(id.to_owned());
    }

    pub(super) fn withdraw_answered_calls(&mut self) {
        self.open_calls.clear();
        self.calls.retain(|call| call.id.as_ref().is_none_or(|id| !self.answered.contains(id)));
    }

    /// Forgets what the model wrote, which is about to be repeated. A refusal or a failure stays.
    pub(super) fn withdraw_all(&mut self) {
        self.withdraw_calls();
        (self.text, self.turn, self.asides, self.calls_to_come, self.size) = Default::default();
    }

    /// Notes that the text of an item is no part of the answer.
    pub(super) fn set_aside(&mut self, id: &str) {
        self.size += size_of::<String>() + id.len();
        self.asides.insert(id.to_owned());
    }

    pub(super) fn is_aside(&self, id: Field<'_>) -> bool {
        id.text().is_some_and(|id| self.asides.contains(id))
    }

    /// Whether the model's turn has to be sent back before it can answer.
    pub(super) fn goes_on(&self) -> bool {
        !self.calls.is_empty() || matches!(self.stop, Some((Stop::Cut(Cut::Paused), _)))
    }

    /// The bytes of the reply that are held.
    pub(crate) fn size(&self) -> usize {
        self.size.max(self.turn.size)
    }

    /// Takes a stop reason by its meaning in `stops`. One that is not listed is no success.
    pub(super) fn stop_for(&mut self, reason: Field<'_>, stops: &[(&str, Stop)]) {
        if reason.is_present() && reason.text() != Some("") {
            let known = stops.iter().find(|&&(name, _)| reason.text() == Some(name));
            self.stop_as(known.map_or(Stop::Error(ErrorKind::NotFinished), |&(_, stop)| stop), reason);
        }
    }

    pub(super) fn stop_as(&mut self, stop: Stop, reason: Field<'_>) {
        if self.stop.as_ref().is_none_or(|(before, _)| stop.severity() > before.severity()) {
            self.stop = Some((stop, reason.label().map(str::to_owned)));
        }
    }

    /// Servers that count nothing write zeros, or `{}`.
    pub(super) fn count(&mut self, usage: Usage) {
        if usage != Usage::default() {
            self.usage = Some(usage);
        }
    }

    pub(super) fn name_model(&mut self, model: Field<'_>) {
        if self.model.is_none() {
            self.model = model.label().map(str::to_owned);
        }
    }

    pub(super) fn identify(&mut self, id: Field<'_>) {
        if self.id.is_none() {
            self.id = id.label().map(str::to_owned);
        }
    }

    pub(crate) fn fail(&mut self, failure: impl Into<Failure>) {
        self.failure.get_or_insert(failure.into());
    }

    /// Notes that the body lacks what every response of its API has.
    pub(super) fn lacks(&mut self, what: &str) {
        self.fail(ProviderError::because(ErrorKind::Unreadable, format!("the body has no `{what}`")));
    }
}

fn append(text: &mut String, piece: Option<&str>) -> usize {
    let piece = piece.unwrap_or_default();
    text.push_str(piece);
    piece.len()
}
