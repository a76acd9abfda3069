//! Asking a person about a call, and acting on the answer.
//!
//! The ledger keeps the digest of each question. So a stored call needs no signature: one that was made
//! up or changed is unknown there. It keeps the first answer too, so that a yes cannot follow a no.

use std::time::Duration;

use super::idempotent::{IdempotentCall, unavailable};
use super::outcome::{Body, KnownCall};
use super::risk::Irreversible;
use super::{Confirmation, Course, Gate, Idempotent, Pending, Status, Tool, ToolOutcome};
use crate::ledger::{Ledger, Question};
use crate::telemetry::{Audit, AuditEvent};
use crate::{Telemetry, ToolCall};

/// How long a question outlives its expiry, for a call that was resumed at the last moment.
const GRACE: Duration = Duration::from_hours(1);

pub(super) async fn ask<T: Tool<Risk = Irreversible>>(
    to: KnownCall<'_>,
    handler: &impl Idempotent<T>,
    arguments: &T,
    telemetry: &Telemetry,
) -> Result<ToolOutcome, ToolOutcome> {
    let keyed = IdempotentCall::keyed(to, handler, arguments, telemetry)?;
    let asking = async {
        keyed.check_earlier_calls().await?;
        let arguments =
            arguments.to_json().map_err(|error| to.failed(Course::Stopped(Gate::Confirmation), error.into()))?;
        let call = ToolCall { id: to.id.map(str::to_owned), name: T::NAME.to_owned(), arguments };
        let pending = Pending::new::<T>(call, keyed.arguments_digest.clone(), handler.principal(), keyed.id.clone());
        let recorded = handler.ledger().ask(&keyed.entry(), &pending.digest(), T::CONFIRM_WITHIN + GRACE).await;
        recorded.map_err(|error| unavailable(to, error))?;
        Ok(to.stopped(Gate::Confirmation, Status::NeedsConfirmation, Body::Pending(pending)))
    };
    let (Ok(outcome) | Err(outcome)) = asking.await;
    Ok(outcome.audited(telemetry, keyed.audit()))
}

pub(super) async fn resume<T: Tool<Risk = Irreversible>>(
    to: KnownCall<'_>,
    handler: &impl Idempotent<T>,
    arguments: &T,
    confirmation: &Confirmation,
    telemetry: Telemetry,
) -> ToolOutcome {
    let (pending, audit) = (confirmation.pending(), confirmation.audit());
    let is_late = pending.time_left().is_zero();
    let given = if is_late { Question::Open } else { Question::Confirmed };
    let (state, telemetry) = answer(to, handler.ledger(), pending, given, audit.confirmed_by, telemetry).await;
    let keyed = IdempotentCall::confirmed(to, handler, arguments, confirmation, &telemetry);
    let outcome = match state {
        Ok(Question::Refused) => refused(to, pending),
        Ok(_) if !is_late => {
            telemetry.audit(AuditEvent::Confirmed, audit);
            keyed.run().await
        }
        // It runs nothing now, but may have run before.
        Ok(_) => keyed.check_earlier_calls().await.err().unwrap_or_else(|| expired(to)),
        Err(outcome) => outcome,
    };
    outcome.audited(&telemetry, audit)
}

pub(super) async fn refuse(
    to: KnownCall<'_>,
    ledger: &Ledger,
    pending: &Pending,
    person: Option<&str>,
    telemetry: Telemetry,
) -> ToolOutcome {
    let audit = Audit { refused_by: person, ..pending.audit() };
    let (state, telemetry) = answer(to, ledger, pending, Question::Refused, person, telemetry).await;
    let outcome = match state {
        Ok(Question::Confirmed) => to.stopped(Gate::Confirmation, Status::AlreadyConfirmed, Body::Nothing),
        Ok(_) => {
            telemetry.audit(AuditEvent::Refused, audit);
            refused(to, pending)
        }
        Err(outcome) => outcome,
    };
    outcome.audited(&telemetry, audit)
}

/// Another copy of the call may have been answered in time, so the ledger is asked.
pub(super) async fn expire(to: KnownCall<'_>, ledger: &Ledger, pending: &Pending, telemetry: Telemetry) -> ToolOutcome {
    let (outcome, telemetry) = inquire(to, ledger, pending, telemetry).await;
    outcome.audited(&telemetry, pending.audit())
}

/// What becomes of a call that gets no answer now. It changes nothing in the ledger.
pub(super) async fn inquire(
    to: KnownCall<'_>,
    ledger: &Ledger,
    pending: &Pending,
    telemetry: Telemetry,
) -> (ToolOutcome, Telemetry) {
    let (state, telemetry) = answer(to, ledger, pending, Question::Open, None, telemetry).await;
    let outcome = match state {
        Ok(Question::Open) => expired(to),
        Ok(Question::Confirmed) => to.stopped(Gate::Confirmation, Status::AlreadyConfirmed, Body::Nothing),
        Ok(Question::Refused) => refused(to, pending),
        Err(outcome) => outcome,
    };
    (outcome, telemetry)
}

/// Gives the state of the question after this answer. The telemetry gains the ids that the question was asked with,
/// which the process that answers may not know.
async fn answer(
    to: KnownCall<'_>,
    ledger: &Ledger,
    pending: &Pending,
    given: Question,
    person: Option<&str>,
    telemetry: Telemetry,
) -> (Result<Question, ToolOutcome>, Telemetry) {
    match ledger.answer(&pending.effect_id, &pending.digest(), given, person).await {
        Ok(Some((state, ids))) => (Ok(state), telemetry.or_ids(ids)),
        Ok(None) => (Err(missing(to, pending)), telemetry),
        Err(error) => (Err(unavailable(to, error)), telemetry),
    }
}

fn refused(to: KnownCall<'_>, pending: &Pending) -> ToolOutcome {
    to.denied(Gate::Confirmation, Status::Refused, "refused by a person", pending.principal())
}

fn expired(to: KnownCall<'_>) -> ToolOutcome {
    to.stopped(Gate::Confirmation, Status::ConfirmationExpired, Body::Nothing)
}

/// Pruning takes only the questions that have expired.
fn missing(to: KnownCall<'_>, pending: &Pending) -> ToolOutcome {
    if pending.time_left().is_zero() {
        return expired(to);
    }
    let reason = "the ledger has no record that anyone was asked";
    to.denied(Gate::Confirmation, Status::ConfirmationMismatch, reason, pending.principal())
}
