//! Counters through the `metrics` crate. Each label is a word of ours, of a schema or of the settings.

use std::collections::BTreeSet;

use metrics::{Label, counter};

use super::Audit;
use super::record::{IssueRecord, Record, ToolRecord};

type Labels<'a> = [(&'static str, &'a str)];

pub(super) fn count(record: &Record<'_>) {
    let contract =
        &[("contract", record.contract.unwrap_or_default()), ("version", record.version.unwrap_or_default())];
    add("driftlock_calls_total", contract, &[("state", record.state), ("retried", flag(record.attempts.len() > 1))], 1);
    for (index, attempt) in record.attempts.iter().enumerate() {
        let mended = flag(!attempt.repairs.is_empty());
        add("driftlock_attempts_total", contract, &[("code", attempt.code), ("mended", mended)], 1);
        for kind in attempt.repairs.iter().collect::<BTreeSet<_>>() {
            add("driftlock_repairs_total", contract, &[("kind", kind)], 1);
        }
        count_issues("driftlock_issues_total", contract, &attempt.issues);
        if let Some(tokens) = attempt.tokens {
            for (kind, tokens) in [("input", tokens.input), ("output", tokens.output)] {
                add("driftlock_tokens_total", contract, &[("type", kind), ("retry", flag(index > 0))], tokens);
            }
        }
    }
    let fallbacks = record.attempts.iter().filter_map(|attempt| attempt.fallback.as_ref());
    for (_, provider) in fallbacks.map(|own| (own.fallback, own.provider)).collect::<BTreeSet<_>>() {
        add("driftlock_fallbacks_total", contract, &[("provider", provider)], 1);
    }
    count_tool_calls(&record.tool_calls);
}

pub(super) fn count_tool_calls(calls: &[ToolRecord]) {
    for call in calls {
        let tool = &[("tool", call.name.unwrap_or_default()), ("version", call.version.unwrap_or_default())];
        let labels = [("course", call.course), ("status", call.status), ("denied", flag(call.denied))];
        add("driftlock_tool_calls_total", tool, &labels, 1);
        count_issues("driftlock_tool_issues_total", tool, &call.issues);
    }
}

pub(super) fn count_audit(event: &str, audit: &Audit<'_>) {
    add("driftlock_audit_events_total", &[("tool", audit.tool), ("version", audit.version)], &[("event", event)], 1);
}

pub(super) fn count_correction(contract: &str, version: &str, is_edited: bool) {
    add(
        "driftlock_corrections_total",
        &[("contract", contract), ("version", version)],
        &[("edited", flag(is_edited))],
        1,
    );
}

pub(super) fn count_lost_record() {
    counter!("driftlock_lost_records_total").increment(1);
}

/// Each kind counts once, so that a long list with the same fault in every item is not a hundred faults.
fn count_issues(name: &'static str, subject: &Labels<'_>, issues: &[IssueRecord]) {
    for (path, code) in issues.iter().map(|issue| (&issue.schema_path, issue.code)).collect::<BTreeSet<_>>() {
        add(name, subject, &[("path", path), ("code", code)], 1);
    }
}

fn add(name: &'static str, subject: &Labels<'_>, details: &Labels<'_>, amount: u64) {
    let labels = subject.iter().chain(details).map(|&(key, value)| Label::new(key, value.to_owned()));
    counter!(name, labels.collect::<Vec<_>>()).increment(amount);
}

fn flag(is_so: bool) -> &'static str {
    if is_so { "true" } else { "false" }
}
