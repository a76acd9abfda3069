//! A contract as the arguments of a tool, and the limits on all the tools of a request.

use std::collections::HashSet;

use driftlock_core::Provider;
use driftlock_core::provider::RUNTIME_ENUM;
use driftlock_core::table::{Literal, NodeId};

use super::dialect::{Api, Names, ToolApi};
use super::lower::lower;
use super::whole::whole;
use super::write::{Sent, write};
use super::{Exported, Refusal};
use crate::schema::graph::Graph;
use crate::schema::load::Risk;

type Count = fn(&ToolDefinition) -> usize;

/// What a tool is made of.
#[derive(Clone, Copy)]
pub(crate) struct ToolSource<'t> {
    pub(crate) name: &'t str,
    /// `None` takes the description of the arguments' schema.
    pub(crate) description: Option<&'t str>,
    pub(crate) arguments: NodeId,
    pub(crate) result: Option<NodeId>,
    /// `None` for a schema that the settings do not make a tool.
    pub(crate) risk: Option<Risk>,
    /// Whether a provider that has a strict mode is asked to enforce the schema.
    pub(crate) is_strict: bool,
}

/// One tool as one provider takes it.
pub(crate) struct ToolDefinition {
    pub(crate) name: String,
    /// Its entry in the list of tools, as compact JSON.
    pub(crate) entry: String,
    /// The schema of its arguments, whether they come as `{"value": ...}`, and its counts.
    pub(crate) arguments: Exported,
    /// The schema of its result, if the entry has one.
    pub(crate) result: Option<ResultSchema>,
    is_strict: bool,
}

pub(crate) struct ResultSchema {
    /// Whether the result has to be sent as `{"value": ...}`.
    pub(crate) is_wrapped: bool,
}

/// Tools that are each fine, but that one request cannot hold.
pub(crate) struct Excess {
    /// The index of the first tool that does not fit.
    pub(crate) tool: usize,
    pub(crate) message: String,
    pub(crate) help: &'static str,
}

