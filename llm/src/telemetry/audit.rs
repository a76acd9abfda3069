//! The records of what happens between calls to a model. `docs/stored-formats.md` describes them.

use serde::Serialize;

use super::event::json;
use super::record::{FORMAT, ToolRecord, now};
use super::{Ids, Mode, Telemetry, counters};
use crate::tools::ToolOutcome;

/// What happened to a call of a tool that writes.
#[derive(Clone, Copy)]
pub(crate) enum AuditEvent {
    Asked,
    Confirmed,
    Refused,
    Started,
    Ended,
    RuledOut,
}

impl AuditEvent {
    const fn as_str(self) -> &'static str {
        match self {
            Self::Asked => "asked",
            Self::Confirmed => "confirmed",
            Self::Refused => "refused",
            Self::Started => "started",
            Self::Ended => "ended",
            Self::RuledOut => "ruled_out",
        }
    }
}

/// The call that an event is about, and who had a part in it.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Audit<'a> {
    #[serde(rename = "gen_ai.tool.name")]
    pub(crate) tool: &'a str,
    pub(crate) version: &'a str,
    pub(crate) effect_id: &'a str,
    pub(crate) arguments_digest: &'a str,
    pub(crate) tenant: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) principal: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) confirmed_by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) refused_by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) attempt: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) course: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<&'static str>,
}

#[derive(Serialize)]
struct EventRecord<'a, Details> {
    driftlock_trace: u64,
    time: String,
    #[serde(skip_serializing_if = "Ids::is_empty")]
    ids: &'a Ids,
    event: &'static str,
    #[serde(flatten)]
    details: Details,
}

#[derive(Serialize)]
struct ToolCalls {
    tool_calls: Vec<ToolRecord>,
}

impl Telemetry {
    pub(crate) fn audit(&self, event: AuditEvent, audit: Audit<'_>) {
        if self.mode == Mode::Off {
            return;
        }
        let (event, ids) = (event.as_str(), &self.ids);
        tracing::info!(
            target: "driftlock::audit",
            ids = %json(ids),
            event,
            gen_ai.tool.name = audit.tool,
            version = audit.version,
            effect_id = audit.effect_id,
            arguments_digest = audit.arguments_digest,
            tenant = audit.tenant,
            principal = audit.principal,
            confirmed_by = audit.confirmed_by,
            refused_by = audit.refused_by,
            attempt = audit.attempt,
            course = audit.course,
            status = audit.status,
            "audit event of a tool that writes"
        );
        counters::count_audit(event, &audit);
        self.write_line(&EventRecord { driftlock_trace: FORMAT, time: now(), ids, event, details: audit });
    }

    /// Records tool calls apart from the model's turn, whose own record must not wait for tools that may never end.
    pub(crate) fn record_tool_calls(&self, outcomes: &[ToolOutcome]) {
        if self.mode == Mode::Off {
            return;
        }
        let (event, ids) = ("tool_calls", &self.ids);
        let tool_calls: Vec<_> = outcomes.iter().map(ToolRecord::of).collect();
        tracing::info!(target: "driftlock::call", ids = %json(ids), event, tool_calls = %json(&tool_calls), "tool calls ended");
        counters::count_tool_calls(&tool_calls);
        let details = ToolCalls { tool_calls };
        self.write_line(&EventRecord { driftlock_trace: FORMAT, time: now(), ids, event, details });
    }

    pub(crate) fn record_over_budget(&self, budget: &'static str) {
        if self.mode == Mode::Off {
            return;
        }
        let (event, ids) = ("over_budget", &self.ids);
        tracing::warn!(target: "driftlock::call", ids = %json(ids), event, budget, "a conversation has reached a budget");
        let details = serde_json::json!({"budget": budget});
        self.write_line(&EventRecord { driftlock_trace: FORMAT, time: now(), ids, event, details });
    }
}
