//! The tools and tool sets of the settings, checked against the contracts and the providers.

mod signature;

use std::collections::HashSet;

use driftlock_core::Provider;
use driftlock_core::table::Types;
pub(crate) use signature::{Argument, WHOLE};
use toml::Spanned;

use crate::Diagnostic;
use crate::checks::strict::open_objects;
use crate::providers::export::{ToolDefinition, ToolSource, check_tools, tool};
use crate::schema::load::{Risk, Settings, Source, ToolSetSettings, ToolSettings, Version};
use crate::types::identifier::{Casing, name_for};
use crate::types::model::{ContractVersion, Model, TypeId};
use crate::versions::history::History;

/// The module that holds one module for each set.
pub(crate) const TOOLS_MODULE: &str = "tool_sets";

/// An offer has one bit of a `u128` for each tool.
const MAX_TOOLS: usize = 128;

#[derive(Default)]
pub(crate) struct Toolbox {
    pub(crate) tools: Vec<Tool>,
    pub(crate) sets: Vec<ToolSet>,
}

pub(crate) struct Tool {
    pub(crate) arguments: Root,
    pub(crate) signature: Vec<Argument>,
    pub(crate) result: Option<Root>,
    pub(crate) risk: Risk,
    is_strict: bool,
    pub(crate) confirm_within_minutes: Option<u32>,
    /// The number and the fingerprint of each other version whose confirmations hold for this one.
    pub(crate) rewordings: Vec<(Version, String)>,
}

/// One version of a contract, with its root type.
pub(crate) struct Root {
    pub(crate) contract: ContractVersion,
    pub(crate) id: TypeId,
}

pub(crate) struct ToolSet {
    pub(crate) name: String,
    /// Indices into the toolbox, in the order of the settings.
    pub(crate) tools: Vec<usize>,
    /// For each provider, one definition for each tool.
    pub(crate) definitions: Vec<(Provider, Vec<ToolDefinition>)>,
}

struct Checker<'c, 'a> {
    model: &'c Model<'a>,
    settings: &'c Settings,
    history: &'c History,
    diagnostics: &'c mut Vec<Diagnostic>,
}

impl Toolbox {
    /// The model must be free of errors, or a contract that failed to load would be reported as missing.
    pub(crate) fn new(
        model: &Model<'_>,
        settings: &Settings,
        history: &History,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut checker = Checker { model, settings, history, diagnostics };
        let tools: Vec<_> = settings.tools.iter().filter_map(|(name, own)| checker.tool(name, own)).collect();
        checker.check_module_names();
        let sets = settings.tool_sets.iter().map(|(name, own)| checker.set(name, own, &tools)).collect();
        Self { tools, sets }
    }
}

impl Checker<'_, '_> {
    fn refuse<T>(&mut self, setting: &Spanned<T>, message: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(self.settings.error(setting, message).help(help));
    }

    fn tool(&mut self, name: &Spanned<String>, own: &ToolSettings) -> Option<Tool> {
        let risk = *own.risk.get_ref();
        if let (None, Some(version)) = (&own.result, &own.result_version) {
            self.refuse(version, format!("`{name}` has no result contract"), "name one with `result`, or remove this");
        }
        if let Some(minutes) = own.confirm_within_minutes.as_ref().filter(|_| risk != Risk::Irreversible) {
            let help = "set `risk = \"irreversible\"`, or remove this";
            self.refuse(minutes, format!("nobody is asked to confirm `{name}`"), help);
        }
        let result = own.result.as_ref().and_then(|result| self.root(result, own.result_version.as_ref()));
        let arguments = self.root(name, own.version.as_ref())?;
        self.check_closed(&arguments);
        let confirm_within_minutes = own.confirm_within_minutes.as_ref().map(|minutes| minutes.get_ref().get());
        let signature = signature::signature(self.model, arguments.id, arguments.contract.node);
        let entry =
            self.history.entry(name.get_ref(), arguments.contract.version).filter(|_| risk == Risk::Irreversible);
        let rewordings = entry.into_iter().flat_map(|entry| self.history.rewordings_of(&self.model.graph, entry));
        let rewordings = rewordings.map(|other| (other.contract.version, other.fingerprint.clone())).collect();
        Some(Tool {
            arguments,
            signature,
            result,
            risk,
            is_strict: own.strict.unwrap_or(true),
            confirm_within_minutes,
            rewordings,
        })
    }

    /// Without a version, it is the newest that is released, or the newest draft while none is.
    fn root(&mut self, name: &Spanned<String>, version: Option<&Spanned<Version>>) -> Option<Root> {
        let versions: Vec<_> = self.model.contracts().filter(|(own, _)| own.name == *name.get_ref()).collect();
        let is_locked = |own: &ContractVersion| self.history.entry(&own.name, own.version).map(|own| own.is_locked);
        let wanted = versions.iter().filter(|(own, _)| version.is_none_or(|version| own.version == *version.get_ref()));
        if let Some(&(contract, module)) = wanted.max_by_key(|(own, _)| (is_locked(own), own.version)) {
            if let Some((id, node)) = module.document().zip(contract.document()) {
                return Some(Root { contract: ContractVersion { node, ..contract.clone() }, id });
            }
            let help = "add a contract whose file is a `$ref` to the definition, and name that here".to_owned();
            self.refuse(name, format!("`{name}` has only definitions, and no root"), help);
            return None;
        }
        if let Some(version) = version.filter(|_| !versions.is_empty()) {
            let known: Vec<_> = versions.iter().map(|(own, _)| own.version.to_string()).collect();
            let message = format!("`{name}` has no version {version}, or it is retired");
            self.refuse(version, message, format!("use one of: {}", known.join(", ")));
        } else {
            let known = self.model.contracts().map(|(own, _)| own.name.as_str());
            let error = self.settings.error(name, format!("there is no contract `{name}`"));
            self.diagnostics.push(error.suggest(name.get_ref(), known, format!("add its schema as {name}/1.0.0.json")));
        }
        None
    }

