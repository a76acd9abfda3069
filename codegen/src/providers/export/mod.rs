//! Schemas as each provider takes them.
//!
//! [`lower`] reduces a schema to plain forms, [`write`] spells those in one provider's [`dialect`], and what the
//! provider cannot take goes into the description. The schema that is sent accepts all that the contract accepts.
//!
//! For a set of tools, call [`tool`] for each one with the `node` of its contracts' [`ContractVersion`]s, then
//! [`check_tools`] for the names and the limits on a whole request.

mod annotations;
mod dialect;
mod form;
mod lower;
mod tool;
mod whole;
mod write;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use driftlock_core::table::{Literal, NodeId};
use driftlock_core::{Position, Provider};

use self::dialect::{Api, OutputApi, PLAIN_NAMES};
use self::form::Forms;
use self::lower::lower;
pub(crate) use self::tool::{ToolDefinition, ToolSource, check_tools, tool};
use self::write::{Sent, write};
use crate::Diagnostic;
use crate::schema::graph::Graph;
use crate::schema::load::Element;
use crate::types::model::{Model, RootType, TypeId};

/// How many schemas may stand inside each other, references included.
const MAX_DEPTH: usize = 128;

/// Why a provider cannot take a schema, at the place that is to blame.
pub(crate) type Refusal = Box<Diagnostic>;

/// What a schema is sent as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The form of the model's answer. For MCP, which has only tools, it is the same as `Tool`.
    Output,
    /// The arguments of a tool.
    Tool,
}

/// A schema as one provider takes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The provider that it is for.
    pub provider: Provider,
    /// The schema that is sent, as compact JSON.
    pub schema: String,
    /// A JSON object with the members that a request body needs.
    pub request: String,
    /// Whether the document comes as `{"value": ...}`.
    pub is_wrapped: bool,
    /// The constraints that the provider cannot take, and that the descriptions state instead.
    pub moved: Vec<Moved>,
    /// Its size by the measures that providers limit. All are 0 for MCP, which takes a schema as it is.
    pub counts: Counts,
    /// The schema with its `x-runtime-enum` marks, if it has any, which a request replaces by their lists.
    pub(crate) template: Option<String>,
}

/// A constraint that a provider is only told in words.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moved {
    /// The file that it is written in.
    pub file: PathBuf,
    /// Where in that file.
    pub position: Position,
    /// The JSON Pointer of its schema in that file.
    pub pointer: String,
    /// Such as `maxLength`.
    pub keyword: &'static str,
    /// Its value, as compact JSON.
    pub value: String,
}

/// The size of a schema that is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Declared properties.
    pub properties: usize,
    /// Properties that are not required. Those of a definition count for each use.
    pub optional: usize,
    /// Schemas with `anyOf` or a list of types. Those of a definition count for each use.
    pub unions: usize,
    /// The values of all enums.
    pub enum_values: usize,
    /// The characters of property names, definition names and enum values.
    pub characters: usize,
    /// Levels of objects and arrays, not counting recursion.
    pub depth: usize,
    /// The bounds, lengths, patterns and formats that the provider takes.
    pub constraints: usize,
}

/// Each contract as each of its `providers` takes it.
#[derive(Default)]
pub(crate) struct Exports(HashMap<TypeId, Vec<Exported>>);

impl Exports {
    pub(crate) fn new(model: &Model<'_>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut all = HashMap::new();
        let roots =
            model.contracts().flat_map(|(contract, module)| module.roots.iter().map(move |own| (contract, own)));
        for (contract, RootType { root, id, .. }) in roots.filter(|(_, own)| own.root.is_wanted) {
            let name = root.definition.as_ref().unwrap_or(&contract.name);
            let asked =
                contract.rules.providers.iter().filter_map(|&provider| Some((provider, Api::of(provider).output?)));
            let (mut forms, mut exported) = (None, Vec::new());
            for (provider, api) in asked {
                let forms = forms.get_or_insert_with(|| lower(&model.graph, root.node)).as_ref();
                match forms.map_err(Clone::clone).and_then(|forms| output(&model.graph, forms, name, provider, &api)) {
                    Ok(one) => exported.push(one),
                    Err(refusal) => diagnostics.push(refusal.help(format!(
                        "or list fewer `providers` under `[contracts.{}]` in driftlock.toml, or under one of its versions",
                        contract.name
                    ))),
                }
            }
            all.entry(*id).or_insert(exported);
        }
        Self(all)
    }

    pub(crate) fn of(&self, root: TypeId) -> &[Exported] {
        self.0.get(&root).map_or(&[], Vec::as_slice)
    }
}

/// One schema for one provider, under the allowed name that is most like `name`.
pub(crate) fn export(
    graph: &Graph<'_>,
    root: NodeId,
    name: &str,
    provider: Provider,
    purpose: Purpose,
) -> Result<Exported, Refusal> {
    let api = Api::of(provider);
    if let Some(api) = api.output.filter(|_| purpose == Purpose::Output) {
        return output(graph, &lower(graph, root)?, name, provider, &api);
    }
    let name = &api.tool.names.nearest(name);
    let source = ToolSource { name, description: None, arguments: root, result: None, risk: None, is_strict: true };
    Ok(tool(graph, source, provider)?.arguments)
}

fn output<'a>(
    graph: &Graph<'a>,
    forms: &Forms<'a>,
    name: &str,
    provider: Provider,
    api: &OutputApi,
) -> Result<Exported, Refusal> {
    let is_wrapped = api.needs_object && forms[forms.root].properties().is_none();
    let sent = write(graph, forms, api.dialect, is_wrapped, None)?;
    let request = (api.request)(&Literal::String(&PLAIN_NAMES.nearest(name)).to_string(), &sent.schema);
    Ok(Exported::new(provider, sent, request))
}

/// What generated code calls a provider's constant, such as `LLAMA_CPP`.
pub(crate) fn constant_name(provider: Provider) -> String {
    provider.as_str().replace(['-', '.'], "_").to_ascii_uppercase()
}

impl Exported {
    fn new(provider: Provider, Sent { schema, is_wrapped, moved, counts, template }: Sent, request: String) -> Self {
        Self { provider, schema, request, is_wrapped, moved, counts, template }
    }
}

impl Moved {
    fn new<'a>(schema: &'a Element<'a>, keyword: &'static str, value: &Literal<'_>) -> Self {
        let position = schema.member(keyword).map_or(schema, |member| &member.key).position();
        Self {
            file: schema.file.path.to_owned(),
            position,
            pointer: schema.pointer(),
            keyword,
            value: value.to_string(),
        }
    }
}

/// Joins texts into one description, each once.
fn sentences<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    let mut joined = String::new();
    let mut said = HashSet::new();
    for text in texts.into_iter().map(str::trim).filter(|text| !text.is_empty()) {
        if said.insert(text) {
            let needs_stop = joined.ends_with(char::is_alphanumeric) && !text.starts_with('(');
            joined.extend([if needs_stop { "." } else { "" }, if joined.is_empty() { "" } else { " " }, text]);
        }
    }
    joined
}

fn too_deep(place: &Element<'_>) -> Refusal {
    let message = format!("more than {MAX_DEPTH} schemas stand inside each other here, which is too deep to export");
    place.error("provider_limit", message).help("move the innermost properties up").into()
}

fn too_large(place: &Element<'_>) -> Refusal {
    let message = "written out for a provider, the schema grows to several megabytes by here";
    place
        .error("provider_limit", message)
        .help("split the contract, or use fewer unions and references inside each other")
        .into()
}
