//! A conversation in the form that belongs to no provider.

use std::fmt;

use driftlock::Provider;
use serde::{Deserialize, Serialize};

use super::Attachment;
use super::transcript::{StoredCall, json_text, json_texts, provider_name};
use crate::ToolCall;
use crate::tools::ToolOutcome;

/// One step of a conversation. `Debug` leaves out its text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Turn {
    /// What the model is told.
    User(String),
    /// An image or a PDF. It shares a message with the user's text on either side of it.
    File(Attachment),
    /// What the model said.
    Assistant(String),
    /// The answer to an example of a prompt, as JSON. It is sent in a wrapper if the export has one.
    Example(#[serde(deserialize_with = "json_text")] String),
    /// The model's tool calls, and their results so far.
    Tools(ToolTurn),
    /// The end of a prefix that is worth caching.
    CacheMark,
    /// A message as JSON that only one provider can read, such as the result of one of its built-in tools.
    Native(#[serde(deserialize_with = "json_text")] String),
}

/// A turn in which the model asked for tools, or was paused. `Debug` leaves out its text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolTurn {
    pub(super) text: String,
    pub(super) calls: Vec<Exchange>,
    pub(super) original: Original,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Exchange {
    #[serde(with = "StoredCall")]
    pub(super) call: ToolCall,
    pub(super) result: Option<ToolResult>,
}

/// The turn as its provider sent it, with reasoning and signatures that mean nothing to another model.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Original {
    #[serde(with = "provider_name")]
    pub(super) provider: Provider,
    pub(super) model: Option<String>,
    /// A digest of the system prompt and the tools that it answered.
    pub(super) preamble: String,
    #[serde(deserialize_with = "json_texts")]
    pub(super) messages: Vec<String>,
}

/// What the model is told of one call. `Debug` leaves out the name and the text.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToolResult {
    /// The id of the call, if it had one.
    pub call_id: Option<String>,
    /// The tool that the model named.
    pub name: String,
    /// The result, or what went wrong.
    pub text: String,
    /// Whether something went wrong.
    pub is_error: bool,
}

impl ToolTurn {
    /// What the model said beside its calls.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The provider that it came from, whose [offer](crate::tools::Offer::aimed_at) has to run its calls.
    #[must_use]
    pub fn provider(&self) -> Provider {
        self.original.provider
    }

    /// Each call, with its result if it has one yet.
    pub fn calls(&self) -> impl Iterator<Item = (&ToolCall, Option<&ToolResult>)> {
        self.calls.iter().map(|Exchange { call, result }| (call, result.as_ref()))
    }

    pub(super) fn open_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.calls().filter(|(_, result)| result.is_none()).map(|(call, _)| call)
    }

    /// Gives each result to the first open call that it fits, and says whether all found one.
    pub(super) fn settle(&mut self, results: Vec<ToolResult>) -> bool {
        self.place(results.into_iter().map(|result| (result, |_: &ToolCall| true))).is_empty()
    }

    /// As [`settle`](Self::settle), for outcomes in any order.
    ///
    /// Some servers give calls no ids, or all the same one. Two calls of one tool then differ only in their arguments.
    /// Where those have been written anew, as for a confirmation, only the order of all of them is left to go by.
    pub(super) fn settle_outcomes(&mut self, outcomes: &[ToolOutcome]) -> bool {
        let rest = self.place(
            outcomes
                .iter()
                .map(|outcome| (ToolResult::from(outcome), |call: &ToolCall| outcome.had_arguments(&call.arguments))),
        );
        let is_with_its_like = |result: &ToolResult| {
            let alike = rest.iter().filter(|other| other.call_id == result.call_id && other.name == result.name);
            alike.count() == self.open_calls().filter(|call| result.fits(call)).count()
        };
        rest.iter().all(is_with_its_like) && self.settle(rest)
    }

    /// Gives each result to the first open call that it fits and that passes its test. Those that find none are left.
    fn place(&mut self, results: impl Iterator<Item = (ToolResult, impl Fn(&ToolCall) -> bool)>) -> Vec<ToolResult> {
        let (mut first_open, mut rest) = (0, Vec::new());
        for (result, passes) in results {
            first_open += self.calls[first_open..].iter().take_while(|exchange| exchange.result.is_some()).count();
            let mut open = self.calls[first_open..].iter_mut().filter(|own| own.result.is_none());
            match open.find(|own| result.fits(&own.call) && passes(&own.call)) {
                Some(own) => own.result = Some(ToolResult { name: own.call.name.clone(), ..result }),
                None => rest.push(result),
            }
        }
        rest
    }
}

impl ToolResult {
    /// Some forms of a result have no name.
    fn fits(&self, call: &ToolCall) -> bool {
        call.id == self.call_id && (self.name.is_empty() || call.name == self.name)
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::User(_) => "User",
            Self::File(_) => "File",
            Self::Assistant(_) => "Assistant",
            Self::Example(_) => "Example",
            Self::Tools(_) => "Tools",
            Self::CacheMark => return f.write_str("CacheMark"),
            Self::Native(_) => "Native",
        };
        f.debug_tuple(name).finish_non_exhaustive()
    }
}

impl fmt::Debug for ToolTurn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolTurn").field("calls", &self.calls.len()).finish_non_exhaustive()
    }
}

impl fmt::Debug for ToolResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolResult")
            .field("call_id", &self.call_id)
            .field("is_error", &self.is_error)
            .finish_non_exhaustive()
    }
}
