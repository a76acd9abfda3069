//! The versions of each contract through time: which are released, and whether their numbers tell the truth.

mod meaning;
mod mentions;
mod numbers;
mod patches;
mod release;
mod renames;
mod tools;
mod verify;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

pub use release::Release;

use crate::checks::prompt::{Prompt, check_examples};
use crate::checks::samples::check_samples;
use crate::diagnostic::has_errors;
use crate::schema::fingerprint::{Inventory, InventoryBuilder};
use crate::schema::graph::Graph;
use crate::schema::load::{Companions, ContractFolder, Numbering, Settings, Version, VersionSettings, find_companions};
use crate::schema::search::Effort;
use crate::types::model::{ContractVersion, Pins};
use crate::versions::lock::{Lock, ToolTerms};
use crate::{Diagnostic, Severity};

/// Every version in a schemas folder, the retired ones too, and the lock.
pub(crate) struct History {
    lock: Lock,
    /// By contract and number.
    pub(crate) entries: Vec<HistoryEntry>,
    /// By name. A tool whose settings name no version in use is left out.
    pub(crate) tools: BTreeMap<String, ToolTerms>,
}

/// One version of a contract, with all that belongs to it.
pub(crate) struct HistoryEntry {
    pub(crate) contract: ContractVersion,
    inventory: Inventory,
    /// A digest of what it uses of each of its other files.
    reached_parts: BTreeMap<String, String>,
    pub(crate) fingerprint: String,
    pub(crate) is_locked: bool,
    pub(crate) settings: VersionSettings,
    pub(crate) prompts: Vec<Prompt>,
}

impl History {
    /// Reads the lock, the prompts and the samples, and reports what is released but gone.
    pub(crate) fn read(
        folder: &Path,
        folders: &[ContractFolder],
        graph: &Graph<'_>,
        contracts: &[ContractVersion],
        settings: &Settings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let lock = Lock::load(folder).map_err(|error| diagnostics.push(*error)).unwrap_or_default();
        let mut inventories = InventoryBuilder::new(folder);
        let mut entries = Vec::new();
        let mut contracts = contracts.iter().peekable();
        let mut present = HashSet::new();
        for contract_folder in folders {
            let name = contract_folder.name.as_str();
            settings.check_versions(contract_folder, diagnostics);
            let mut companions = find_companions(contract_folder, diagnostics);
            present.extend(verify::subjects(contract_folder, &companions));
            while let Some(contract) = contracts.next_if(|contract| contract.name == name) {
                let nodes = [&[contract.node], &*contract.unused].concat();
                let mut inventory = inventories.inventory(graph, &nodes, &contract.rules);
                let reached_parts = inventories.reached_parts(graph, &nodes);
                inventory.files.extend(lock.files_as_released(name, contract.version, &reached_parts));
                let companions = companions.remove(&contract.version).unwrap_or_default();
                entries.push(HistoryEntry {
                    contract: contract.clone(),
                    fingerprint: inventory.fingerprint(),
                    inventory,
                    reached_parts,
                    is_locked: lock.schema(name, contract.version).is_some(),
                    settings: settings.version(name, contract.version),
                    prompts: read_companions(graph, contract, &companions, diagnostics),
                });
            }
        }
        let names = settings.tools.keys().map(toml::Spanned::get_ref);
        let tools = names.filter_map(|name| Some((name.clone(), ToolTerms::planned(settings, folders, name)?)));
        let history = Self { lock, entries, tools: tools.collect() };
        diagnostics.extend(history.unknown_in_prompts(graph, settings));
        diagnostics.extend(history.deletions(folder, settings, &present));
        history
    }

    /// Reports edits to what is released, and numbers that do not tell the truth.
    pub(crate) fn verify(
        &self,
        folder: &Path,
        graph: &Graph<'_>,
        settings: &Settings,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        diagnostics.extend(self.edits(folder, graph));
        // A schema with an error has lost keywords on the way, so it would differ from any other.
        if !has_errors(diagnostics) {
            diagnostics.extend(self.judge_numbers(graph, settings, Effort::Quick, &|_| true).diagnostics);
        }
        diagnostics.extend(self.weakened_tools(settings));
        diagnostics.extend(self.lost_prompts(graph));
    }

