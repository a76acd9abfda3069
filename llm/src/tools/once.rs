//! Runs an effect at most once for its key. `docs/ledger.md` goes through each case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::canonical::{arguments_digest, digest_of};
use super::error::{Fault, Source, guarded};
use super::outcome::{Address, Body};
use super::risk::Level;
use super::{Cleared, Course, Effect, Finding, Gate, Idempotent, Pending, Status, Tool, ToolOutcome};
use crate::ledger::{Ending, Entry, Lease, LedgerError, Record, Standing};

/// A call of a tool that writes, with the key that the ledger knows it by.
pub(super) struct Once<'a, T, H> {
    to: Address<'a>,
    handler: &'a H,
    arguments: &'a T,
    pub(super) id: String,
    /// Of the arguments as the contract writes them, which is all that the handler sees of them.
    pub(super) arguments_digest: String,
}

impl<'a, T: Tool<Risk: Level<Effect = Effect>>, H: Idempotent<T>> Once<'a, T, H> {
    pub(super) fn keyed(to: Address<'a>, handler: &'a H, arguments: &'a T) -> Result<Self, ToolOutcome> {
        let keyed = || {
            let key = handler.key(arguments);
            if key.text.is_empty() {
                return Err(Fault::NoEffect("the key is empty, which would make every call the same call".into()));
            }
            let arguments_digest = arguments_digest(&arguments.to_json()?)?;
            let varying = if key.includes_arguments { &arguments_digest } else { "" };
            let id = digest_of(&["driftlock effect 1", handler.principal().tenant, T::NAME, &key.text, varying]);
            Ok(Self { to, handler, arguments, id, arguments_digest })
        };
        let once = catch_unwind(AssertUnwindSafe(keyed)).unwrap_or(Err(Fault::Panic));
        once.map_err(|fault| to.failed(Course::Stopped(Gate::Ledger), fault))
    }

    pub(super) fn confirmed(to: Address<'a>, handler: &'a H, arguments: &'a T, pending: &Pending) -> Self {
        let (id, arguments_digest) = (pending.effect_id.clone(), pending.arguments_digest.clone());
        Self { to, handler, arguments, id, arguments_digest }
    }

    pub(super) async fn run(&self, confirmed_by: Option<&str>) -> ToolOutcome {
        let Self { to, handler, arguments, .. } = *self;
        let Lease { attempt, until } = match self.lease().await {
            Ok(lease) => lease,
            Err(outcome) => return outcome,
        };
        let effect = &Effect { id: self.id.clone(), attempt, age: Duration::ZERO };
        let work = guarded(|| handler.run(Cleared { arguments, effect, confirmed_by }));
        let (ending, fault) = match handler.ledger().before(until, work).await.unwrap_or(Err(Fault::TimeOut)) {
            Ok(output) => return self.record(Course::Ran, output).await,
            Err(fault @ (Fault::Declined(_) | Fault::NoEffect(_))) => (Ending::NoEffect, fault),
            Err(fault) => (Ending::Unknown, fault),
        };
        self.note_unrecorded(handler.ledger().end(&self.id, attempt, ending).await);
        match ending {
            Ending::NoEffect => to.failed(Course::Ran, fault),
            Ending::Unknown => to.ended(Course::Ran, Status::OutcomeUnknown, Body::Error(fault.into_source())),
        }
    }

    /// Makes sure that no earlier call has had the effect, or may yet. Gives the record of the last one.
    pub(super) async fn clear_the_way(&self) -> Result<Option<Record>, ToolOutcome> {
        let standing = self.handler.ledger().standing(&self.entry()).await;
        match standing.map_err(|error| unavailable(self.to, error))? {
            Standing::Free(last) => Ok(last),
            Standing::InDoubt(last) => self.look_up(&last).await.map(|()| Some(last)),
            Standing::Done(json) => Err(self.to.done(Course::Replayed, checked::<T>(json))),
            Standing::OtherArguments => Err(self.to.stopped(Gate::Ledger, Status::KeyReused, Body::Nothing)),
            Standing::Busy => Err(self.to.stopped(Gate::Ledger, Status::InProgress, Body::Nothing)),
        }
    }

    async fn lease(&self) -> Result<Lease, ToolOutcome> {
        loop {
            let last = self.clear_the_way().await?;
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
        let search = guarded(|| self.handler.look_up(self.arguments, &effect));
        let body = match ledger.before(ledger.lease_end(), search).await.unwrap_or(Err(Fault::TimeOut)) {
            Ok(Finding::Happened(output)) => return Err(self.record(Course::Recovered, output).await),
            Ok(Finding::RuledOut) => return Ok(()),
            Ok(Finding::NotSeen) => Body::Nothing,
            Err(fault) => Body::Error(fault.into_source()),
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

    fn entry(&self) -> Entry<'_> {
        let (id, arguments_digest) = (&self.id, &self.arguments_digest);
        Entry { id, tenant: self.handler.principal().tenant, tool: T::NAME, version: T::VERSION, arguments_digest }
    }
}

/// A stored result may be from before the result contract changed.
fn checked<T: Tool>(stored: Option<String>) -> Result<String, Source> {
    let json = stored.ok_or("the result of the first call broke its contract")?;
    (T::RESULT.check)(&json)?;
    Ok(json)
}

pub(super) fn unavailable(to: Address<'_>, error: LedgerError) -> ToolOutcome {
    to.stopped(Gate::Ledger, Status::LedgerUnavailable, Body::Error(error.into()))
}