    /// Whatever its source, a tool takes no key that its schema does not provide for.
    fn check_closed(&mut self, Root { contract, id }: &Root) {
        let graph = &self.model.graph;
        // The rules of a `model` contract have seen to its objects.
        let mut open = if contract.rules.source == Source::Model {
            Vec::new()
        } else {
            open_objects(self.model, &self.model.reachable([*id]))
        };
        if open.is_empty() && graph.notes(contract.node).types == Types::ANY {
            open.push(contract.node);
        }
        self.diagnostics.extend(open.into_iter().map(|node| {
            let message = format!("this is open, so the tool `{}` would be passed undeclared keys", contract.name);
            let help = r#"write `"type": "object"` and `"additionalProperties": false`, and list its `properties`"#;
            graph.schema(node).error("open_object", message).help(help)
        }));
    }

    fn check_module_names(&mut self) {
        let has_module = self.model.modules.iter().any(|module| module.path[0] == TOOLS_MODULE);
        if let Some(name) = self.settings.tools.keys().next().filter(|_| has_module) {
            let message = format!("tools need the module `{TOOLS_MODULE}`, which a contract has");
            self.refuse(name, message, "rename that contract's folder");
        }
        let mut taken = HashSet::new();
        for name in self.settings.tool_sets.keys() {
            let module = name_for(name.get_ref(), Casing::Snake);
            if !taken.insert(module.clone()) {
                self.refuse(name, format!("two tool sets would both be the module `{module}`"), "rename one of them");
            }
        }
    }

    fn set(&mut self, name: &Spanned<String>, own: &ToolSetSettings, all: &[Tool]) -> ToolSet {
        let mut tools = Vec::new();
        for wanted in &own.tools {
            match all.iter().position(|tool| tool.arguments.contract.name == *wanted.get_ref()) {
                Some(index) if tools.contains(&index) => {
                    self.refuse(wanted, format!("`{wanted}` is listed twice"), "remove one of them");
                }
                Some(index) => tools.push(index),
                None if self.settings.tools.contains_key(wanted) => {}
                None => {
                    let known = self.settings.tools.keys().map(|tool| tool.get_ref().as_str());
                    let help = format!("add `[tools.{wanted}]`, with its `risk`");
                    let error = self.settings.error(wanted, format!("there is no tool `{wanted}`"));
                    self.diagnostics.push(error.suggest(wanted.get_ref(), known, help));
                }
            }
        }
        if !(1..=MAX_TOOLS).contains(&own.tools.len()) {
            let message = format!("the set `{name}` has {} tools", own.tools.len());
            self.refuse(name, message, format!("list from 1 to {MAX_TOOLS}"));
        }
        let mut providers = own.providers().unwrap_or_else(|| self.settings.rules(None).providers);
        if providers.is_empty() {
            let help = "add `providers = [\"openai\"]`, or any others, here or for the whole folder";
            self.refuse(name, format!("the set `{name}` is for no provider"), help);
        }
        // The limits are on sums, which need the whole set.
        if tools.len() != own.tools.len() {
            providers.clear();
        }
        let members: Vec<_> = tools.iter().map(|&index| &all[index]).collect();
        let definitions = providers.into_iter().map(|provider| (provider, self.define(&members, &own.tools, provider)));
        ToolSet { name: name.get_ref().clone(), definitions: definitions.collect(), tools }
    }

    fn define(&mut self, tools: &[&Tool], listed: &[Spanned<String>], provider: Provider) -> Vec<ToolDefinition> {
        let mut definitions = Vec::new();
        for Tool { arguments: Root { contract, .. }, result, risk, is_strict, .. } in tools {
            // The others get a result as marked text, which a schema of the data would not describe.
            let result = result.as_ref().filter(|_| provider == Provider::Mcp).map(|result| result.contract.node);
            let source = ToolSource {
                name: &contract.name,
                description: None,
                arguments: contract.node,
                result,
                risk: Some(*risk),
                is_strict: *is_strict,
            };
            match tool(&self.model.graph, source, provider) {
                Ok(definition) => definitions.push(definition),
                Err(refusal) => self.diagnostics.push(*refusal),
            }
        }
        if definitions.len() == listed.len() {
            self.diagnostics.extend(check_tools(&definitions, provider).into_iter().map(|excess| {
                let error = self.settings.error(&listed[excess.tool], excess.message).help(excess.help);
                Diagnostic { code: "provider_limit", ..error }
            }));
        }
        definitions
    }
}
