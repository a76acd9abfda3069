//! The lines of the lock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ToolRecord;
use crate::checks::prompt::Prompt;
use crate::schema::fingerprint::{Inventory, digest};
use crate::schema::load::{Bump, Numbering, Safeguard, Version};
use crate::types::model::NamesRecord;

/// The reasons for which safeguards were given up, as the settings had them.
pub(crate) type Waivers = BTreeMap<Safeguard, BTreeMap<String, String>>;

/// One line. It stands alone, so that lines can be merged in any order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) contract: String,
    pub(crate) version: Version,
    #[serde(flatten)]
    pub(crate) record: Record,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Record {
    Schema(SchemaRecord),
    Proof(ProofRecord),
    Prompt(PromptRecord),
    Tool(ToolRecord),
    Names(NamesRecord),
    /// For each other file of a version, a digest of the parts that it reaches. The rest of such a file may change.
    Reach {
        files: BTreeMap<String, String>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SchemaRecord {
    pub(crate) fingerprint: String,
    #[serde(flatten)]
    pub(crate) inventory: Inventory,
    /// False if it was released by a driftlock that took the format `int32` for an annotation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) knows_int32: bool,
    /// A short digest of each part of the schema, in the file's order. It only serves to name an edit.
    pub(crate) outline: Vec<(String, String)>,
}

/// How a version compared with the one before it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ProofRecord {
    pub(crate) after: Version,
    /// An upstream number was locked whatever the comparison found, so it is not proved.
    #[serde(default, skip_serializing_if = "Numbering::is_own")]
    pub(crate) numbering: Numbering,
    /// The `roots` that were compared, if it was not the files' own schemas. An empty list stands for all definitions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) roots: Option<Vec<String>>,
    pub(crate) backward: Option<bool>,
    pub(crate) forward: Option<bool>,
    pub(crate) bump: Option<Bump>,
    /// JSON text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) backward_witness: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) forward_witness: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) assumptions: Vec<String>,
    /// The reason that the settings gave, where no proof could be had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) decision: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) same_meaning: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) waived: Waivers,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PromptRecord {
    pub(crate) revision: u32,
    pub(crate) fingerprint: String,
    /// The fingerprint of the version that it is for.
    pub(crate) bound_to: String,
    pub(crate) model: Option<String>,
    /// JSON text.
    pub(crate) settings: String,
    /// The digest of the template.
    pub(crate) text: String,
}

impl ProofRecord {
    /// Whether it speaks of all these roots.
    pub(crate) fn covers(&self, roots: Option<&[String]>) -> bool {
        match (self.roots.as_deref(), roots) {
            (None, None) | (Some([]), Some(_)) => true,
            (Some(own), Some(roots @ [_, ..])) => roots.iter().all(|root| own.contains(root)),
            _ => false,
        }
    }
}

impl PromptRecord {
    pub(crate) fn of(prompt: &Prompt, bound_to: &str) -> Self {
        let record = Self {
            revision: prompt.revision,
            fingerprint: String::new(),
            bound_to: bound_to.to_owned(),
            model: prompt.model.clone(),
            settings: prompt.settings.clone(),
            text: prompt.text_digest(),
        };
        Self { fingerprint: record.expected_fingerprint(), ..record }
    }

    fn expected_fingerprint(&self) -> String {
        let Self { bound_to, settings, text, .. } = self;
        let model = serde_json::Value::from(self.model.as_deref());
        digest(&format!("driftlock prompt 1\nversion {bound_to}\nmodel {model}\nsettings {settings}\ntext {text}\n"))
    }
}

/// What a line is about, among those of its version.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Schema,
    Names,
    Reach,
    ProofAfter(Version),
    Prompt(u32),
    Tool(u32),
}

impl Record {
    pub(crate) fn subject(&self) -> Subject {
        match self {
            Self::Schema(_) => Subject::Schema,
            Self::Names(_) => Subject::Names,
            Self::Reach { .. } => Subject::Reach,
            Self::Proof(proof) => Subject::ProofAfter(proof.after),
            Self::Prompt(prompt) => Subject::Prompt(prompt.revision),
            Self::Tool(tool) => Subject::Tool(tool.revision),
        }
    }

    pub(crate) fn fingerprint(&self) -> Option<&str> {
        match self {
            Self::Schema(SchemaRecord { fingerprint, .. })
            | Self::Prompt(PromptRecord { fingerprint, .. })
            | Self::Tool(ToolRecord { fingerprint, .. }) => Some(fingerprint),
            Self::Proof(_) | Self::Names(_) | Self::Reach { .. } => None,
        }
    }

    /// Whether the fingerprint is that of the rest of the line.
    pub(super) fn is_intact(&self) -> bool {
        match self {
            Self::Schema(schema) => schema.fingerprint == schema.inventory.fingerprint(),
            Self::Prompt(prompt) => prompt.fingerprint == prompt.expected_fingerprint(),
            Self::Tool(tool) => tool.fingerprint == tool.expected_fingerprint(),
            Self::Names(names) => names.is_intact(),
            Self::Proof(_) | Self::Reach { .. } => true,
        }
    }
}
