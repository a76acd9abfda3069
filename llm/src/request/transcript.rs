//! A conversation as it is stored, to go on with it in another process.

use std::borrow::Cow;
use std::fmt;

use driftlock::{Contract, Provider};
use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Generation, Request, Turn};
use crate::ToolCall;

const FORMAT: u32 = 1;

/// The conversation of a [`Request`], to store with serde and give to [`with_transcript`](Request::with_transcript).
///
/// It holds all that was said, files and tool results included, so keep it as you keep those. `Debug` shows none of it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transcript {
    #[serde(deserialize_with = "known_format")]
    format: u32,
    #[serde(with = "provider_name")]
    provider: Provider,
    model: Option<String>,
    token_limit: Option<u32>,
    size_limit: Option<usize>,
    #[serde(deserialize_with = "json_text")]
    settings: String,
    prompt: Option<(u32, Cow<'static, str>)>,
    instructions: Option<String>,
    system: Option<String>,
    turns: Vec<Turn>,
    native_to: Option<Named>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Named(#[serde(with = "provider_name")] Provider);

impl Transcript {
    /// The provider that its request was aimed at.
    #[must_use]
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The conversation.
    #[must_use]
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }
}

impl<T: Contract> Request<T> {
    /// What has been said so far, with the prompt's revision, the model, the limits and the settings.
    ///
    /// The export, the tools and any [`member`](Self::member) belong to the program, and are left out.
    #[must_use]
    pub fn transcript(&self) -> Transcript {
        Transcript {
            format: FORMAT,
            provider: self.provider(),
            model: self.model_name().map(str::to_owned),
            token_limit: self.limit(),
            size_limit: self.max_size(),
            settings: self.settings().to_string(),
            prompt: self.prompt.clone(),
            instructions: self.instructions.clone(),
            system: self.system.clone(),
            turns: self.turns.clone(),
            native_to: self.native_to.map(Named),
        }
    }

    /// Replaces the conversation with a stored one, which may have been held with another provider.
    ///
    /// Its system prompt, limits and settings apply where this request sets none. So does its model, if the provider
    /// is the same.
    #[must_use]
    pub fn with_transcript(self, transcript: Transcript) -> Self {
        let Transcript { provider, model, token_limit, size_limit, prompt, instructions, turns, .. } = transcript;
        let model = model.filter(|_| provider == self.provider());
        let mut suggested = Generation { model, token_limit, size_limit, settings: Vec::new() };
        suggested.set_all(provider, &transcript.settings);
        let has_called = turns.iter().any(|turn| matches!(turn, Turn::Tools(turn) if !turn.calls.is_empty()));
        Self {
            suggested,
            prompt,
            instructions,
            system: self.system.or(transcript.system),
            turns,
            native_to: transcript.native_to.map(|named| named.0),
            tool_choice: if has_called { self.tool_choice.after_a_call() } else { self.tool_choice },
            resumed: None,
            has_stray_result: false,
            ..self
        }
    }
}

impl fmt::Debug for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transcript")
            .field("provider", &self.provider)
            .field("turns", &self.turns)
            .finish_non_exhaustive()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ToolCall")]
pub(super) struct StoredCall {
    id: Option<String>,
    name: String,
    arguments: String,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        other => {
            Err(D::Error::custom(format_args!("the transcript has format {other}, and this release reads {FORMAT}")))
        }
    }
}

/// Text that goes into a body as it is, and so has to be one JSON value.
pub(super) fn json_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    checked(String::deserialize(deserializer)?)
}

pub(super) fn json_texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Vec::deserialize(deserializer)?.into_iter().map(checked).collect()
}

fn checked<E: Error>(text: String) -> Result<String, E> {
    let parsed = serde_json::from_str::<IgnoredAny>(&text);
    parsed.map(|_| text).map_err(|_| E::custom("a part of the transcript that should be JSON text is not"))
}

pub(super) mod provider_name {
    use driftlock::Provider;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub(in crate::request) fn serialize<S: Serializer>(provider: &Provider, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(provider.as_str())
    }

    pub(in crate::request) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Provider, D::Error> {
        let name = String::deserialize(deserializer)?;
        let known = Provider::ALL.iter().copied().find(|provider| provider.as_str() == name);
        known.ok_or_else(|| D::Error::custom("the transcript names a provider that this release does not know"))
    }
}
