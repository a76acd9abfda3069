//! What a tool is released with besides its arguments: its risk and the contract of its result.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Waivers;
use crate::schema::fingerprint::digest;
use crate::schema::load::{Bump, ContractFolder, Risk, Safeguard, Settings, Version};

/// One release of a tool.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ToolRecord {
    /// It counts on through all the versions of the tool, so the highest is the one in force.
    pub(crate) revision: u32,
    pub(crate) fingerprint: String,
    pub(crate) risk: Risk,
    pub(crate) result: Option<ResultContract>,
    #[serde(default, skip_serializing_if = "Waivers::is_empty")]
    pub(crate) waived: Waivers,
}

impl ToolRecord {
    pub(crate) fn new(revision: u32, terms: &ToolTerms, waived: Waivers) -> Self {
        let ToolTerms { risk, result, .. } = terms.clone();
        let record = Self { revision, fingerprint: String::new(), risk, result, waived };
        Self { fingerprint: record.expected_fingerprint(), ..record }
    }

    pub(super) fn expected_fingerprint(&self) -> String {
        digest(&format!("driftlock tool 1\nrisk {}\nresult {}\n", self.risk.as_str(), title(self.result.as_ref())))
    }

    pub(crate) fn terms(&self, version: Version) -> ToolTerms {
        ToolTerms { version, risk: self.risk, result: self.result.clone() }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ResultContract {
    contract: String,
    version: Version,
}

/// Such as `receipt 1.0.0`, or `text` for a result that has no contract.
fn title(result: Option<&ResultContract>) -> String {
    result.map_or("text".to_owned(), |ResultContract { contract, version }| format!("{contract} {version}"))
}

/// The version of a tool's arguments, with the settings that are released with it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct ToolTerms {
    pub(crate) version: Version,
    risk: Risk,
    result: Option<ResultContract>,
}

/// A setting of a tool that has another value than it had.
pub(crate) struct ToolChange {
    pub(crate) safeguard: Safeguard,
    was: String,
    pub(crate) is: String,
    pub(crate) needs_reason: bool,
}

impl fmt::Display for ToolChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "its `{}` went from `{}` to `{}`", self.safeguard.as_str(), self.was, self.is)
    }
}

impl ToolTerms {
    /// The terms that the settings give the tool `name` once every draft is released.
    pub(crate) fn planned(settings: &Settings, folders: &[ContractFolder], name: &str) -> Option<Self> {
        let own = settings.tools.get(name)?;
        let in_use = |name: &str, pinned: Option<&toml::Spanned<Version>>| {
            let mut versions = folders.iter().find(|folder| folder.name == name)?.versions.keys().copied();
            versions.rfind(|&version| {
                pinned.is_none_or(|pinned| *pinned.get_ref() == version) && !settings.version(name, version).retired
            })
        };
        let result = match own.result.as_ref().map(|result| result.get_ref().clone()) {
            Some(contract) => {
                Some(ResultContract { version: in_use(&contract, own.result_version.as_ref())?, contract })
            }
            None => None,
        };
        Some(Self { version: in_use(name, own.version.as_ref())?, risk: *own.risk.get_ref(), result })
    }

    pub(crate) fn result(&self) -> Option<(&str, Version)> {
        self.result.as_ref().map(|own| (own.contract.as_str(), own.version))
    }

    pub(crate) fn changes_to(&self, new: &Self) -> Vec<ToolChange> {
        let risk = ToolChange {
            safeguard: Safeguard::Risk,
            was: self.risk.as_str().to_owned(),
            is: new.risk.as_str().to_owned(),
            needs_reason: new.risk < self.risk,
        };
        let is_major = |old: Version, new: Version| old < new && old.bump_to(new) == Bump::Major;
        // A later version of the same contract has been held against the earlier one in its own right.
        let succeeds = |was: &ResultContract, is: &ResultContract| {
            was.contract == is.contract
                && was.version <= is.version
                && (!is_major(was.version, is.version) || is_major(self.version, new.version))
        };
        let result = ToolChange {
            safeguard: Safeguard::Result,
            was: title(self.result.as_ref()),
            is: title(new.result.as_ref()),
            needs_reason: (self.result.as_ref())
                .is_some_and(|was| !new.result.as_ref().is_some_and(|is| succeeds(was, is))),
        };
        [risk, result].into_iter().filter(|change| change.was != change.is).collect()
    }
}
