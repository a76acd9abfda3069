//! Runs an effect at most once for its key. `docs/ledger.md` goes through each case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::canonical::{arguments_digest, digest_of};
use super::error::{BoxError, HandlerError, catching_panics};
use super::outcome::{Body, KnownCall};
use super::risk::Level;
use super::{Cleared, Confirmation, Course, Effect, Finding, Gate, Idempotent, Principal, Status, Tool, ToolOutcome};
use crate::Telemetry;
use crate::ledger::{Ending, Entry, History, Lease, LedgerError, Record};
use crate::telemetry::{Audit, AuditEvent};

/// A call of a tool that writes, with the key that the ledger knows it by.
pub(super) struct IdempotentCall<'a, T, H> {
    to: KnownCall<'a>,
    handler: &'a H,
    arguments: &'a T,
    pub(super) id: String,
    /// The digest of the arguments as the contract writes them, which is all that the handler sees of them.
    pub(super) arguments_digest: String,
    confirmed_by: Option<&'a str>,
    telemetry: &'a Telemetry,
}

impl<'a, T: Tool<Risk: Level<Effect = Effect>>, H: Idempotent<T>> IdempotentCall<'a, T, H> {
    pub(super) fn keyed(
        to: KnownCall<'a>,
        handler: &'a H,
        arguments: &'a T,
        telemetry: &'a Telemetry,
    ) -> Result<Self, ToolOutcome> {
        let keyed = || {
            let key = handler.key(arguments);
            if key.text.is_empty() {
                return Err(HandlerError::NoEffect(
                    "the key is empty, which would make every call the same call".into(),
                ));
            }
            let arguments_digest = arguments_digest(&arguments.to_json()?)?;
            let varying = if key.includes_arguments { &arguments_digest } else { "" };
            let id = digest_of(&["driftlock effect 1", handler.principal().tenant, T::NAME, &key.text, varying]);
            Ok(Self { to, handler, arguments, id, arguments_digest, confirmed_by: None, telemetry })
        };
        let once = catch_unwind(AssertUnwindSafe(keyed)).unwrap_or(Err(HandlerError::Panic));
        once.map_err(|error| to.failed(Course::Stopped(Gate::Ledger), error))
    }

    pub(super) fn confirmed(
        to: KnownCall<'a>,
        handler: &'a H,
        arguments: &'a T,
        confirmation: &'a Confirmation,
        telemetry: &'a Telemetry,
    ) -> Self {
        let (pending, confirmed_by) = (confirmation.pending(), Some(confirmation.confirmed_by()));
        let (id, arguments_digest) = (pending.effect_id.clone(), pending.arguments_digest.clone());
        Self { to, handler, arguments, id, arguments_digest, confirmed_by, telemetry }
    }

    pub(super) async fn run(&self) -> ToolOutcome {
        let Self { to, handler, arguments, confirmed_by, .. } = *self;
        let Lease { attempt, until } = match self.lease().await {
            Ok(lease) => lease,
            Err(outcome) => return outcome,
        };
        self.telemetry.audit(AuditEvent::Started, Audit { attempt: Some(attempt), ..self.audit() });
        let effect = &Effect { id: self.id.clone(), attempt, age: Duration::ZERO };
        let work = catching_panics(|| handler.run(Cleared { arguments, effect, confirmed_by }));
        let (ending, error) = match handler.ledger().before(until, work).await.unwrap_or(Err(HandlerError::TimeOut)) {
            Ok(output) => return self.record(Course::Ran, output).await,
            Err(error @ (HandlerError::Declined(_) | HandlerError::NoEffect(_))) => (Ending::NoEffect, error),
            Err(error) => (Ending::Unknown, error),
        };
        self.note_unrecorded(handler.ledger().end(&self.id, attempt, ending).await);
        match ending {
            Ending::NoEffect => to.failed(Course::Ran, error),
            Ending::Unknown => to.ended(Course::Ran, Status::OutcomeUnknown, Body::Error(error.into_source())),
        }
    }

