//! What is known about one call.

use std::fmt;
use std::time::{Duration, SystemTime};

use driftlock::__private::Node;
use driftlock::{Contract, Origins, Traced};

use super::record::{AttemptRecord, FORMAT, Filled, Prompt, Record, Text, ToolRecord, provider_name};
use crate::recovery::{code_of, state_without_budget};
use crate::{Outcome, Response, State, tools};

/// One call, to be [recorded](super::Telemetry::record). It only borrows, so making one costs nothing.
#[derive(Clone, Copy)]
#[must_use]
pub struct Trace<'a> {
    call: &'a (dyn Call + Sync),
    origins: Option<(&'a Origins, Node<'static>)>,
    tool_calls: &'a [tools::Outcome],
}

trait Call {
    fn record(&self) -> Record<'_>;

    /// The accepted value as masked JSON.
    fn value(&self) -> Option<String>;
}

impl<'a> Trace<'a> {
    /// A call for a contract.
    pub fn of<T: Contract + Sync>(outcome: &'a Outcome<T>) -> Self {
        Self { call: outcome, origins: None, tool_calls: &[] }
    }

    /// A call that asked for no contract, such as a turn in which the model only picks tools.
    pub fn of_response(response: &'a Response) -> Self {
        Self { call: response, origins: None, tool_calls: &[] }
    }

    /// Adds what became of the tool calls that the model made.
    pub fn tool_calls(self, outcomes: &'a [tools::Outcome]) -> Self {
        Self { tool_calls: outcomes, ..self }
    }

    /// Adds where the values came from that a migration or the program filled in afterwards.
    pub fn origins<T: Contract>(self, filled: &'a Traced<T>) -> Self {
        Self { origins: Some((&filled.origins, T::NODE)), ..self }
    }

    /// The record without any of the user's or the model's text.
    pub(super) fn record(self) -> Record<'a> {
        let mut record = self.call.record();
        record.tool_calls = self.tool_calls.iter().map(ToolRecord::of).collect();
        if let Some((origins, node)) = self.origins {
            let filled =
                origins.iter().map(|(path, origin)| Filled { path: node.mask_path(path), origin: origin.as_str() });
            record.origins = filled.collect();
        }
        record
    }

    pub(super) fn value(self) -> Option<String> {
        self.call.value()
    }
}

impl<T: Contract> Call for Outcome<T> {
    fn record(&self) -> Record<'_> {
        let request = &self.request;
        let attempts = self.attempts.iter().map(|attempt| AttemptRecord {
            repairs: attempt.repairs().iter().map(|repair| repair.kind.as_str()).collect(),
            latency_ms: Some(milliseconds(attempt.latency())),
            reask: attempt.reask().map(Text::Withheld),
            ..AttemptRecord::of(attempt.response(), attempt.code(), attempt.failure())
        });
        Record {
            contract: Some(T::NAME),
            version: Some(T::VERSION),
            fingerprint: Some(T::FINGERPRINT),
            wrapped: request.export.is_wrapped(),
            prompt: request.prompt.map(|(revision, fingerprint)| Prompt { revision, fingerprint }),
            model: request.model.as_deref(),
            max_tokens: request.token_limit,
            settings: serde_json::from_str(&request.settings.to_string()).unwrap_or_default(),
            rules: &self.rules.names,
            rules_revision: self.rules.revision,
            latency_ms: Some(milliseconds(self.latency)),
            ..bare_record(provider_name(request.provider()), attempts.collect(), self.state.as_str())
        }
    }

    fn value(&self) -> Option<String> {
        if let State::Accepted(vetted) = &self.state { vetted.value.to_masked_json().ok() } else { None }
    }
}

impl Call for Response {
    fn record(&self) -> Record<'_> {
        let answer = self.text();
        let attempt = AttemptRecord::of(self, code_of(&answer), answer.as_ref().err());
        bare_record(provider_name(self.provider()), vec![attempt], state_without_budget(&answer, self))
    }

    fn value(&self) -> Option<String> {
        None
    }
}

/// To the microsecond.
fn milliseconds(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 1e6).round() / 1e3
}

fn bare_record<'a>(provider: &'static str, attempts: Vec<AttemptRecord<'a>>, state: &'static str) -> Record<'a> {
    let time = humantime::format_rfc3339_millis(SystemTime::now().max(SystemTime::UNIX_EPOCH)).to_string();
    Record { driftlock_trace: FORMAT, time, provider, attempts, state, ..Record::default() }
}

impl<'a, T: Contract + Sync> From<&'a Outcome<T>> for Trace<'a> {
    fn from(outcome: &'a Outcome<T>) -> Self {
        Self::of(outcome)
    }
}

impl fmt::Debug for Trace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").finish_non_exhaustive()
    }
}
