//! An offer with its handler, as a conversation holds them.

use driftlock::Provider;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::set::Purpose;
use super::{Confirmation, Dispatch, Offer, Pending, Principal, Session, ToolOutcome};
use crate::{Telemetry, ToolCall};

/// What ends the wait of a pending call.
#[derive(Clone, Copy)]
pub(crate) enum Closing<'a> {
    Yes(&'a Confirmation),
    No(&'a Pending, &'a str),
    Expiry(&'a Pending),
    /// A yes that a gate has denied. An earlier try may have passed.
    Denial(&'a Pending),
}

pub(crate) trait Toolbox: Send + Sync {
    fn principal(&self) -> Principal<'_>;

    /// Runs calls that a model of `provider` made, which decides whether their arguments are wrapped.
    fn run<'a>(
        &'a self,
        provider: Provider,
        calls: &'a [ToolCall],
        telemetry: &'a Telemetry,
    ) -> BoxFuture<'a, Vec<ToolOutcome>>;

    fn close<'a>(&'a self, closing: Closing<'a>, telemetry: &'a Telemetry) -> BoxFuture<'a, ToolOutcome>;
}

impl<S: Dispatch<H>, H: Session> Toolbox for (Offer<S>, &H) {
    fn principal(&self) -> Principal<'_> {
        self.1.principal()
    }

    fn run<'a>(
        &'a self,
        provider: Provider,
        calls: &'a [ToolCall],
        telemetry: &'a Telemetry,
    ) -> BoxFuture<'a, Vec<ToolOutcome>> {
        let (offer, handler) = *self;
        offer.aimed_at(provider).unwrap_or(offer).pass_all(handler, calls, Some(telemetry)).boxed()
    }

    fn close<'a>(&'a self, closing: Closing<'a>, telemetry: &'a Telemetry) -> BoxFuture<'a, ToolOutcome> {
        let (offer, handler) = *self;
        let (offer, pending, purpose) = match closing {
            Closing::Yes(confirmation) => (offer, confirmation.pending(), Purpose::Resume(confirmation)),
            // The others run nothing, and have to reach the ledger even if the tool is no longer on offer.
            Closing::No(pending, person) => (offer.with_all(), pending, Purpose::Refuse(pending, person)),
            Closing::Expiry(pending) => (offer.with_all(), pending, Purpose::Expire(pending)),
            Closing::Denial(pending) => (offer.with_all(), pending, Purpose::Inquire(pending)),
        };
        offer.pass(handler, &pending.call, purpose, Some(telemetry)).boxed()
    }
}