    /// Makes sure that no earlier call has had the effect, or may yet. Gives the record of the last one.
    pub(super) async fn check_earlier_calls(&self) -> Result<Option<Record>, ToolOutcome> {
        let history = self.handler.ledger().history(&self.entry()).await;
        match history.map_err(|error| unavailable(self.to, error))? {
            History::Free(last) => Ok(last),
            History::InDoubt(last) => self.look_up(&last).await.map(|()| Some(last)),
            History::Done(json) => Err(self.to.done(Course::Replayed, checked::<T>(json))),
            History::OtherArguments => Err(self.to.stopped(Gate::Ledger, Status::KeyReused, Body::Nothing)),
            History::Busy => Err(self.to.stopped(Gate::Ledger, Status::InProgress, Body::Nothing)),
        }
    }

    async fn lease(&self) -> Result<Lease, ToolOutcome> {
        loop {
            let last = self.check_earlier_calls().await?;
            let lease = self.handler.ledger().begin(&self.entry(), last.as_ref()).await;
            if let Some(lease) = lease.map_err(|error| unavailable(self.to, error))? {
                return Ok(lease);
            }
        }
    }

    /// Ends the call, unless the attempt is ruled out.
    async fn look_up(&self, last: &Record) -> Result<(), ToolOutcome> {
        let (ledger, effect) =
            (self.handler.ledger(), Effect { id: self.id.clone(), attempt: last.attempt, age: last.age });
        let search = catching_panics(|| self.handler.look_up(self.arguments, &effect));
        let body = match ledger.before(ledger.lease_end(), search).await.unwrap_or(Err(HandlerError::TimeOut)) {
            Ok(Finding::Happened(output)) => return Err(self.record(Course::Recovered, output).await),
            Ok(Finding::RuledOut) => return Ok(()),
            Ok(Finding::NotSeen) => Body::Nothing,
            Err(error) => Body::Error(error.into_source()),
        };
        Err(self.to.stopped(Gate::Ledger, Status::OutcomeUnknown, body))
    }

    /// The effect has happened even if its result breaks the contract.
    async fn record(&self, course: Course, output: T::Output) -> ToolOutcome {
        let result = (T::RESULT.write)(&output);
        self.note_unrecorded(self.handler.ledger().record(&self.entry(), result.as_deref().ok()).await);
        self.to.done(course, result.map_err(Into::into))
    }

    /// An end that could not be written changes no outcome: the lease runs out, and the next call goes to the look-up.
    fn note_unrecorded(&self, written: Result<bool, LedgerError>) {
        if let Err(error) = written {
            let (tool, effect_id) = (T::NAME, &self.id);
            tracing::warn!(target: "driftlock::ledger", tool, effect_id, %error, "the end of a call was not recorded");
        }
    }

    pub(super) fn entry(&self) -> Entry<'_> {
        let Principal { tenant, id: principal } = self.handler.principal();
        Entry {
            id: &self.id,
            tenant,
            principal,
            confirmed_by: self.confirmed_by,
            tool: T::NAME,
            version: T::VERSION,
            arguments_digest: &self.arguments_digest,
            ids: self.telemetry.ids(),
        }
    }

    pub(super) fn audit(&self) -> Audit<'_> {
        let Entry { id: effect_id, tenant, principal, confirmed_by, tool, version, arguments_digest, .. } =
            self.entry();
        let principal = Some(principal);
        Audit { tool, version, effect_id, arguments_digest, tenant, principal, confirmed_by, ..Audit::default() }
    }
}

/// A stored result may be from before the result contract changed.
fn checked<T: Tool>(stored: Option<String>) -> Result<String, BoxError> {
    let json = stored.ok_or("the result of the first call broke its contract")?;
    (T::RESULT.check)(&json)?;
    Ok(json)
}

pub(super) fn unavailable(to: KnownCall<'_>, error: LedgerError) -> ToolOutcome {
    to.stopped(Gate::Ledger, Status::LedgerUnavailable, Body::Error(error.into()))
}
