//! What a program implements.

use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use super::risk::Level;
use super::{Current, Tool, ToolError};
use crate::ledger::Ledger;

/// A handler of tools, which acts for one principal. Most programs make one for each request.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say whom it acts for",
    note = "implement `Session` for it, with the tenant and the id of its principal"
)]
pub trait Session: Sync {
    /// Whom the model acts for. It comes from the program's own authentication, never from a model.
    fn principal(&self) -> Principal<'_>;
}

/// Whom a model acts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Principal<'a> {
    /// The customer or organisation. Keys of different tenants never meet.
    pub tenant: &'a str,
    /// The user or service within the tenant.
    pub id: &'a str,
}

/// The scope check and the work of the tool `T`. Both may be written as `async fn`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not handle the tool `{T}`",
    note = "implement `Handle<{T}>` for it: `scope` says who may make the call, and `run` does the work"
)]
pub trait Handle<T: Tool>: Session {
    /// The [`arguments!`](super::arguments!) that this handler was written for. Any change to them stops the build here.
    type WrittenFor: Current<T>;

    /// Whether the handler's principal may make this call. An error refuses the call too, but is no denial.
    fn scope(&self, arguments: &T) -> impl Future<Output = Result<Decision, ToolError>> + Send;

    /// Does the work.
    fn run(&self, call: Cleared<'_, T>) -> impl Future<Output = Result<T::Output, ToolError>> + Send;
}

/// What a tool that writes needs so that its effect happens once.
#[diagnostic::on_unimplemented(
    message = "the tool `{T}` writes, and `{Self}` has no key, ledger and look-up for it",
    note = "implement `Idempotent<{T}>` for it, so that a repeated call cannot repeat the effect"
)]
pub trait Idempotent<T: Tool>: Handle<T> {
    /// Where its calls are recorded.
    fn ledger(&self) -> &Ledger;

    /// What makes two calls the same call. It must be the same when the model, the user or the program tries again.
    fn key(&self, arguments: &T) -> Key;

    /// Finds out what became of an attempt that failed, timed out or was cut off by a crash.
    fn look_up(
        &self,
        arguments: &T,
        effect: &Effect,
    ) -> impl Future<Output = Result<Finding<T::Output>, ToolError>> + Send;
}

/// The answer of a scope check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Decision {
    /// The principal may make the call.
    Allow,
    /// The principal may not. The reason goes to the security event, and not to the model.
    Deny(&'static str),
}

impl Decision {
    /// Allows the call if `condition` holds, and otherwise denies it for `reason`.
    #[inline]
    pub const fn allow_if(condition: bool, reason: &'static str) -> Self {
        if condition { Self::Allow } else { Self::Deny(reason) }
    }
}

/// What the `scope` of a `#[handler]` may give.
#[diagnostic::on_unimplemented(message = "`scope` has to give a `bool`, a `Decision` or a `Result` of either")]
pub trait Verdict {
    /// The decision that it stands for.
    ///
    /// # Errors
    ///
    /// When it is an error.
    fn into_decision(self) -> Result<Decision, ToolError>;
}

impl Verdict for Decision {
    fn into_decision(self) -> Result<Decision, ToolError> {
        Ok(self)
    }
}

impl Verdict for bool {
    fn into_decision(self) -> Result<Decision, ToolError> {
        Ok(Decision::allow_if(self, "out of scope"))
    }
}

impl<V: Verdict, E: Into<ToolError>> Verdict for Result<V, E> {
    fn into_decision(self) -> Result<Decision, ToolError> {
        self.map_err(Into::into)?.into_decision()
    }
}

/// The arguments of a call that has passed every gate. Only the gates can make one.
pub struct Cleared<'a, T: Tool> {
    pub(super) arguments: &'a T,
    pub(super) effect: &'a <T::Risk as Level>::Effect,
    pub(super) confirmed_by: Option<&'a str>,
}

impl<'a, T: Tool> Cleared<'a, T> {
    /// The arguments.
    #[must_use]
    pub fn arguments(&self) -> &'a T {
        self.arguments
    }

    /// Who confirmed the call, if the tool is irreversible.
    #[must_use]
    pub fn confirmed_by(&self) -> Option<&'a str> {
        self.confirmed_by
    }
}

impl<'a, T: Tool<Risk: Level<Effect = Effect>>> Cleared<'a, T> {
    /// The effect to bring about. Store its [`id`](Effect::id) with it, for the look-up to find.
    #[must_use]
    pub fn effect(&self) -> &'a Effect {
        self.effect
    }
}

impl<T: Tool> Deref for Cleared<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.arguments
    }
}

impl<T: Tool> fmt::Debug for Cleared<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleared").field("tool", &T::NAME).finish_non_exhaustive()
    }
}

/// What makes two calls of one tool, by one tenant, the same call.
#[derive(Clone, PartialEq, Eq)]
pub struct Key {
    pub(super) text: String,
    pub(super) includes_arguments: bool,
}

impl Key {
    /// One effect for this key, such as an order's number. A call with other arguments is refused.
    pub fn new(key: impl Into<String>) -> Self {
        Self { text: key.into(), includes_arguments: false }
    }

    /// One effect for each set of arguments within a span, such as a conversation.
    pub fn per_arguments(span: impl Into<String>) -> Self {
        Self { text: span.into(), includes_arguments: true }
    }
}

/// As [`Key::new`].
impl<Text: Into<String>> From<Text> for Key {
    fn from(key: Text) -> Self {
        Self::new(key)
    }
}

/// Leaves out the text, which is often an argument.
impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Key").field("includes_arguments", &self.includes_arguments).finish_non_exhaustive()
    }
}

/// What a call of a tool that writes is to bring about, as the ledger knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// A digest of the tenant, the tool and the key, in 64 hexadecimal digits. It is the same for every
    /// attempt, so it serves as the idempotency key of another service, or as a unique column.
    pub id: String,
    /// Which try this is, from 1. A service that refuses those which have been ruled out is fenced against a slow process.
    pub attempt: u32,
    /// How long ago that try began, by the ledger's clock.
    pub age: Duration,
}

/// What a look-up found out about an attempt.
#[must_use]
pub enum Finding<Output> {
    /// It took effect, with this result.
    Happened(Output),
    /// There is no trace of it, but it may yet arrive. The outcome stays unknown, and the tool is not run.
    NotSeen,
    /// It has had no effect, and a new attempt cannot add a second one, so the tool is run again.
    ///
    /// That holds if the effect is unique by [its id](Effect::id) where it lands, or if the
    /// look-up has just cancelled or fenced the attempt there.
    RuledOut,
}

/// Finding nothing rules nothing out, so `None` is [`NotSeen`](Finding::NotSeen).
impl<Output> From<Option<Output>> for Finding<Output> {
    fn from(found: Option<Output>) -> Self {
        found.map_or(Self::NotSeen, Self::Happened)
    }
}

impl<Output> fmt::Debug for Finding<Output> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Happened(_) => "Happened(..)",
            Self::NotSeen => "NotSeen",
            Self::RuledOut => "RuledOut",
        })
    }
}
