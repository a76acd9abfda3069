//! A call on its way through the gates, with its progress in its type.

use std::fmt;
use std::pin::Pin;

use super::failure::guarded;
use super::once::Effect;
use super::outcome::{Address, Body};
use super::risk::{Irreversible, Read, Write};
use super::{Confirmation, Course, Decision, Gate, Handle, Idempotent, Outcome, Status, Tool, execute};
use crate::ToolCall;

/// A call of the tool `T` that has got as far as `Stage`: [`Shaped`], [`Scoped`] or [`Confirmed`].
///
/// [`Offer::run`](super::Offer::run) takes every step. Take them one by one, from
/// [`Offer::shape`](super::Offer::shape) on, to do something in between. A gate that stops the call
/// gives its [`Outcome`] as the error.
#[must_use = "the model is owed a result for every call"]
pub struct Call<'a, T, Stage = Shaped> {
    proposed: &'a ToolCall,
    arguments: T,
    stage: Stage,
}

/// The tool was offered, and the arguments satisfy its contract.
pub struct Shaped(());

/// The handler `H` has allowed the call for its principal. Only that handler can run it.
pub struct Scoped<'a, H>(&'a H);

/// A person has confirmed these arguments for the principal of `H`.
pub struct Confirmed<'a, H>(&'a H, &'a Confirmation, Effect);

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
    fn run(call: Call<'_, T, Self>) -> impl Future<Output = Outcome> + Send;
}

impl<'a, T: Tool, Stage> Call<'a, T, Stage> {
    /// The arguments.
    pub fn arguments(&self) -> &T {
        &self.arguments
    }

    /// Runs the handler, through the ledger if the tool writes.
    #[must_use = "futures do nothing unless they are awaited"]
    pub fn run(self) -> Pin<Box<dyn Future<Output = Outcome> + Send + 'a>>
    where
        Stage: Passed<T, T::Risk> + 'a,
    {
        // With an opaque future, rustc would report a skipped gate three times.
        Box::pin(Stage::run(self))
    }

    fn address(&self) -> Address<'a> {
        Address { id: self.proposed.id.as_deref(), tool: T::INFO }
    }
}

impl<'a, T: Tool> Call<'a, T> {
    #[inline]
    pub(super) fn shaped(proposed: &'a ToolCall, arguments: T) -> Self {
        Self { proposed, arguments, stage: Shaped(()) }
    }

    /// The scope gate: asks the handler whether its principal may make this call.
    ///
    /// # Errors
    ///
    /// When the handler denies the call, which is recorded as a security event, or cannot decide.
    #[inline]
    #[expect(clippy::manual_async_fn, reason = "an `async fn` would move the arguments once more")]
    pub fn scope<H: Handle<T>>(
        self,
        handler: &'a H,
    ) -> impl Future<Output = Result<Call<'a, T, Scoped<'a, H>>, Outcome>> + Send {
        async move {
            match guarded(|| handler.scope(&self.arguments)).await {
                Ok(Decision::Allow) => {
                    Ok(Call { proposed: self.proposed, arguments: self.arguments, stage: Scoped(handler) })
                }
                Ok(Decision::Deny(reason)) => {
                    Err(self.address().denied(Gate::Scope, Status::Forbidden, reason, handler.principal()))
                }
                Err(fault) => Err(self.address().failed(Course::Stopped(Gate::Scope), fault)),
            }
        }
    }
}

impl<'a, T: Tool<Risk = Irreversible>, H: Idempotent<T>> Call<'a, T, Scoped<'a, H>> {
    /// Ends the call with a [`Pending`](super::Pending) for a person to confirm.
    ///
    /// Nobody is asked about a call that the ledger has settled: that gives its result or its refusal.
    pub async fn ask(self) -> Outcome {
        execute::ask(self.address(), self.stage.0, &self.arguments).await
    }

    /// The confirmation gate.
    ///
    /// # Errors
    ///
    /// When the confirmation is for another tool, version, principal or arguments, which is recorded as
    /// a security event. One that has expired runs nothing, but still gives a result that the ledger has.
    pub async fn confirm(self, confirmation: &'a Confirmation) -> Result<Call<'a, T, Confirmed<'a, H>>, Outcome> {
        let (address, Scoped(handler), pending) = (self.address(), self.stage, confirmation.pending());
        let effect = Effect::confirmed(&self.arguments, pending)
            .map_err(|fault| address.failed(Course::Stopped(Gate::Confirmation), fault))?;
        if let Some(reason) = pending.mismatch::<T>(&effect.arguments_digest, handler.principal()) {
            Err(address.denied(Gate::Confirmation, Status::ConfirmationMismatch, reason, handler.principal()))
        } else if pending.time_left().is_zero() {
            let settled = effect.settled(address, handler).await.ok().flatten();
            Err(settled
                .unwrap_or_else(|| address.stopped(Gate::Confirmation, Status::ConfirmationExpired, Body::Nothing)))
        } else {
            Ok(Call {
                proposed: self.proposed,
                arguments: self.arguments,
                stage: Confirmed(handler, confirmation, effect),
            })
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tool<Risk = Read>, H: Handle<T>> Passed<T, Read> for Scoped<'_, H> {
    async fn run(call: Call<'_, T, Self>) -> Outcome {
        execute::read(call.address(), call.stage.0, &call.arguments).await
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tool<Risk = Write>, H: Idempotent<T>> Passed<T, Write> for Scoped<'_, H> {
    async fn run(call: Call<'_, T, Self>) -> Outcome {
        execute::write(call.address(), call.stage.0, &call.arguments).await
    }
}

#[diagnostic::do_not_recommend]
impl<T: Tool<Risk = Irreversible>, H: Idempotent<T>> Passed<T, Irreversible> for Confirmed<'_, H> {
    async fn run(call: Call<'_, T, Self>) -> Outcome {
        let Confirmed(handler, confirmation, effect) = &call.stage;
        effect.run(call.address(), *handler, &call.arguments, Some(confirmation.confirmed_by())).await
    }
}

impl<T: Tool, Stage> fmt::Debug for Call<'_, T, Stage> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("tool", &T::NAME).field("id", &self.proposed.id).finish_non_exhaustive()
    }
}
