//! The record of a confirmation, a refusal or an effect. `docs/stored-formats.md` describes it.

use serde::Serialize;

use super::event::json;
use super::record::{FORMAT, now};
use super::{Ids, Mode, Telemetry, counters};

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
struct AuditRecord<'a> {
    driftlock_trace: u64,
    time: String,
    #[serde(skip_serializing_if = "Ids::is_empty")]
    ids: &'a Ids,
    event: &'static str,
    #[serde(flatten)]
    audit: Audit<'a>,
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
        self.write_line(&AuditRecord { driftlock_trace: FORMAT, time: now(), ids, event, audit });
    }
}
