//! Holds the names in each prompt against its version, the versions before and the tools.

use super::History;
use crate::checks::prompt::{Names, Vocabulary};
use crate::diagnostic::Lint;
use crate::schema::graph::Graph;
use crate::schema::load::Settings;
use crate::types::model::ContractVersion;
use crate::versions::lock::Subject;
use crate::{Diagnostic, Severity};

impl History {
    pub(super) fn unknown_in_prompts(&self, graph: &Graph<'_>, settings: &Settings) -> Vec<Diagnostic> {
        let contracts = || self.entries.iter().map(|entry| &entry.contract);
        let vocabulary = |is_wanted: &dyn Fn(&ContractVersion) -> bool| {
            Vocabulary::of(graph, contracts().filter(|&other| is_wanted(other)).filter_map(ContractVersion::document))
        };
        let is_of_a_tool = |name: &String| {
            let mut named = settings.tools.iter().flat_map(|(tool, own)| own.result.iter().chain([tool]));
            named.any(|named| named.get_ref() == name)
        };
        let mut found = Vec::new();
        for entry in self.entries.iter().filter(|entry| !entry.prompts.is_empty()) {
            let own = &entry.contract;
            let tools = vocabulary(&|other| other.name != own.name && is_of_a_tool(&other.name));
            let names = Names {
                graph,
                own: Vocabulary::of(graph, own.document()),
                former: vocabulary(&|other| other.name == own.name && other.version < own.version),
                others: contracts().map(|other| other.name.as_str()).chain(tools.names()).collect(),
            };
            for prompt in &entry.prompts {
                let weighed =
                    names.check(prompt).into_iter().filter_map(|it| own.rules.weigh(Lint::UNKNOWN_IN_PROMPT, it));
                // A released revision cannot be corrected, so its warning would stand in every build for good.
                let is_released = self.lock.get(&own.name, own.version, Subject::Prompt(prompt.revision)).is_some();
                found.extend(
                    weighed.map(|it| if is_released { Diagnostic { severity: Severity::Advice, ..it } } else { it }),
                );
            }
        }
        found
    }
}
