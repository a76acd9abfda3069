//! Counters through the `metrics` crate. Each label is a word of ours, of the schema or of the settings.

use std::collections::BTreeSet;

use metrics::{Label, counter};

use super::record::Record;

pub(super) fn count(record: &Record<'_>) {
    let add = |name: &'static str, labels: &[(&'static str, &str)], amount: u64| {
        let contract =
            [("contract", record.contract.unwrap_or_default()), ("version", record.version.unwrap_or_default())];
        let labels = contract.iter().chain(labels).map(|&(key, value)| Label::new(key, value.to_owned()));
        counter!(name, labels.collect::<Vec<_>>()).increment(amount);
    };
    add("driftlock_calls_total", &[("state", record.state), ("retried", flag(record.attempts.len() > 1))], 1);
    for (index, attempt) in record.attempts.iter().enumerate() {
        add("driftlock_attempts_total", &[("code", attempt.code), ("mended", flag(!attempt.repairs.is_empty()))], 1);
        // Each kind counts once an attempt, so that a long list with one fault in every item is not a hundred faults.
        for kind in attempt.repairs.iter().collect::<BTreeSet<_>>() {
            add("driftlock_repairs_total", &[("kind", kind)], 1);
        }
        for (path, code) in attempt.issues.iter().map(|issue| (&issue.schema_path, issue.code)).collect::<BTreeSet<_>>()
        {
            add("driftlock_issues_total", &[("path", path), ("code", code)], 1);
        }
        for (kind, tokens) in
            attempt.tokens.iter().flat_map(|tokens| [("input", tokens.input), ("output", tokens.output)])
        {
            add("driftlock_tokens_total", &[("type", kind), ("retry", flag(index > 0))], tokens);
        }
    }
}

pub(super) fn count_lost_record() {
    counter!("driftlock_lost_records_total").increment(1);
}

fn flag(is_so: bool) -> &'static str {
    if is_so { "true" } else { "false" }
}
