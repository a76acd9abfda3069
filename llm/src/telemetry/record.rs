//! The stored form of a trace. `docs/stored-formats.md` describes it.

use std::collections::BTreeSet;
use std::time::SystemTime;

use driftlock::{Code, Issue, Origins, Provider, Rejection};
use driftlock_core::table::Node;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::Ids;
use crate::{Failure, ProviderError, Response, tools};

/// The version of the format.
pub(crate) const FORMAT: u64 = 2;

#[derive(Default, Serialize)]
pub(super) struct Record<'a> {
    pub(super) driftlock_trace: u64,
    pub(super) time: String,
    #[serde(skip_serializing_if = "Ids::is_empty")]
    pub(super) ids: Ids,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) contract: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fingerprint: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) wrapped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prompt: Option<PromptRecord>,
    #[serde(rename = "gen_ai.operation.name")]
    pub(super) operation: &'static str,
    #[serde(rename = "gen_ai.provider.name")]
    pub(super) provider: &'static str,
    #[serde(rename = "gen_ai.request.model", skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<&'a str>,
    #[serde(rename = "gen_ai.request.max_tokens", skip_serializing_if = "Option::is_none")]
    pub(super) max_tokens: Option<u32>,
    #[serde(flatten)]
    pub(super) settings: Settings,
    pub(super) rules: &'a [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules_revision: Option<u32>,
    pub(super) attempts: Vec<AttemptRecord<'a>>,
    pub(super) tool_calls: Vec<ToolRecord>,
    pub(super) origins: BTreeSet<OriginRecord>,
    pub(super) state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) latency_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) value: Option<Box<RawValue>>,
}

#[derive(Serialize)]
pub(super) struct PromptRecord {
    pub(super) revision: u32,
    pub(super) fingerprint: std::borrow::Cow<'static, str>,
}

/// All settings as they were sent, and beside them those that OpenTelemetry has a name for.
#[derive(Default, Serialize)]
pub(super) struct Settings {
    #[serde(rename = "gen_ai.request.temperature", skip_serializing_if = "Option::is_none")]
    pub(super) temperature: Option<f64>,
    #[serde(rename = "gen_ai.request.top_p", skip_serializing_if = "Option::is_none")]
    pub(super) top_p: Option<f64>,
    #[serde(rename = "gen_ai.request.top_k", skip_serializing_if = "Option::is_none")]
    pub(super) top_k: Option<f64>,
    #[serde(rename = "gen_ai.request.frequency_penalty", skip_serializing_if = "Option::is_none")]
    pub(super) frequency_penalty: Option<f64>,
    #[serde(rename = "gen_ai.request.presence_penalty", skip_serializing_if = "Option::is_none")]
    pub(super) presence_penalty: Option<f64>,
    #[serde(rename = "gen_ai.request.seed", skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<i64>,
    #[serde(rename = "settings")]
    pub(super) all: Map<String, Value>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct OriginRecord {
    pub(super) path: String,
    pub(super) origin: &'static str,
}

#[derive(Serialize)]
pub(super) struct AttemptRecord<'a> {
    pub(super) code: &'static str,
    #[serde(flatten)]
    pub(super) fallback: Option<FallbackRecord<'a>>,
    #[serde(rename = "error.type", skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<&'static str>,
    #[serde(rename = "http.response.status_code", skip_serializing_if = "Option::is_none")]
    pub(super) status: Option<u16>,
    #[serde(rename = "gen_ai.response.id", skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<&'a str>,
    #[serde(rename = "gen_ai.response.model", skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<&'a str>,
    #[serde(rename = "gen_ai.response.finish_reasons")]
    pub(super) finish_reasons: Vec<&'a str>,
    #[serde(flatten)]
    pub(super) tokens: Option<Tokens>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) latency_ms: Option<f64>,
    pub(super) repairs: Vec<&'static str>,
    pub(super) issues: Vec<IssueRecord>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parts: Vec<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) changed: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) merged: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reply: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reask: Option<&'a str>,
}

/// Where an attempt went, if not where the first one did.
#[derive(Serialize)]
pub(super) struct FallbackRecord<'a> {
    pub(super) fallback: usize,
    #[serde(rename = "gen_ai.provider.name")]
    pub(super) provider: &'static str,
    #[serde(rename = "gen_ai.request.model", skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<&'a str>,
    pub(super) wrapped: bool,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Tokens {
    #[serde(rename = "gen_ai.usage.input_tokens")]
    pub(super) input: u64,
    #[serde(rename = "gen_ai.usage.output_tokens")]
    pub(super) output: u64,
    #[serde(rename = "gen_ai.usage.cache_read.input_tokens")]
    cached: u64,
    #[serde(rename = "gen_ai.usage.reasoning.output_tokens")]
    reasoning: u64,
}

