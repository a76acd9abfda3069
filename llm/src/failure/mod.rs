//! The ways in which a call to a model gives no answer.

mod provider_error;

use std::error::Error;
use std::fmt;

use driftlock::{Code, Rejection};

pub use self::provider_error::{ErrorKind, ProviderError};

/// Why a response holds neither a value nor tool calls.
///
/// `Display` and `Debug` hold nothing that the model or the user wrote, so both are fit for logs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Failure {
    /// The model declined. [`Response::raw_text`](crate::Response::raw_text) has its words.
    Refusal,
    /// A filter or a policy of the provider stopped the prompt or the reply.
    Blocked,
    /// The reply stops before its end. It is never accepted, even if what came would parse.
    CutOff(Cut),
    /// The model finished without a word, or only reasoned.
    Empty,
    /// The reply is whole, and has no readable answer, or one that breaks the schema or a rule.
    Invalid(Rejection),
    /// The provider, or the way to it, failed.
    Provider(ProviderError),
}

/// What cut a reply off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cut {
    /// The request's limit on output tokens.
    TokenLimit,
    /// The model's context window.
    ContextWindow,
    /// The provider paused the turn, and could go on with it.
    Paused,
    /// The provider stopped it for another reason, such as a deadline or repetition.
    Stopped,
    /// The provider calls the reply complete, but its text ends inside the answer.
    Unfinished,
}

impl Failure {
    /// The kind of failure, by a name that never changes: `refusal`, `blocked`, `cut_off`, `empty`,
    /// `syntax`, `schema`, `rule`, `transient_error` or `provider_error`.
    #[must_use]
    pub fn code(&self) -> &'static str {
        match self {
            Self::Refusal => "refusal",
            Self::Blocked => "blocked",
            Self::CutOff(_) => "cut_off",
            Self::Empty => "empty",
            Self::Invalid(rejection) if rejection.route().is_some() => "rule",
            Self::Invalid(rejection) if rejection.issues().iter().any(|issue| issue.code().is_syntax()) => "syntax",
            Self::Invalid(_) => "schema",
            Self::Provider(error) if error.is_transient() => "transient_error",
            Self::Provider(_) => "provider_error",
        }
    }

    /// Whether the provider is down, overloaded or out of credit. That casts no doubt on the request or on any answer,
    /// so the call belongs in a queue for later, and not in one for review.
    #[must_use]
    pub fn is_outage(&self) -> bool {
        use ErrorKind::{Interrupted, Quota, RateLimited, Unavailable};
        let Self::Provider(error) = self else { return false };
        error.is_transient() || matches!(error.kind(), RateLimited | Unavailable | Interrupted | Quota)
    }

    /// The issues, if the reply was [invalid](Self::Invalid).
    #[must_use]
    pub fn rejection(&self) -> Option<&Rejection> {
        if let Self::Invalid(rejection) = self { Some(rejection) } else { None }
    }
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        if rejection.issues().iter().any(|issue| issue.code() == Code::CutOff) {
            Self::CutOff(Cut::Unfinished)
        } else {
            Self::Invalid(rejection)
        }
    }
}

impl From<ProviderError> for Failure {
    fn from(error: ProviderError) -> Self {
        Self::Provider(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refusal => f.write_str("the model refused to answer"),
            Self::Blocked => f.write_str("the provider blocked the prompt or the reply"),
            Self::CutOff(Cut::TokenLimit) => f.write_str("the reply was cut off at the token limit"),
            Self::CutOff(Cut::ContextWindow) => f.write_str("the reply was cut off at the end of the context window"),
            Self::CutOff(Cut::Paused) => f.write_str("the provider paused the reply before its end"),
            Self::CutOff(Cut::Stopped) => f.write_str("the provider stopped the reply before its end"),
            Self::CutOff(Cut::Unfinished) => f.write_str("the reply ends inside its answer"),
            Self::Empty => f.write_str("the reply is empty"),
            Self::Invalid(rejection) => rejection.fmt(f),
            Self::Provider(error) => error.fmt(f),
        }
    }
}

impl Error for Failure {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Provider(error) = self { error.source() } else { None }
    }
}
