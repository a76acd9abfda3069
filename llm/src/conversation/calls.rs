//! The tool calls of the model's last turn, on their way to their results.

use std::error::Error;
use std::fmt;

use driftlock::Contract;
use serde::{Deserialize, Serialize};

use super::stored::pending_text;
use super::{Conversation, Step};
use crate::tools::{Closing, Course, Gate, Pending, Status, ToolOutcome};
use crate::{ErrorKind, ProviderError, Telemetry, ToolResult};

/// How far one call has come.
///
/// Results are held here until all have come, because only their order ties them to calls that have no ids.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Progress {
    Open,
    Waiting {
        #[serde(with = "pending_text")]
        pending: Pending,
        answer: Option<Answer>,
    },
    Done(ToolResult),
}

/// What a person has said.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    ConfirmedBy(String),
    RefusedBy(String),
}

/// No call with that digest waits for that answer. It may have been answered already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotPending;

impl<T: Contract + Send + Sync> Conversation<'_, T> {
    /// The calls that wait for a person. [`Step::Confirm`] has the first.
    pub fn pending(&self) -> impl Iterator<Item = &Pending> {
        self.calls.iter().filter_map(|call| match call {
            Progress::Waiting { pending, answer: None } => Some(pending),
            _ => None,
        })
    }

    /// Notes that a person, whom the program has authenticated, says yes to the call with this [digest](Pending::digest).
    ///
    /// The next [`run`](Self::run) takes it through every gate again.
    ///
    /// # Errors
    ///
    /// When no such call is waiting, or it has been refused.
    pub fn confirm(&mut self, digest: &str, person: impl Into<String>) -> Result<(), NotPending> {
        self.answer(digest, &Answer::ConfirmedBy(person.into()))
    }

    /// Notes that a person says no. The next [`run`](Self::run) records that in the ledger, and tells the model.
    ///
    /// # Errors
    ///
    /// When no such call is waiting, or it has been confirmed.
    pub fn refuse(&mut self, digest: &str, person: impl Into<String>) -> Result<(), NotPending> {
        self.answer(digest, &Answer::RefusedBy(person.into()))
    }

    /// The first answer stands. Two calls have one digest if they are the same in all, and then both are answered.
    fn answer(&mut self, digest: &str, given: &Answer) -> Result<(), NotPending> {
        let mut taken = Err(NotPending);
        for call in &mut self.calls {
            if let Progress::Waiting { pending, answer } = call
                && pending.digest() == digest
                && std::mem::discriminant(answer.get_or_insert_with(|| given.clone())) == std::mem::discriminant(given)
            {
                taken = Ok(());
            }
        }
        taken
    }

    /// Takes each open call as far as it can go. It gives no step if the model now has all its results.
    pub(super) async fn settle_calls(&mut self, telemetry: &Telemetry) -> Option<Step<T>> {
        // The first request may itself end in calls.
        self.calls.resize(self.request.open_calls().len(), Progress::Open);
        if self.calls.is_empty() {
            return None;
        }
        if let Some(step) = self.run_new_calls(telemetry).await {
            return Some(step);
        }
        self.close_waiting_calls(telemetry).await;
        if let Some(pending) = self.pending().find(|pending| !pending.time_left().is_zero()) {
            return Some(Step::Confirm(pending.clone()));
        }
        let mut results = Vec::new();
        for call in &self.calls {
            match call {
                Progress::Done(result) => results.push(result.clone()),
                Progress::Waiting { pending, .. } => return Some(Step::InDoubt(pending.clone())),
                Progress::Open => {}
            }
        }
        self.calls.clear();
        self.request.settle(results);
        None
    }

    async fn run_new_calls(&mut self, telemetry: &Telemetry) -> Option<Step<T>> {
        let Some(tools) = &self.tools else {
            let cause = "the model calls tools, and nothing runs them; call `Conversation::tools`";
            return Some(Step::Failed(ProviderError::because(ErrorKind::BadRequest, cause).into()));
        };
        let calls = self.request.open_calls().into_iter().zip(&mut self.calls);
        let (calls, places): (Vec<_>, Vec<_>) = calls
            .filter(|(_, place)| matches!(place, Progress::Open))
            .map(|(call, place)| (call.clone(), place))
            .unzip();
        let total = self.spent.tool_calls.saturating_add(calls.len().try_into().unwrap_or(u32::MAX));
        if calls.is_empty() {
            return None;
        } else if total > self.budget.tool_calls {
            return Some(Step::OverBudget("max_tool_calls"));
        }
        let outcomes = tools.run(self.request.calling_provider(), &calls, telemetry).await;
        telemetry.record_tool_calls(&outcomes);
        self.spent.tool_calls = total;
        for (place, outcome) in places.into_iter().zip(&outcomes) {
            *place = match outcome.pending() {
                Some(pending) => Progress::Waiting { pending: pending.clone(), answer: None },
                None => Progress::Done(outcome.into()),
            };
        }
        None
    }

    async fn close_waiting_calls(&mut self, telemetry: &Telemetry) {
        let Some(tools) = &self.tools else { return };
        for call in &mut self.calls {
            let Progress::Waiting { pending, answer } = &*call else { continue };
            let mut outcome = match answer {
                Some(Answer::ConfirmedBy(person)) => {
                    tools.close(Closing::Yes(&pending.confirm(person)), telemetry).await
                }
                Some(Answer::RefusedBy(person)) => tools.close(Closing::No(pending, person), telemetry).await,
                None if pending.time_left().is_zero() => tools.close(Closing::Expiry(pending), telemetry).await,
                None => continue,
            };
            telemetry.record_tool_calls(std::slice::from_ref(&outcome));
            // The model must not be told "forbidden" of an effect that an earlier try may have had.
            if matches!(outcome.status(), Status::NotOffered | Status::Forbidden | Status::ConfirmationMismatch) {
                let earlier = tools.close(Closing::Denial(pending), telemetry).await;
                if matches!(earlier.status(), Status::AlreadyConfirmed | Status::LedgerUnavailable) {
                    telemetry.record_tool_calls(std::slice::from_ref(&earlier));
                    outcome = earlier;
                }
            }
            if !may_change(&outcome) {
                *call = Progress::Done((&outcome).into());
            }
        }
    }
}

/// A later try may find out more, and the person's answer would be lost if the model were told now.
fn may_change(outcome: &ToolOutcome) -> bool {
    match outcome.status() {
        Status::InProgress | Status::OutcomeUnknown | Status::LedgerUnavailable => true,
        // The ledger has not been asked, and an earlier try may have had the effect.
        Status::Failed => outcome.course() == Course::Stopped(Gate::Scope),
        _ => false,
    }
}

impl fmt::Display for NotPending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no call with this digest waits for this answer; it may have been answered already")
    }
}

impl Error for NotPending {}
