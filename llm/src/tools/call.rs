//! A call on its way through the gates, with its progress in its type.

use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;

use super::error::{HandlerError, catching_panics};
use super::idempotent::IdempotentCall;
use super::outcome::KnownCall;
use super::risk::{Irreversible, Read, Write};
use super::{
    Cleared, Confirmation, Course, Decision, Gate, Handle, Idempotent, Session, Status, Tool, ToolOutcome, question,
};
use crate::{Telemetry, ToolCall};

/// A call of the tool `T` that has got as far as `Stage`: [`Shaped`], [`Scoped`] or [`Confirmed`].
///
/// [`Offer::run`](super::Offer::run) takes every step. Take them one by one, from
/// [`Offer::shape`](super::Offer::shape) on, to do something in between. A gate that stops the call
/// gives its [`ToolOutcome`] as the error.
#[must_use = "the model is owed a result for every call"]
pub struct Call<'a, T, Stage = Shaped<T>> {
    proposed: &'a ToolCall,
    stage: Stage,
    tool: PhantomData<fn() -> T>,
}

/// The tool was offered, and the arguments satisfy its contract. The later stages borrow them from here.
pub struct Shaped<T>(T);

/// The handler `H` has allowed the call for its principal. Only that handler can run it.
pub struct Scoped<'a, T, H> {
    arguments: &'a T,
    handler: &'a H,
    /// The telemetry of the conversation that made the call.
    conversation: Option<&'a Telemetry>,
}

/// A person has confirmed these arguments for the principal of `H`.
pub struct Confirmed<'a, T, H>(Scoped<'a, T, H>, &'a Confirmation);

/// A stage at which a call of `T`, whose risk is `R`, has passed every gate.
#[diagnostic::on_unimplemented(
    message = "this call of `{T}` has skipped a gate, so it cannot run",
    label = "it is only `{Self}`",
    note = "every call has to pass `.scope(&handler)`",
    note = "a tool that writes needs a handler that implements `Idempotent`",
    note = "a call of an irreversible tool also has to pass `.confirm(&confirmation)`; `.ask()` requests one"
)]
pub trait Passed<T, R>: Sized {
    #[doc(hidden)]
    fn run(call: Call<'_, T, Self>) -> impl Future<Output = ToolOutcome> + Send;
}

impl<'a, T: Tool, Stage> Call<'a, T, Stage> {
    /// Runs the handler, through the ledger if the tool writes.
    #[must_use = "futures do nothing unless they are awaited"]
    pub fn run(self) -> Pin<Box<dyn Future<Output = ToolOutcome> + Send + 'a>>
    where
        Stage: Passed<T, T::Risk> + 'a,
    {
        // With an opaque future, rustc would report a skipped gate three times.
        Box::pin(Stage::run(self))
    }

    #[inline]
    const fn at(proposed: &'a ToolCall, stage: Stage) -> Self {
        Self { proposed, stage, tool: PhantomData }
    }

    pub(super) fn known(&self) -> KnownCall<'a> {
        KnownCall::new(self.proposed, T::INFO)
    }
}

impl<'a, T: Tool> Call<'a, T> {
    #[inline]
    pub(super) const fn shaped(proposed: &'a ToolCall, arguments: T) -> Self {
        Self::at(proposed, Shaped(arguments))
    }

    /// The arguments.
    pub const fn arguments(&self) -> &T {
        &self.stage.0
    }

    /// The scope gate: asks the handler whether its principal may make this call.
    ///
    /// # Errors
    ///
    /// When the handler denies the call, which is recorded as a security event, or cannot decide.
    #[inline]
    pub async fn scope<H: Handle<T>>(&'a self, handler: &'a H) -> Result<Call<'a, T, Scoped<'a, T, H>>, ToolOutcome> {
        match catching_panics(|| handler.scope(self.arguments())).await {
            Ok(Decision::Allow) => {
                Ok(Call::at(self.proposed, Scoped { arguments: self.arguments(), handler, conversation: None }))
            }
            Ok(Decision::Deny(reason)) => Err(self.out_of_scope(Ok(reason), handler)),
            Err(error) => Err(self.out_of_scope(Err(error), handler)),
        }
    }

