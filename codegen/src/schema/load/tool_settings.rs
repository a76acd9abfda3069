//! `[tools.<name>]` and `[tool_sets.<name>]`.

use std::num::NonZeroU32;

use driftlock_core::Provider;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Version;
use super::providers::ProviderList;

/// What makes the contract of the same name a tool.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ToolSettings {
    pub(crate) risk: Spanned<Risk>,
    pub(crate) version: Option<Spanned<Version>>,
    /// The name of the result's contract.
    pub(crate) result: Option<Spanned<String>>,
    pub(crate) result_version: Option<Spanned<Version>>,
    pub(crate) confirm_within_minutes: Option<Spanned<NonZeroU32>>,
    pub(crate) strict: Option<bool>,
}

/// From the fewest gates to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Risk {
    Read,
    Write,
    Irreversible,
}

impl Risk {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Irreversible => "irreversible",
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ToolSetSettings {
    pub(crate) tools: Vec<Spanned<String>>,
    providers: Option<ProviderList>,
}

impl ToolSetSettings {
    /// Its own providers, if it names any in place of the folder's.
    pub(crate) fn providers(&self) -> Option<Vec<Provider>> {
        self.providers.as_ref().map(ProviderList::in_order)
    }
}