#[derive(Serialize)]
pub(super) struct IssueRecord {
    path: String,
    pub(super) code: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    /// The declared key that an unknown one is a typo of.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
    #[serde(skip)]
    pub(super) schema_path: String,
}

#[derive(Serialize)]
pub(super) struct ToolRecord {
    /// A name that the model made up is left out.
    #[serde(rename = "gen_ai.tool.name", skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    risk: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    effect_id: Option<String>,
    pub(super) course: &'static str,
    pub(super) status: &'static str,
    pub(super) denied: bool,
    pub(super) issues: Vec<IssueRecord>,
}

impl Settings {
    pub(super) fn of(all: Map<String, Value>) -> Self {
        // Gemini spells them in camel case.
        let named = |names: &[&str]| names.iter().find_map(|&name| all.get(name));
        let number = |names| named(names).and_then(Value::as_f64);
        Self {
            temperature: number(&["temperature"]),
            top_p: number(&["top_p", "topP"]),
            top_k: number(&["top_k", "topK"]),
            frequency_penalty: number(&["frequency_penalty", "frequencyPenalty"]),
            presence_penalty: number(&["presence_penalty", "presencePenalty"]),
            seed: named(&["seed"]).and_then(Value::as_i64),
            all,
        }
    }
}

impl<'a> AttemptRecord<'a> {
    pub(super) fn of(response: &'a Response, code: &'static str, failure: Option<&Failure>) -> Self {
        let error = if let Some(Failure::Provider(error)) = failure { Some(error) } else { None };
        Self {
            code,
            error: error.map(|error| error.kind().as_str()),
            status: error.and_then(ProviderError::status),
            id: response.id(),
            model: response.model(),
            finish_reasons: response.stop_reason().into_iter().collect(),
            tokens: response.usage().map(|usage| Tokens {
                input: usage.input,
                output: usage.output,
                cached: usage.cached,
                reasoning: usage.reasoning,
            }),
            latency_ms: None,
            repairs: Vec::new(),
            issues: IssueRecord::all(failure.and_then(Failure::rejection)),
            fallback: None,
            parts: Vec::new(),
            changed: BTreeSet::new(),
            merged: None,
            reply: None,
            reask: None,
        }
    }
}

impl OriginRecord {
    pub(super) fn all(origins: &Origins, schema: Node<'_>) -> BTreeSet<Self> {
        origins.iter().map(|(path, origin)| Self { path: schema.mask_path(path), origin: origin.as_str() }).collect()
    }
}

impl ToolRecord {
    pub(super) fn of(outcome: &tools::ToolOutcome) -> Self {
        let (tool, course, status) = (outcome.tool(), outcome.course(), outcome.status());
        Self {
            name: tool.map(|tool| tool.name),
            version: tool.map(|tool| tool.version),
            risk: tool.map(|tool| tool.risk.as_str()),
            effect_id: outcome.effect_id().map(str::to_owned),
            course: course.as_str(),
            status: status.as_str(),
            denied: status.is_denial(),
            issues: IssueRecord::all(outcome.rejection()),
        }
    }
}

impl IssueRecord {
    fn all(rejection: Option<&Rejection>) -> Vec<Self> {
        rejection.into_iter().flat_map(Rejection::issues).map(Self::of).collect()
    }

    fn of(issue: &Issue) -> Self {
        // A message shows a key that is nearly a declared one, but that is still the model's own text.
        let holder = issue.masked_path().rsplit_once('/').filter(|_| issue.code() == Code::UnknownKey);
        Self {
            path: holder.map_or_else(|| issue.masked_path().to_owned(), |(holder, _)| format!("{holder}/*")),
            suggestion: holder.and(issue.suggestion()).map(str::to_owned),
            code: issue.code().as_str(),
            rule: issue.rule(),
            schema_path: issue.schema_path(),
        }
    }
}

/// The `time` of a record that is made now.
pub(super) fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now().max(SystemTime::UNIX_EPOCH)).to_string()
}

/// OpenTelemetry's name for a provider, where it has one.
pub(super) fn provider_name(provider: Provider) -> &'static str {
    match provider {
        Provider::OpenAiResponses => "openai",
        Provider::Gemini => "gcp.gemini",
        Provider::OllamaNative => "ollama",
        other => other.as_str(),
    }
}
