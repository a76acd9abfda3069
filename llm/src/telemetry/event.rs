//! A record as one `tracing` event.

use serde::Serialize;

use super::record::Record;

pub(super) fn emit(record: &Record<'_>) {
    let tokens = || record.attempts.iter().filter_map(|attempt| attempt.tokens);
    tracing::info!(
        target: "driftlock::call",
        contract = record.contract,
        version = record.version,
        fingerprint = record.fingerprint,
        prompt.revision = record.prompt.as_ref().map(|prompt| prompt.revision),
        gen_ai.provider.name = record.provider,
        gen_ai.request.model = record.model,
        gen_ai.request.max_tokens = record.max_tokens,
        gen_ai.usage.input_tokens = tokens().map(|tokens| tokens.input).reduce(u64::saturating_add),
        gen_ai.usage.output_tokens = tokens().map(|tokens| tokens.output).reduce(u64::saturating_add),
        settings = %json(&record.settings),
        rules = %json(&record.rules),
        rules.revision = record.rules_revision,
        attempts = %json(&record.attempts),
        tool_calls = %json(&record.tool_calls),
        origins = %json(&record.origins),
        state = record.state,
        latency_ms = record.latency_ms,
        "a call to a model ended"
    );
}

/// `tracing` has no nested fields.
fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
