//! Which model writes the reply, and how.

use driftlock::Provider;

use super::Request;
use crate::api::Api;
use crate::object::Object;

/// The names that providers have for the limit on output tokens.
pub(super) const TOKEN_LIMITS: [&str; 6] =
    ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict", "n_predict"];

const STOP: &[&str] = &["stop", "stop_sequences", "stopSequences"];

/// The settings that mean the same to every provider that has them, each under all its names.
const SHARED_SETTINGS: [&[&str]; 7] = [
    &["temperature"],
    &["top_p", "topP"],
    &["top_k", "topK"],
    &["frequency_penalty", "frequencyPenalty"],
    &["presence_penalty", "presencePenalty"],
    &["seed"],
    STOP,
];

#[derive(Clone, Default)]
pub(super) struct Generation {
    pub(super) model: Option<String>,
    pub(super) token_limit: Option<u32>,
    pub(super) size_limit: Option<usize>,
    /// In the order in which they were set.
    pub(super) settings: Vec<Setting>,
}

#[derive(Clone)]
pub(super) struct Setting {
    pub(super) key: String,
    json: String,
    /// The one that the request was aimed at when this was set.
    pub(super) provider: Provider,
}

impl Generation {
    pub(super) fn set(&mut self, provider: Provider, key: &str, json: String) {
        match json.parse() {
            Ok(tokens) if TOKEN_LIMITS.contains(&key) => self.token_limit = Some(tokens),
            _ => self.settings.push(Setting { key: key.to_owned(), json, provider }),
        }
    }

    /// Sets each member of a JSON object.
    pub(super) fn set_all(&mut self, provider: Provider, object: &str) {
        for (key, json) in Object::parse(object).unwrap_or_default().into_members() {
            self.set(provider, &key, json);
        }
    }
}

impl Setting {
    /// Its name for a provider, if that is sent it. One that it was not meant for would refuse or ignore it.
    fn key_for(&self, provider: Provider) -> Option<&str> {
        let names = SHARED_SETTINGS.into_iter().find(|names| names.contains(&&*self.key)).unwrap_or_default();
        let shared = names.iter().copied().find(|name| Api::of(provider).forms.shared_settings.contains(name));
        shared.or((self.provider == provider).then_some(&self.key))
    }
}

impl<T> Request<T> {
    /// The model that it asks, which Gemini needs in the URL.
    #[must_use]
    pub fn model_name(&self) -> Option<&str> {
        self.chosen.model.as_deref().or(self.suggested.model.as_deref())
    }

    pub(crate) fn limit(&self) -> Option<u32> {
        // Such as `num_predict: -1`, which asks for no limit.
        let mut keys = self.chosen.settings.iter().filter_map(|setting| setting.key_for(self.export.provider()));
        let is_lifted = keys.any(|key| TOKEN_LIMITS.contains(&key));
        self.chosen.token_limit.or(self.suggested.token_limit.filter(|_| !is_lifted))
    }

    pub(super) fn max_size(&self) -> Option<usize> {
        self.chosen.size_limit.or(self.suggested.size_limit)
    }

    /// The settings as the provider is sent them.
    pub(crate) fn settings(&self) -> Object {
        let mut settings = Object::default();
        for setting @ Setting { json, .. } in self.suggested.settings.iter().chain(&self.chosen.settings) {
            match setting.key_for(self.export.provider()) {
                Some(key) if json == "null" => drop(settings.take(key)),
                // Only some providers take one string in place of a list.
                Some(key) if STOP.contains(&key) && json.starts_with('"') => settings.set(key, format!("[{json}]")),
                Some(key) => settings.set(key, json.clone()),
                None => {}
            }
        }
        settings
    }
}
