//! How a call ended, and all that happened on the way.

use std::fmt;
use std::time::Duration;

use driftlock::{Contract, Repair, Vetted};

use super::Proposal;
use super::reask::as_reply;
use crate::{Failure, Request, Response, ToolCall, Usage};

/// The end of a [`Recovery`](crate::Recovery), with every attempt, so that a retry never hides a fault.
#[derive(Debug)]
#[must_use]
pub struct Outcome<T> {
    /// How it ended.
    pub state: State<T>,
    /// What the model proposed, if it wrote anything and the state is `Review`, `AskUser` or `Failed`.
    pub proposal: Option<Proposal<T>>,
    pub(crate) attempts: Vec<Attempt>,
    /// The request as it was first sent.
    pub(crate) request: Request<T>,
    /// The last request that asked for a whole answer.
    pub(super) last_request: Request<T>,
    pub(crate) rules: RuleSet,
    pub(crate) latency: Duration,
}

/// Which rules judged the replies.
#[derive(Debug, Default)]
pub(crate) struct RuleSet {
    pub(crate) names: Vec<&'static str>,
    pub(crate) revision: Option<u32>,
}

/// Who has to act next.
#[derive(Clone, Debug)]
pub enum State<T> {
    /// The program: the answer satisfies the contract and the rules.
    Accepted(Vetted<T>),
    /// The program: the model asks for tools.
    ToolCalls(Vec<ToolCall>),
    /// Nobody: the model refused, or the provider blocked the call.
    Refused(Failure),
    /// The user, whom a rule wants asked.
    AskUser(Failure),
    /// A person who checks answers: a rule says so, or the model has given none that holds within the budgets.
    Review(Failure),
    /// Whoever runs the program: the provider [is out](Failure::is_outage), or sending again would not mend this error.
    Failed(Failure),
}

/// One request and what came of it. `Debug` holds nothing that the model wrote.
#[derive(Clone)]
pub struct Attempt {
    pub(super) response: Response,
    pub(super) code: &'static str,
    pub(super) failure: Option<Failure>,
    pub(super) repairs: Vec<Repair>,
    pub(super) reask: Option<String>,
    pub(super) latency: Duration,
    pub(crate) target: Target,
    pub(super) parts: Vec<String>,
    /// The whole answer as JSON, if only parts were asked for and they could be read.
    pub(crate) merged: Option<String>,
    pub(super) changed: Vec<String>,
}

/// Where a request went.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) fallback: usize,
    pub(crate) model: Option<String>,
    pub(crate) is_wrapped: bool,
}

impl<T> Outcome<T> {
    /// Every attempt, in order. There is at least one.
    #[must_use]
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// The tokens of all the attempts that the provider counted.
    #[must_use]
    pub fn usage(&self) -> Usage {
        self.attempts.iter().filter_map(|attempt| attempt.response.usage()).sum()
    }
}

impl<T: Contract> Outcome<T> {
    /// The request that goes on after [`State::ToolCalls`]: the last one that was sent, [continued](Request::continued).
    ///
    /// It is aimed at the model that answered. After a local repair it has the whole answer, and not the parts.
    #[must_use]
    pub fn continued(&self, results: impl IntoIterator<Item = serde_json::Value>) -> Request<T> {
        let request = self.last_request.clone();
        match self.attempts.last() {
            Some(Attempt { merged: Some(json), .. }) => {
                let reply = as_reply(json, request.export);
                request.assistant(reply)
            }
            Some(last) => request.continued(&last.response, results),
            None => request,
        }
    }
}

impl<T> State<T> {
    /// Its name in traces, which never changes: `accepted`, `tool_calls`, `refused`, `ask_user`, `review` or `failed`.
    #[must_use]
    pub const fn as_str(&self) -> &'static str {
        match self {
            Self::Accepted(_) => "accepted",
            Self::ToolCalls(_) => "tool_calls",
            Self::Refused(_) => "refused",
            Self::AskUser(_) => "ask_user",
            Self::Review(_) => "review",
            Self::Failed(_) => "failed",
        }
    }

    /// Why the call has no answer, if it has none.
    #[must_use]
    pub const fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Accepted(_) | Self::ToolCalls(_) => None,
            Self::Refused(failure) | Self::AskUser(failure) | Self::Review(failure) | Self::Failed(failure) => {
                Some(failure)
            }
        }
    }
}

impl Attempt {
    /// `accepted`, `tool_calls`, or the [code](Failure::code) of its failure.
    #[must_use]
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The response, with its raw text and its tokens.
    #[must_use]
    pub fn response(&self) -> &Response {
        &self.response
    }

    /// Why it gave no answer.
    #[must_use]
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    /// What was mended in the reply, whether or not the contract then accepted it.
    #[must_use]
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }

    /// What the model was told about this reply, if it was asked again.
    #[must_use]
    pub fn reask(&self) -> Option<&str> {
        self.reask.as_deref()
    }

    /// Which [fallback](crate::Recovery::fallback) was asked, counted from 1. It is 0 for the first request's own model.
    #[must_use]
    pub fn fallback(&self) -> usize {
        self.target.fallback
    }

    /// The JSON Pointers of `part_1`, `part_2` and so on, if it was a [local repair](crate::Recovery::local_repair).
    #[must_use]
    pub fn parts(&self) -> &[String] {
        &self.parts
    }

    /// The JSON Pointers at which its answer differs from the one before, though that had no issue there.
    ///
    /// It also has those that were needed to mend an issue elsewhere, or are [allowed](crate::Recovery::allow_change).
    #[must_use]
    pub fn changed(&self) -> &[String] {
        &self.changed
    }

    /// How long the response took, without the wait before the request.
    #[must_use]
    pub fn latency(&self) -> Duration {
        self.latency
    }
}

impl fmt::Debug for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attempt")
            .field("code", &self.code)
            .field("fallback", &self.fallback())
            .field("failure", &self.failure)
            .field("repairs", &self.repairs)
            .field("usage", &self.response.usage())
            .field("latency", &self.latency)
            .finish_non_exhaustive()
    }
}
