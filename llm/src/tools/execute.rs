//! What happens to a call that is in scope, for each risk.

use super::failure::guarded;
use super::once::{Effect, unavailable};
use super::outcome::{Address, Body};
use super::risk::{Read, Write};
use super::{Cleared, Course, Gate, Handle, Idempotent, Outcome, Pending, Status, Tool};
use crate::ToolCall;

pub(super) async fn read<T: Tool<Risk = Read>>(to: Address<'_>, handler: &impl Handle<T>, arguments: &T) -> Outcome {
    match guarded(|| handler.run(Cleared { arguments, attempt: &(), confirmed_by: None })).await {
        Ok(output) => to.done(Course::Ran, (T::RESULT.write)(&output).map_err(Into::into)),
        Err(fault) => to.failed(Course::Ran, fault),
    }
}

pub(super) async fn write<T: Tool<Risk = Write>>(
    to: Address<'_>,
    handler: &impl Idempotent<T>,
    arguments: &T,
) -> Outcome {
    match Effect::keyed(handler, arguments) {
        Ok(effect) => effect.run(to, handler, arguments, None).await,
        Err(fault) => to.failed(Course::Stopped(Gate::Ledger), fault),
    }
}

pub(super) async fn ask<T: Tool>(to: Address<'_>, handler: &impl Idempotent<T>, arguments: &T) -> Outcome {
    let effect = match Effect::keyed(handler, arguments) {
        Ok(effect) => effect,
        Err(fault) => return to.failed(Course::Stopped(Gate::Confirmation), fault),
    };
    match effect.settled(to, handler).await {
        Ok(Some(outcome)) => outcome,
        Ok(None) => {
            let call = ToolCall { id: to.id.map(str::to_owned), name: T::NAME.to_owned(), arguments: effect.arguments };
            let pending = Pending::new::<T>(call, effect.arguments_digest, handler.principal(), effect.id);
            to.stopped(Gate::Confirmation, Status::NeedsConfirmation, Body::Pending(pending))
        }
        Err(error) => unavailable(to, error),
    }
}