    /// Kept apart, so that the gate is small enough to be inlined.
    #[cold]
    #[inline(never)]
    fn out_of_scope(&self, reason: Result<&'static str, HandlerError>, session: &impl Session) -> ToolOutcome {
        match reason {
            Ok(reason) => self.known().denied(Gate::Scope, Status::Forbidden, reason, session.principal()),
            Err(error) => self.known().failed(Course::Stopped(Gate::Scope), error),
        }
    }
}

impl<'a, T: Tool, H> Call<'a, T, Scoped<'a, T, H>> {
    pub(super) fn made_in(mut self, conversation: Option<&'a Telemetry>) -> Self {
        self.stage.conversation = conversation;
        self
    }
}

impl<'a, T: Tool<Risk = Irreversible>, H: Idempotent<T>> Call<'a, T, Scoped<'a, T, H>> {
    /// Ends the call with a [`Pending`](super::Pending) for a person to confirm.
    ///
    /// Nobody is asked if an earlier call has had the effect, or may have: this one then ends as a repeat does.
    pub async fn ask(self) -> ToolOutcome {
        let Scoped { arguments, handler, conversation } = self.stage;
        let telemetry = handler.ledger().telemetry(conversation);
        let (Ok(outcome) | Err(outcome)) = question::ask(self.known(), handler, arguments, &telemetry).await;
        outcome
    }

    /// The confirmation gate. Whether the confirmation still stands is judged when the call is [run](Self::run).
    ///
    /// # Errors
    ///
    /// When it is for another tool, version, principal or arguments, which is recorded as a security event.
    pub fn confirm(self, confirmation: &'a Confirmation) -> Result<Call<'a, T, Confirmed<'a, T, H>>, ToolOutcome> {
        let Scoped { arguments, handler, conversation } = self.stage;
        let who = handler.principal();
        match confirmation.pending().mismatch(arguments, who) {
            Some(reason) => {
                let outcome = self.known().denied(Gate::Confirmation, Status::ConfirmationMismatch, reason, who);
                Err(outcome.audited(&handler.ledger().telemetry(conversation), confirmation.audit()))
            }
            None => Ok(Call::at(self.proposed, Confirmed(self.stage, confirmation))),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tool<Risk = Read>, H: Handle<T>> Passed<T, Read> for Scoped<'_, T, H> {
    async fn run(call: Call<'_, T, Self>) -> ToolOutcome {
        let Scoped { arguments, handler, .. } = call.stage;
        match catching_panics(|| handler.run(Cleared { arguments, effect: &(), confirmed_by: None })).await {
            Ok(output) => call.known().done(Course::Ran, (T::RESULT.write)(&output).map_err(Into::into)),
            Err(error) => call.known().failed(Course::Ran, error),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tool<Risk = Write>, H: Idempotent<T>> Passed<T, Write> for Scoped<'_, T, H> {
    async fn run(call: Call<'_, T, Self>) -> ToolOutcome {
        let Scoped { arguments, handler, conversation } = call.stage;
        let telemetry = handler.ledger().telemetry(conversation);
        match IdempotentCall::keyed(call.known(), handler, arguments, &telemetry) {
            Ok(once) => once.run().await.audited(&telemetry, once.audit()),
            Err(outcome) => outcome,
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tool<Risk = Irreversible>, H: Idempotent<T>> Passed<T, Irreversible> for Confirmed<'_, T, H> {
    async fn run(call: Call<'_, T, Self>) -> ToolOutcome {
        let Confirmed(Scoped { arguments, handler, conversation }, confirmation) = call.stage;
        question::resume(call.known(), handler, arguments, confirmation, handler.ledger().telemetry(conversation)).await
    }
}

impl<T: Tool, Stage> fmt::Debug for Call<'_, T, Stage> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("tool", &T::NAME).field("id", &self.proposed.id).finish_non_exhaustive()
    }
}
