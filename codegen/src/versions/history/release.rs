//! Adds the drafts to the lock.

use std::path::Path;

use super::History;
use super::tools::tool_title;
use crate::Diagnostic;
use crate::types::model::Model;
use crate::versions::lock::{Line, PromptRecord, Record, SchemaRecord, outline};

/// A lock with every draft released.
#[non_exhaustive]
pub struct Release {
    /// The new content of [`LOCK_FILE`](crate::LOCK_FILE).
    pub text: String,
    /// What is new in it, such as `triage 2.0.0` or `prompt 1 of triage 2.0.0`.
    pub released: Vec<String>,
}

impl History {
    /// Why these contracts cannot be released without the others.
    pub(crate) fn check_selection(&self, names: &[String], folder: &Path) -> Vec<Diagnostic> {
        let mut known: Vec<_> = self.entries.iter().map(|entry| entry.contract.name.as_str()).collect();
        known.dedup();
        let error = |name: &String| {
            if !known.contains(&name.as_str()) {
                let error = Diagnostic::error("unknown_contract", folder, format!("there is no contract `{name}`"));
                return Some(error.suggest(name, known.iter().copied(), format!("there are: {}", known.join(", "))));
            }
            let (result, version) = self.tools.get(name)?.result()?;
            let message = format!("the tool `{name}` returns {result} {version}, which would stay a draft");
            (self.lock.schema(result, version).is_none() && !names.iter().any(|name| name == result))
                .then(|| Diagnostic::error("draft", folder, message).help(format!("add `--only {result}`")))
        };
        names.iter().filter_map(error).collect()
    }

    /// Releases the drafts of each contract that `is_chosen`.
    pub(crate) fn release(&self, model: &Model<'_>, proofs: Vec<Line>, is_chosen: &dyn Fn(&str) -> bool) -> Release {
        let mut lock = self.lock.clone();
        let mut released = Vec::new();
        for entry in self.entries.iter().filter(|entry| is_chosen(&entry.contract.name)) {
            let contract = &entry.contract;
            let mut add = |record, what| {
                if lock.insert(Line { contract: contract.name.clone(), version: contract.version, record }) {
                    released.push(what);
                }
            };
            let schema = SchemaRecord {
                fingerprint: entry.fingerprint.clone(),
                inventory: entry.inventory.clone(),
                knows_int32: true,
                outline: outline(model.graph.schema(contract.node)),
            };
            add(Record::Schema(schema), entry.title());
            for prompt in &entry.prompts {
                let what = format!("prompt {} of {}", prompt.revision, entry.title());
                add(Record::Prompt(PromptRecord::of(prompt, &entry.fingerprint)), what);
            }
        }
        // The lock is written in the newest format, in which a released tool without a line would be a draft.
        let is_due = |line: &Line| {
            is_chosen(&line.contract) || self.predates_its_line(&line.contract, &self.tools[&line.contract])
        };
        for line in self.tool_drafts().filter(is_due) {
            released.push(tool_title(&line));
            lock.insert(line);
        }
        let names = model.modules.iter().filter_map(|module| {
            let contract = module.contract.as_ref()?;
            Some(Line {
                contract: contract.name.clone(),
                version: contract.version,
                record: Record::Names(module.names.clone()),
            })
        });
        let reach = self.entries.iter().filter(|entry| !entry.reached_parts.is_empty()).map(|entry| Line {
            contract: entry.contract.name.clone(),
            version: entry.contract.version,
            record: Record::Reach { files: entry.reached_parts.clone() },
        });
        for line in proofs.into_iter().chain(names).chain(reach) {
            if lock.schema(&line.contract, line.version).is_some() {
                lock.insert(line);
            }
        }
        Release { text: lock.to_text(), released }
    }
}
