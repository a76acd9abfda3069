//! What is known about one call.

use std::fmt;
use std::time::Duration;

use driftlock::low_level::schema_of;
use driftlock::{Contract, Origins, Provider, Traced};
use driftlock_core::table::Node;
use serde_json::value::RawValue;

use super::record::{
    AttemptRecord, FORMAT, FallbackRecord, OriginRecord, PromptRecord, Record, Settings, ToolRecord, provider_name,
};
use crate::recovery::{code_of, state_without_budget};
use crate::{Outcome, Response, State, tools};

/// One call, to be [recorded](super::Telemetry::record). It only borrows, so making one costs nothing.
#[derive(Clone, Copy)]
#[must_use]
pub struct Trace<'a> {
    call: &'a (dyn Call + Sync),
    origins: Option<(&'a Origins, Node<'static>)>,
    tool_calls: &'a [tools::ToolOutcome],
}

trait Call {
    fn record(&self) -> Record<'_>;

    fn add_raw_text<'a>(&'a self, record: &mut Record<'a>);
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
    pub fn tool_calls(self, outcomes: &'a [tools::ToolOutcome]) -> Self {
        Self { tool_calls: outcomes, ..self }
    }

    /// Adds where the values came from that a migration or the program filled in afterwards.
    pub fn origins<T: Contract>(self, filled: &'a Traced<T>) -> Self {
        Self { origins: Some((&filled.origins, schema_of::<T>())), ..self }
    }

    /// The record without any of the user's or the model's text.
    pub(super) fn record(self) -> Record<'a> {
        let mut record = self.call.record();
        record.tool_calls = self.tool_calls.iter().map(ToolRecord::of).collect();
        if let Some((origins, node)) = self.origins {
            record.origins = OriginRecord::all(origins, node);
        }
        record
    }

    /// Adds the raw replies, the re-asks and the masked value to its record.
    pub(super) fn add_raw_text(self, record: &mut Record<'a>) {
        self.call.add_raw_text(record);
    }
}

impl<T: Contract> Call for Outcome<T> {
    fn record(&self) -> Record<'_> {
        let request = &self.request;
        let masked = |path: &String| schema_of::<T>().mask_path(path);
        let attempts = self.attempts.iter().map(|attempt| AttemptRecord {
            repairs: attempt.repairs().iter().map(|repair| repair.kind.as_str()).collect(),
            latency_ms: Some(milliseconds(attempt.latency())),
            fallback: (attempt.fallback() > 0).then(|| FallbackRecord {
                fallback: attempt.fallback(),
                provider: provider_name(attempt.response().provider()),
                model: attempt.target.model.as_deref(),
                wrapped: attempt.target.is_wrapped,
            }),
            parts: attempt.parts().iter().map(masked).collect(),
            changed: attempt.changed().iter().map(masked).collect(),
            ..AttemptRecord::of(attempt.response(), attempt.code(), attempt.failure())
        });
        Record {
            contract: Some(T::NAME),
            version: Some(T::VERSION),
            fingerprint: Some(T::FINGERPRINT),
            wrapped: request.export.is_wrapped(),
            prompt: request.prompt.clone().map(|(revision, fingerprint)| PromptRecord { revision, fingerprint }),
            model: request.model_name(),
            max_tokens: request.limit(),
            settings: Settings::of(serde_json::from_str(&request.settings().to_string()).unwrap_or_default()),
            rules: &self.rules.names,
            rules_revision: self.rules.revision,
            latency_ms: Some(milliseconds(self.latency)),
            ..bare_record(request.provider(), attempts.collect(), self.state_name())
        }
    }

    fn add_raw_text<'a>(&'a self, record: &mut Record<'a>) {
        for (recorded, attempt) in record.attempts.iter_mut().zip(&self.attempts) {
            (recorded.reply, recorded.reask) = (Some(attempt.response().raw_text()), attempt.reask());
            recorded.merged = attempt.merged.as_deref();
        }
        if let State::Accepted(vetted) = &self.state {
            record.value = vetted.value.to_masked_json().ok().and_then(|json| RawValue::from_string(json).ok());
        }
    }
}

impl Call for Response {
    fn record(&self) -> Record<'_> {
        let answer = self.text();
        let attempt = AttemptRecord::of(self, code_of(&answer), answer.as_ref().err());
        bare_record(self.provider(), vec![attempt], state_without_budget(&answer, self))
    }

    fn add_raw_text<'a>(&'a self, record: &mut Record<'a>) {
        record.attempts.iter_mut().for_each(|recorded| recorded.reply = Some(self.raw_text()));
    }
}

/// To the microsecond.
fn milliseconds(duration: Duration) -> f64 {
    (duration.as_secs_f64() * 1e6).round() / 1e3
}

fn bare_record<'a>(provider: Provider, attempts: Vec<AttemptRecord<'a>>, state: &'static str) -> Record<'a> {
    let operation = if provider == Provider::Gemini { "generate_content" } else { "chat" };
    Record {
        driftlock_trace: FORMAT,
        time: super::record::now(),
        operation,
        provider: provider_name(provider),
        attempts,
        state,
        ..Record::default()
    }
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
