//! A record as one `tracing` event.

use serde::Serialize;

use super::record::Record;

pub(super) fn emit(record: &Record<'_>) {
    let tokens = || record.attempts.iter().filter_map(|attempt| attempt.tokens);
    tracing::info!(
        target: "driftlock::call",
        ids = %json(&record.ids),
        contract = record.contract,
        version = record.version,
        fingerprint = record.fingerprint,
        prompt.revision = record.prompt.as_ref().map(|prompt| prompt.revision),
        prompt.fingerprint = record.prompt.as_ref().map(|prompt| &*prompt.fingerprint),
        gen_ai.operation.name = record.operation,
        gen_ai.provider.name = record.provider,
        gen_ai.request.model = record.model,
        gen_ai.request.max_tokens = record.max_tokens,
        gen_ai.request.temperature = record.settings.temperature,
        gen_ai.request.top_p = record.settings.top_p,
        gen_ai.request.top_k = record.settings.top_k,
        gen_ai.request.frequency_penalty = record.settings.frequency_penalty,
        gen_ai.request.presence_penalty = record.settings.presence_penalty,
        gen_ai.request.seed = record.settings.seed,
        gen_ai.response.id = record.attempts.last().and_then(|attempt| attempt.id),
        gen_ai.response.model = record.attempts.iter().rev().find_map(|attempt| attempt.model),
        gen_ai.usage.input_tokens = tokens().map(|tokens| tokens.input).reduce(u64::saturating_add),
        gen_ai.usage.output_tokens = tokens().map(|tokens| tokens.output).reduce(u64::saturating_add),
        settings = %json(&record.settings.all),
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
pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
