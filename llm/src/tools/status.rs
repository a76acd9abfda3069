//! The fixed words for how far a call got, and how it ended.

use std::fmt;

/// How far a call got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Course {
    /// This gate stopped it, and the handler did not run.
    Stopped(Gate),
    /// The handler ran.
    Ran,
    /// The ledger had the result of an earlier call.
    Replayed,
    /// The tool's look-up found the result of an earlier call.
    Recovered,
    /// The program's code panicked between two steps, such as in [`Session::principal`](super::Session::principal).
    Aborted,
}

impl Course {
    /// `ran`, `replayed`, `recovered`, `aborted`, or the name of the gate. It never changes.
    #[must_use]
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Stopped(gate) => gate.as_str(),
            Self::Ran => "ran",
            Self::Replayed => "replayed",
            Self::Recovered => "recovered",
            Self::Aborted => "aborted",
        }
    }
}

macro_rules! named {
    ($(#[$own:meta])+ $type:ident { $($(#[$doc:meta])+ $variant:ident = $name:literal,)+ }) => {
        $(#[$own])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])+ $variant,)+
        }

        impl $type {
            /// Its name, in lower case with underscores. It never changes.
            #[must_use]
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

named! {
    /// A check that stands between a model's call and the handler, in the order that they come.
    Gate {
        /// The tool is one of those offered in this request.
        Offer = "offer",
        /// The arguments satisfy the contract.
        Shape = "shape",
        /// The principal may make this call.
        Scope = "scope",
        /// A person has confirmed these arguments. Only irreversible tools have this gate.
        Confirmation = "confirmation",
        /// The effect has not been had, and is recorded. Only tools that write have this gate.
        Ledger = "ledger",
    }
}

named! {
    /// How a call ended.
    Status {
        /// There is a result.
        Ok = "ok",
        /// The set has no tool of that name.
        UnknownTool = "unknown_tool",
        /// The set has the tool, but this request did not offer it. The model is told that it is unknown.
        NotOffered = "not_offered",
        /// The arguments break the contract.
        InvalidArguments = "invalid_arguments",
        /// The scope check denied the call.
        Forbidden = "forbidden",
        /// A person has to confirm the call first.
        NeedsConfirmation = "needs_confirmation",
        /// The person said no.
        Refused = "refused",
        /// The person said no after a yes had been acted on.
        AlreadyConfirmed = "already_confirmed",
        /// The confirmation is for another tool, version, principal or arguments, or nobody was asked for it.
        ConfirmationMismatch = "confirmation_mismatch",
        /// The confirmation came too late.
        ConfirmationExpired = "confirmation_expired",
        /// The key has been used with other arguments.
        KeyReused = "key_reused",
        /// The ledger could not be reached, so the tool was not run.
        LedgerUnavailable = "ledger_unavailable",
        /// Another call with the same key is still running.
        InProgress = "in_progress",
        /// The handler did nothing, and told the model why.
        Declined = "declined",
        /// The handler gave an error or panicked, and nothing was done.
        Failed = "failed",
        /// The tool did its work, but the result breaks its contract.
        InvalidResult = "invalid_result",
        /// The effect may or may not have happened.
        OutcomeUnknown = "outcome_unknown",
    }
}

impl Status {
    /// Whether the call was denied. A denial is a security event, and is never to be retried.
    #[must_use]
    pub const fn is_denial(self) -> bool {
        matches!(self, Self::NotOffered | Self::Forbidden | Self::Refused | Self::ConfirmationMismatch)
    }
}
