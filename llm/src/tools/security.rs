//! The record of a denial.

use super::{Gate, Principal, Status, ToolInfo};

/// Records that a call was denied. Every denial comes through here, once.
#[cold]
pub(super) fn denied(tool: ToolInfo, gate: Gate, status: Status, reason: &'static str, who: Option<Principal<'_>>) {
    tracing::warn!(
        target: "driftlock::security",
        tool = tool.name,
        version = tool.version,
        risk = tool.risk.as_str(),
        gate = gate.as_str(),
        status = status.as_str(),
        reason,
        tenant = who.map(|who| who.tenant),
        principal = who.map(|who| who.id),
        "tool call denied",
    );
}
