//! Runs an effect at most once for its key. `docs/ledger.md` goes through each case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::canonical::{arguments_digest, digest_of};
use super::failure::{Fault, Source, guarded};
use super::outcome::{Address, Body};
use super::risk::Level;
use super::{Attempt, Cleared, Course, Finding, Gate, Idempotent, Outcome, Pending, Session, Status, Tool};
use crate::ledger::{Claim, Ending, Entry, Lease, LedgerError, Record, Settled};

/// Allows for the clocks of the machines that judge a confirmation's expiry.
const CLOCK_MARGIN: Duration = Duration::from_hours(1);

/// A call as the ledger knows it.
pub(super) struct Effect {
    pub(super) id: String,
    /// As the contract writes them, which is all that the handler sees of them.
    pub(super) arguments: String,
    pub(super) arguments_digest: String,
    /// How long a confirmation could bring it back, during which its record must stay.
    keep_for: Duration,
}

impl Effect {
    pub(super) fn keyed<T: Tool>(handler: &impl Idempotent<T>, arguments: &T) -> Result<Self, Fault> {
        let key = catch_unwind(AssertUnwindSafe(|| handler.key(arguments))).map_err(|_| Fault::Panic)?;
        if key.text.is_empty() {
            return Err(Fault::NoEffect("the key is empty, which would make every call the same call".into()));
        }
        let effect = Self::new(arguments, String::new(), Duration::ZERO)?;
        let varying = if key.includes_arguments { &effect.arguments_digest } else { "" };
        let id = digest_of(&["driftlock effect 1", handler.principal().tenant, T::NAME, &key.text, varying]);
        Ok(Self { id, ..effect })
    }

    pub(super) fn confirmed<T: Tool>(arguments: &T, pending: &Pending) -> Result<Self, Fault> {
        // Nobody is asked once the effect is recorded, so by then every confirmation of it has expired.
        let keep_for = T::CONFIRM_WITHIN.max(pending.time_left()).saturating_add(CLOCK_MARGIN);
        Self::new(arguments, pending.effect_id.clone(), keep_for)
    }

    fn new<T: Tool>(arguments: &T, id: String, keep_for: Duration) -> Result<Self, Fault> {
        let written = arguments.to_json().and_then(|json| Ok((arguments_digest(&json)?, json)));
        let (arguments_digest, arguments) = written.map_err(|rejection| Fault::NoEffect(rejection.into()))?;
        Ok(Self { id, arguments, arguments_digest, keep_for })
    }

    fn entry<'a, T: Tool>(&'a self, session: &'a impl Session) -> Entry<'a> {
        Entry {
            id: &self.id,
            tenant: session.principal().tenant,
            tool: T::NAME,
            version: T::VERSION,
            arguments_digest: &self.arguments_digest,
            keep_for: self.keep_for,
        }
    }

    /// The outcome, if the ledger already has one.
    pub(super) async fn settled<T: Tool>(
        &self,
        to: Address<'_>,
        handler: &impl Idempotent<T>,
    ) -> Result<Option<Outcome>, LedgerError> {
        Ok(handler.ledger().settled(&self.entry::<T>(handler)).await?.map(|settled| replay::<T>(to, settled)))
    }

    pub(super) async fn run<T: Tool<Risk: Level<Attempt = Attempt>>>(
        &self,
        to: Address<'_>,
        handler: &impl Idempotent<T>,
        arguments: &T,
        confirmed_by: Option<&str>,
    ) -> Outcome {
        let (ledger, entry) = (handler.ledger(), self.entry::<T>(handler));
        let mut ruled_out = None;
        let lease = loop {
            match ledger.claim(&entry, ruled_out.take()).await {
                Ok(Claim::Granted(lease)) => break lease,
                Ok(Claim::Settled(settled)) => return replay::<T>(to, settled),
                Ok(Claim::Busy) => return to.stopped(Gate::Ledger, Status::InProgress, Body::Nothing),
                Ok(Claim::InDoubt(record)) => match self.look_up(to, handler, arguments, &record).await {
                    Some(outcome) => return outcome,
                    None => ruled_out = Some(record),
                },
                Err(error) => return unavailable(to, error),
            }
        };

        let Lease { attempt: number, until } = lease;
        let attempt = &Attempt { effect_id: self.id.clone(), number, age: Duration::ZERO };
        let work = guarded(|| handler.run(Cleared { arguments, attempt, confirmed_by }));
        let (ending, fault) = match ledger.before(until, work).await.unwrap_or(Err(Fault::TimeOut)) {
            Ok(output) => return self.record(to, Course::Ran, handler, output).await,
            Err(fault @ (Fault::Declined(_) | Fault::NoEffect(_))) => (Ending::NoEffect, fault),
            Err(fault) => (Ending::Unknown, fault),
        };
        note_unrecorded(&entry, ledger.end(&entry, number, ending).await);
        match ending {
            Ending::NoEffect => to.failed(Course::Ran, fault),
            Ending::Unknown => to.ended(Course::Ran, Status::OutcomeUnknown, Body::Error(fault.into_source())),
        }
    }

    /// The outcome, unless the attempt has been ruled out.
    async fn look_up<T: Tool>(
        &self,
        to: Address<'_>,
        handler: &impl Idempotent<T>,
        arguments: &T,
        record: &Record,
    ) -> Option<Outcome> {
        let (ledger, attempt) =
            (handler.ledger(), Attempt { effect_id: self.id.clone(), number: record.attempt, age: record.age });
        let search = guarded(|| handler.look_up(arguments, &attempt));
        let body = match ledger.before(ledger.lease_end(), search).await.unwrap_or(Err(Fault::TimeOut)) {
            Ok(Finding::Happened(output)) => return Some(self.record(to, Course::Recovered, handler, output).await),
            Ok(Finding::RuledOut) => return None,
            Ok(Finding::NotSeen) => Body::Nothing,
            Err(fault) => Body::Error(fault.into_source()),
        };
        Some(to.stopped(Gate::Ledger, Status::OutcomeUnknown, body))
    }

    async fn record<T: Tool>(
        &self,
        to: Address<'_>,
        course: Course,
        handler: &impl Idempotent<T>,
        output: T::Output,
    ) -> Outcome {
        // The effect has happened even if its result breaks the contract.
        let (entry, result) = (self.entry::<T>(handler), (T::RESULT.write)(&output));
        note_unrecorded(&entry, handler.ledger().record(&entry, result.as_deref().ok()).await);
        to.done(course, result.map_err(Into::into))
    }
}

fn replay<T: Tool>(to: Address<'_>, settled: Settled) -> Outcome {
    let checked = |json: Option<String>| -> Result<String, Source> {
        let json = json.ok_or("the result of the first call broke its contract")?;
        (T::RESULT.check)(&json)?;
        Ok(json)
    };
    match settled {
        Settled::Done(json) => to.done(Course::Replayed, checked(json)),
        Settled::OtherArguments => to.stopped(Gate::Ledger, Status::KeyReused, Body::Nothing),
    }
}

pub(super) fn unavailable(to: Address<'_>, error: LedgerError) -> Outcome {
    to.stopped(Gate::Ledger, Status::LedgerUnavailable, Body::Error(error.into()))
}

/// An end that could not be written changes no outcome: the lease runs out, and the next call goes to the look-up.
fn note_unrecorded(entry: &Entry<'_>, written: Result<(), LedgerError>) {
    if let Err(error) = written {
        let Entry { tool, id, .. } = *entry;
        tracing::warn!(target: "driftlock::ledger", tool, effect_id = id, %error, "the end of a call was not recorded");
    }
}