    /// The versions of a contract in order, the retired ones included.
    pub(crate) fn versions_of(&self, name: &str) -> &[HistoryEntry] {
        let later = &self.entries[self.entries.partition_point(|entry| entry.contract.name.as_str() < name)..];
        &later[..later.partition_point(|entry| entry.contract.name == name)]
    }

    /// What the lock says about the names of a version.
    pub(crate) fn pins(&self, contract: &ContractVersion) -> Pins {
        self.lock.pins(&contract.name, contract.version)
    }

    pub(crate) fn entry(&self, name: &str, version: Version) -> Option<&HistoryEntry> {
        let by_key =
            |entry: &HistoryEntry| (entry.contract.name.as_str(), entry.contract.version).cmp(&(name, version));
        self.entries.get(self.entries.binary_search_by(by_key).ok()?)
    }
}

impl HistoryEntry {
    /// Such as `triage 2.0.0`.
    pub(crate) fn title(&self) -> String {
        title(&self.contract)
    }

    pub(crate) fn is_upstream(&self) -> bool {
        self.contract.rules.numbering == Numbering::Upstream
    }

    /// Whether one module, such as `triage::v2`, stands for both in turn.
    fn shares_series(&self, other: &Self) -> bool {
        self.contract.name == other.contract.name && self.contract.version.shares_series(other.contract.version)
    }

    /// An error that only the version's author can mend, with the way to. Where that is someone else, it is a warning.
    fn objection(&self, error: Diagnostic, remedy: impl Into<String>) -> Diagnostic {
        if self.is_upstream() {
            let help = "the numbering is upstream's, so `cargo driftlock lock` accepts this, and ends this warning";
            Diagnostic { severity: Severity::Warning, ..error }.help(help)
        } else {
            error.help(remedy)
        }
    }
}

/// For each major number or date, the newest released version, or the newest draft while none is released.
pub(crate) fn current_versions<'e>(entries: impl Iterator<Item = &'e HistoryEntry>) -> Vec<Version> {
    let entries: Vec<_> = entries.collect();
    let current = |series: &[&HistoryEntry]| series.iter().map(|own| (own.is_locked, own.contract.version)).max();
    entries.chunk_by(|left, right| left.shares_series(right)).filter_map(current).map(|(_, version)| version).collect()
}

fn title(contract: &ContractVersion) -> String {
    format!("{} {}", contract.name, contract.version)
}

/// Loads a version's prompts, and checks their examples and its samples against its schema.
fn read_companions(
    graph: &Graph<'_>,
    contract: &ContractVersion,
    companions: &Companions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Prompt> {
    let title = title(contract);
    let Some(root) = contract.document() else {
        let error = |path| {
            Diagnostic::error(
                "misnamed_file",
                path,
                format!("{title} has only definitions, so this is about none of them"),
            )
            .help("put it beside a contract whose file is a `$ref` to the definition")
        };
        diagnostics.extend(companions.samples.iter().chain(companions.prompts.values()).map(error));
        return Vec::new();
    };
    let table = graph.table(&title, contract.rules.limits);
    let validate = |text: &str| table.node(root).validate(text);
    diagnostics.extend(companions.samples.iter().flat_map(|path| check_samples(path, validate)));

    let mut prompts = Vec::new();
    for (&revision, path) in &companions.prompts {
        match Prompt::load(path, revision) {
            Ok(prompt) => {
                let keys = graph.properties(&graph.conjunction(&[root])).map(|(key, _)| key).collect();
                diagnostics.extend(check_examples(&prompt, &keys, validate));
                prompts.push(prompt);
            }
            Err(error) => diagnostics.push(*error),
        }
    }
    prompts
}
