//! The stored form of a trace. `docs/stored-formats.md` describes it.

use std::collections::BTreeSet;

use driftlock::{Issue, Provider, Rejection};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::{Failure, ProviderError, Response, tools};

/// The version of the format.
pub(crate) const FORMAT: u64 = 1;

#[derive(Default, Serialize)]
pub(super) struct Record<'a> {
    pub(super) driftlock_trace: u64,
    pub(super) time: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) contract: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) version: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fingerprint: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) wrapped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prompt: Option<Prompt>,
    #[serde(rename = "gen_ai.provider.name")]
    pub(super) provider: &'static str,
    #[serde(rename = "gen_ai.request.model", skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<&'a str>,
    #[serde(rename = "gen_ai.request.max_tokens", skip_serializing_if = "Option::is_none")]
    pub(super) max_tokens: Option<u32>,
    pub(super) settings: serde_json::Map<String, serde_json::Value>,
    pub(super) rules: &'a [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules_revision: Option<u32>,
    pub(super) attempts: Vec<AttemptRecord<'a>>,
    pub(super) tool_calls: Vec<ToolRecord>,
    pub(super) origins: BTreeSet<Filled>,
    pub(super) state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) latency_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) value: Option<Box<RawValue>>,
}

#[derive(Serialize)]
pub(super) struct Prompt {
    pub(super) revision: u32,
    pub(super) fingerprint: &'static str,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Filled {
    pub(super) path: String,
    pub(super) origin: &'static str,
}

#[derive(Serialize)]
pub(super) struct AttemptRecord<'a> {
    pub(super) code: &'static str,
    #[serde(rename = "error.type", skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<&'static str>,
    #[serde(rename = "http.response.status_code", skip_serializing_if = "Option::is_none")]
    pub(super) status: Option<u16>,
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
    #[serde(skip_serializing_if = "Text::is_withheld")]
    pub(super) reply: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Text::is_withheld")]
    pub(super) reask: Option<Text<'a>>,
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
    pub(super) course: &'static str,
    pub(super) status: &'static str,
    pub(super) denied: bool,
    pub(super) issues: Vec<IssueRecord>,
}

/// Text that may hold anything, and is written only once it has been [disclosed](Record::disclose).
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub(super) enum Text<'a> {
    #[serde(skip)]
    Withheld(&'a str),
    Disclosed(&'a str),
}

impl Text<'_> {
    #[expect(clippy::ref_option, reason = "serde passes a reference")]
    fn is_withheld(text: &Option<Self>) -> bool {
        !matches!(text, Some(Self::Disclosed(_)))
    }
}

impl Record<'_> {
    /// Adds the raw replies, the re-asks and the value.
    pub(super) fn disclose(&mut self, value: Option<String>) {
        self.value = value.and_then(|json| RawValue::from_string(json).ok());
        for text in self.attempts.iter_mut().flat_map(|attempt| [&mut attempt.reply, &mut attempt.reask]) {
            if let Some(Text::Withheld(raw)) = *text {
                *text = Some(Text::Disclosed(raw));
            }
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
            reply: Some(Text::Withheld(response.raw_text())),
            reask: None,
        }
    }
}

impl ToolRecord {
    pub(super) fn of(outcome: &tools::Outcome) -> Self {
        let tools::Report { tool, course, status, .. } = outcome.report();
        Self {
            name: tool.map(|tool| tool.name),
            version: tool.map(|tool| tool.version),
            risk: tool.map(|tool| tool.risk.as_str()),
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
        Self {
            path: issue.masked_path().to_owned(),
            code: issue.code().as_str(),
            rule: issue.rule(),
            schema_path: issue.schema_path(),
        }
    }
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
