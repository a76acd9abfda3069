//! `[contracts.<name>.versions."<version>"]`: what the settings say about one version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::providers::ProviderList;
use super::{Formats, Source};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct VersionSettings {
    // These go before the contract's, so that a contract can change them and keep its released versions.
    pub(super) source: Option<Source>,
    pub(super) formats: Option<Formats>,
    pub(super) openapi_nullable: Option<bool>,
    pub(super) open_enums: Option<Vec<Spanned<String>>>,
    pub(super) providers: Option<ProviderList>,

    /// The note that its users see.
    pub(crate) deprecated: Option<Spanned<String>>,
    pub(crate) retired: bool,
    /// Why its number is right, where no proof can tell.
    pub(crate) compatible: Option<Spanned<String>>,
    /// For the path of a number whose bounds, description or unit have changed, why its values still mean the same.
    pub(crate) same_meaning: BTreeMap<Spanned<String>, Spanned<String>>,
    /// Why a safeguard may go: by the path that loses a mark, or by the new value of a tool's setting.
    pub(crate) waived: BTreeMap<Safeguard, BTreeMap<Spanned<String>, Spanned<String>>>,
}

impl VersionSettings {
    /// The texts that are there to be read by people, and so may not be empty.
    pub(super) fn reasons(&self) -> impl Iterator<Item = &Spanned<String>> {
        let waivers = self.waived.values().flat_map(BTreeMap::values);
        self.deprecated.iter().chain(&self.compatible).chain(self.same_meaning.values()).chain(waivers)
    }

    pub(crate) fn waiver(&self, safeguard: Safeguard, subject: &str) -> Option<&str> {
        Some(self.waived.get(&safeguard)?.get(subject)?.get_ref())
    }
}

/// What protects users without changing which documents are valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Safeguard {
    #[serde(rename = "x-sensitive")]
    Sensitive,
    #[serde(rename = "x-quotes")]
    Quotes,
    #[serde(rename = "x-runtime-enum")]
    RuntimeEnum,
    #[serde(rename = "x-null-means")]
    NullMeans,
    #[serde(rename = "risk")]
    Risk,
    #[serde(rename = "result")]
    Result,
}

impl Safeguard {
    /// The safeguards that are annotations of a schema, and not settings of a tool.
    pub(crate) const MARKS: [Self; 4] = [Self::Sensitive, Self::Quotes, Self::RuntimeEnum, Self::NullMeans];
    /// The marks that hold a string against something which the program gives by name.
    pub(crate) const STRING_MARKS: [Self; 2] = [Self::Quotes, Self::RuntimeEnum];

    /// The name of its annotation or setting.
    pub(crate) const fn as_str(self) -> &'static str {
        match self {
            Self::Sensitive => "x-sensitive",
            Self::Quotes => "x-quotes",
            Self::RuntimeEnum => driftlock_core::provider::RUNTIME_ENUM,
            Self::NullMeans => "x-null-means",
            Self::Risk => "risk",
            Self::Result => "result",
        }
    }

    /// The setting that takes the reason, such as `waived.x-sensitive."/iban"`.
    pub(crate) fn waiver_key(self, subject: &str) -> String {
        format!("waived.{}.{}", self.as_str(), serde_json::Value::from(subject))
    }
}
