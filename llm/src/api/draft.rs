//! What has been read of a response so far, in terms that all APIs share.

use std::collections::{BTreeMap, BTreeSet};

use super::Field;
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

/// A whole body is read into a draft at once, and a stream event by event.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) text: String,
    pub(crate) refusal: String,
    pub(crate) calls: Vec<ToolCall>,
    /// The stop reason's meaning, and its name if that is fit for logs.
    pub(crate) stop: Option<(Stop, Option<String>)>,
    /// The first error that the provider sent or that the body has. It outranks all else.
    pub(crate) failure: Option<Failure>,
    pub(crate) usage: Option<Usage>,
    pub(crate) model: Option<String>,
    /// Whether this server is known to call a cut reply complete.
    pub(crate) hides_cuts: bool,
    /// The bytes of text and of calls that are held.
    pub(crate) size: usize,
    /// Which of `calls` each index of the stream stands for.
    open_calls: BTreeMap<u64, usize>,
    /// The items of the stream whose text is no part of the answer.
    pub(super) asides: BTreeSet<String>,
}

impl Draft {
    pub(super) fn say(&mut self, text: Field<'_>) {
        self.size += append(&mut self.text, text.text());
    }

    pub(super) fn refuse(&mut self, words: Field<'_>) {
        self.size += append(&mut self.refusal, words.text());
    }

    /// Starts a call, whose further pieces will name `index`.
    pub(super) fn start_call(&mut self, index: u64, id: Field<'_>, name: &str, arguments: &str) {
        let id = id.text().filter(|id| !id.is_empty()).map(str::to_owned);
        self.size += size_of::<ToolCall>() + id.as_ref().map_or(0, String::len) + name.len() + arguments.len();
        self.open_calls.insert(index, self.calls.len());
        self.calls.push(ToolCall { id, name: name.to_owned(), arguments: arguments.to_owned() });
    }

    /// Adds a call that arrived whole.
    pub(super) fn call(&mut self, id: Field<'_>, name: Field<'_>, arguments: Field<'_>) {
        self.start_call(0, id, name.text().unwrap_or_default(), arguments.embedded_json());
    }

    pub(super) fn open_call(&self, index: u64) -> Option<&ToolCall> {
        self.calls.get(*self.open_calls.get(&index)?)
    }

    /// Adds pieces to the call at `index`, if there is one.
    pub(super) fn extend_call(&mut self, index: u64, name: Option<&str>, arguments: &str) {
        if let Some(call) = self.open_calls.get(&index).and_then(|&at| self.calls.get_mut(at)) {
            // Some servers repeat the name in every piece.
            let name = name.filter(|&name| name != call.name);
            self.size += append(&mut call.name, name) + append(&mut call.arguments, Some(arguments));
        }
    }

    /// Takes a stop reason by its meaning in `stops`. One that is not listed is no success.
    pub(super) fn stop_for(&mut self, reason: Field<'_>, stops: &[(&str, Stop)]) {
        if reason.is_present() && reason.text() != Some("") {
            let known = stops.iter().find(|&&(name, _)| reason.text() == Some(name));
            self.stop_as(known.map_or(Stop::Error(ErrorKind::NotFinished), |&(_, stop)| stop), reason);
        }
    }

    /// A failure stays, even if a later event reports a normal end.
    pub(super) fn stop_as(&mut self, stop: Stop, reason: Field<'_>) {
        if matches!(self.stop, None | Some((Stop::Done | Stop::Calls, _))) {
            self.stop = Some((stop, reason.label().map(str::to_owned)));
        }
    }

    pub(super) fn name_model(&mut self, model: Field<'_>) {
        if self.model.is_none() {
            self.model = model.label().map(str::to_owned);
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
