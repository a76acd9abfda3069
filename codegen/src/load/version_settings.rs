//! `[contracts.<name>.versions."<version>"]`: what the settings say about one version.

use std::collections::BTreeMap;

use serde::Deserialize;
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
    pub(super) providers: Option<ProviderList>,

    /// The note that its users see.
    pub(crate) deprecated: Option<Spanned<String>>,
    pub(crate) retired: bool,
    /// Why its number is right, where no proof can tell.
    pub(crate) compatible: Option<Spanned<String>>,
    /// For the path of a number whose bounds have moved, why its values still mean the same.
    pub(crate) same_meaning: BTreeMap<Spanned<String>, Spanned<String>>,
}

impl VersionSettings {
    /// The texts that are there to be read by people, and so may not be empty.
    pub(super) fn reasons(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.deprecated.iter().chain(&self.compatible).chain(self.same_meaning.values())
    }
}