/// Defines one tool for one provider.
///
/// The schema of a result only informs, so one that the provider cannot take is left out and is no error.
/// The name is checked by [`check_tools`].
pub(crate) fn tool(graph: &Graph<'_>, source: ToolSource<'_>, provider: Provider) -> Result<ToolDefinition, Refusal> {
    refuse_runtime_enums(graph, source.arguments)?;
    let api = Api::of(provider).tool;
    let description = source.description.or_else(|| graph.annotation(source.arguments, "description")).map(str::trim);
    let arguments = if api.has_strict_flag && !source.is_strict {
        unenforced_schema(graph, source.arguments, api.parameter_names, description)
    } else {
        object_schema(graph, source.arguments, &api, api.parameter_names, description).map_err(|refusal| {
            let help =
                format!("or set `strict = false` under `[tools.{}]`, and only driftlock enforces it", source.name);
            if api.has_strict_flag && source.risk.is_some() { refusal.help(help).into() } else { refusal }
        })?
    };
    let result = api
        .result_key
        .zip(source.result)
        .and_then(|(key, node)| Some((key, object_schema(graph, node, &api, None, None).ok()?)));

    let mut members = vec![("name", Literal::String(source.name).to_string())];
    members.extend(description.map(|text| ("description", Literal::String(text).to_string())));
    members.extend(api.has_strict_flag.then(|| ("strict", source.is_strict.to_string())));
    members.push((api.arguments_key, arguments.schema.clone()));
    members.extend(result.as_ref().map(|(key, sent)| (*key, sent.schema.clone())));
    members.extend(source.risk.filter(|_| api.has_hints).map(|risk| ("annotations", hints(risk).to_owned())));
    let members: Vec<_> = members.iter().map(|(key, value)| format!(r#""{key}":{value}"#)).collect();
    let entry = (api.entry)(&members.join(","));
    Ok(ToolDefinition {
        name: source.name.to_owned(),
        arguments: Exported::new(provider, arguments, (api.request)(&entry)),
        result: result.map(|(_, sent)| ResultSchema { is_wrapped: sent.is_wrapped }),
        is_strict: source.is_strict,
        entry,
    })
}

/// MCP takes a tool that does not say otherwise for a destructive one.
fn hints(risk: Risk) -> &'static str {
    match risk {
        Risk::Read => r#"{"readOnlyHint":true,"destructiveHint":false}"#,
        Risk::Write => r#"{"readOnlyHint":false,"destructiveHint":false}"#,
        Risk::Irreversible => r#"{"readOnlyHint":false,"destructiveHint":true}"#,
    }
}

/// The whole schema, for the model to read. Even outside their strict modes, providers have rules for its root.
fn unenforced_schema(graph: &Graph<'_>, node: NodeId, keys: Option<Names>, said: Option<&str>) -> Sent {
    let sent = whole(graph, node, said, false);
    let root: serde_json::Value = serde_json::from_str(&sent.schema).unwrap_or_default();
    let is_plain =
        ["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"].iter().all(|key| root.get(key).is_none());
    let fits = root["properties"]
        .as_object()
        .is_some_and(|properties| keys.is_none_or(|names| properties.keys().all(|key| names.allow(key))));
    if is_plain && fits { sent } else { whole(graph, node, said, true) }
}

/// A tool's gates have no lists, so the mark would look like a check and be none.
fn refuse_runtime_enums(graph: &Graph<'_>, arguments: NodeId) -> Result<(), Refusal> {
    let Some(mark) = graph.reachable([arguments]).into_iter().find_map(|node| graph.schema(node).member(RUNTIME_ENUM))
    else {
        return Ok(());
    };
    let error =
        mark.key.error("bad_runtime_enum", format!("`{RUNTIME_ENUM}` is not enforced in the arguments of a tool"));
    Err(error.help("remove it, and check the value in the tool's handler").into())
}

fn object_schema(
    graph: &Graph<'_>,
    node: NodeId,
    api: &ToolApi,
    keys: Option<Names>,
    said: Option<&str>,
) -> Result<Sent, Refusal> {
    let Some(dialect) = api.dialect else { return Ok(whole(graph, node, said, false)) };
    let forms = lower(graph, node)?;
    let fits = forms[forms.root]
        .properties()
        .is_some_and(|properties| keys.is_none_or(|names| properties.iter().all(|property| names.allow(property.key))));
    write(graph, &forms, dialect, !fits, said)
}

/// Checks the names of `tools`, and the sums that `provider` limits in one request.
pub(crate) fn check_tools(tools: &[ToolDefinition], provider: Provider) -> Vec<Excess> {
    let api = Api::of(provider).tool;
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for (tool, ToolDefinition { name, .. }) in tools.iter().enumerate() {
        if !api.names.allow(name) {
            let message = format!("`{provider}` takes no tool named `{name}`");
            let help = "use up to 64 letters, digits, `_` and `-`, and start with a letter";
            found.push(Excess { tool, message, help });
        } else if !seen.insert(name) {
            found.push(Excess { tool, message: format!("two tools are named `{name}`"), help: "rename one of them" });
        }
    }
    let limits = api.dialect.map(|dialect| dialect.limits);
    let sums: [(_, _, Count); 3] = [
        (api.max_tools, "strict tools", |tool| tool.is_strict.into()),
        (limits.map(|limits| limits.optional), "optional properties", |tool| tool.arguments.counts.optional),
        (limits.map(|limits| limits.unions), "unions and nullable values", |tool| tool.arguments.counts.unions),
    ];
    for (limit, what, count) in sums {
        let Some(limit) = limit else { continue };
        let running: Vec<_> = tools
            .iter()
            .scan(0_usize, |sum, tool| {
                *sum = sum.saturating_add(count(tool));
                Some(*sum)
            })
            .collect();
        if let Some((tool, total)) = running.iter().position(|&sum| sum > limit).zip(running.last()) {
            let message = format!("`{provider}` takes at most {limit} {what} in one request; these tools have {total}");
            let help = "split the set and offer only the tools that a step needs, or give some `strict = false`";
            found.push(Excess { tool, message, help });
        }
    }
    found
}
