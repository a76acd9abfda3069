//! Where a conversation stops.

use std::fmt;

use driftlock::Vetted;

use crate::tools::Pending;
use crate::{Failure, Proposal};

/// Why [`Conversation::run`](super::Conversation::run) has stopped, and who has to act next.
///
/// `Debug` and `Display` hold nothing that a model or a user wrote.
#[must_use]
pub enum Step<T> {
    /// The answer satisfies the contract and the rules.
    Answer(Vetted<T>),
    /// The model has replied in [plain words](super::Conversation::allow_text), such as with a question for the user.
    Text(String),
    /// A person has to [confirm](super::Conversation::confirm) or [refuse](super::Conversation::refuse) this call.
    Confirm(Pending),
    /// This call has had its answer, but its effect is running or unknown, or the ledger or the scope check has failed.
    /// Run again later.
    InDoubt(Pending),
    /// No provider could be reached. Nothing is lost, so run again later.
    Outage(Failure),
    /// A rule wants the user asked about this answer.
    AskUser(Failure, Option<Proposal<T>>),
    /// A person has to check this answer: a rule says so, or the re-asks are spent.
    Review(Failure, Option<Proposal<T>>),
    /// The model refused, or the provider blocked the call.
    Refused(Failure),
    /// Sending again would not mend this error.
    Failed(Failure),
    /// The budget of this name would be overrun: `max_turns`, `max_tool_calls` or `max_tokens`. A higher one lets it go on.
    OverBudget(&'static str),
}

impl<T> fmt::Display for Step<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answer(_) => f.write_str("the model has answered"),
            Self::Text(_) => f.write_str("the model has replied in plain words"),
            Self::Confirm(pending) => write!(f, "a call of `{}` waits for a person", pending.tool()),
            Self::InDoubt(pending) => write!(f, "the outcome of a call of `{}` is not known yet", pending.tool()),
            Self::Outage(failure) => write!(f, "no provider could be reached: {failure}"),
            Self::AskUser(failure, _) => write!(f, "the user has to be asked: {failure}"),
            Self::Review(failure, _) => write!(f, "the answer needs a review: {failure}"),
            Self::Refused(failure) | Self::Failed(failure) => failure.fmt(f),
            Self::OverBudget(budget) => write!(f, "the conversation has reached its `{budget}`"),
        }
    }
}

impl<T> fmt::Debug for Step<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answer(_) => f.debug_tuple("Answer").finish_non_exhaustive(),
            Self::Text(_) => f.debug_tuple("Text").finish_non_exhaustive(),
            Self::Confirm(pending) => f.debug_tuple("Confirm").field(pending).finish(),
            Self::InDoubt(pending) => f.debug_tuple("InDoubt").field(pending).finish(),
            Self::Outage(failure) => f.debug_tuple("Outage").field(failure).finish(),
            Self::AskUser(failure, _) => f.debug_tuple("AskUser").field(failure).finish_non_exhaustive(),
            Self::Review(failure, _) => f.debug_tuple("Review").field(failure).finish_non_exhaustive(),
            Self::Refused(failure) => f.debug_tuple("Refused").field(failure).finish(),
            Self::Failed(failure) => f.debug_tuple("Failed").field(failure).finish(),
            Self::OverBudget(budget) => f.debug_tuple("OverBudget").field(budget).finish(),
        }
    }
}
