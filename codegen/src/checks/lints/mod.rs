//! What a contract must or should be, beyond being a valid schema.

mod advice;
mod unions;

use crate::diagnostic::{Diagnostic, Lint};
use crate::schema::load::Element;
use crate::types::model::{ContractVersion, Field, Kind, Model, Module, RootType, Type, TypeId};

/// Everything to report about one version of a contract.
pub(crate) fn check(model: &Model<'_>, contract: &ContractVersion, module: &Module<'_>) -> Vec<Diagnostic> {
    let types = model.types_of(module);
    let nodes = model.graph.reachable(contract.root_nodes());
    let mut diagnostics: Vec<_> = model.graph.lints(&nodes, &contract.rules).collect();
    diagnostics.extend(model.graph.check_string_marks(&nodes));
    diagnostics.extend(reused_names(model, contract, module));
    let lints = impossible(model, module, &types).into_iter().chain(advice::advise(model, &types));
    let lints = lints.chain(unions::check_unions(model, &types));
    diagnostics.extend(lints.filter_map(|(lint, diagnostic)| contract.rules.weigh(lint, diagnostic)));
    diagnostics
}

fn reused_names(model: &Model<'_>, contract: &ContractVersion, module: &Module<'_>) -> Vec<Diagnostic> {
    let report = |&(id, index): &(TypeId, usize)| {
        let (named, title) = (&model[id], format!("{} {}", contract.name, contract.version));
        let name = format!("{}::{}", named.name, named.kind.member_names()[index]);
        let message =
            format!("`{name}` would stand for other JSON in {title} than that name does in the version before");
        let error = model.graph.schema(named.origin).error("reused_name", message);
        error.help(
            "give it another name under `[names]` in driftlock.toml, or keep this schema in the contract's own file",
        )
    };
    module.reused_names.iter().map(report).collect()
}

/// Values that must be there and that nothing fits, for a reason that only shows when schemas are combined.
fn impossible(model: &Model<'_>, module: &Module<'_>, types: &[TypeId]) -> Vec<(Lint, Diagnostic)> {
    let is_explained = |node| {
        model.graph.conjunction(&[node]).parts.iter().any(|&part| model.graph.has_lint(part, Lint::UNSATISFIABLE))
    };
    let report = |place: &Element<'_>, what: String| {
        let error = place.error(Lint::UNSATISFIABLE.code, format!("no value satisfies all that is asked of {what}"));
        (
            Lint::UNSATISFIABLE,
            error.help(
                "look for types or bounds that contradict each other, or a closed object that lacks a required key",
            ),
        )
    };
    let mut found = Vec::new();
    for RootType { root, id, .. } in module.contract_types() {
        if matches!(model[*id].kind, Kind::Newtype(Type::Never)) && !is_explained(root.node) {
            let what = root.definition.as_ref().map_or("the document".to_owned(), |name| format!("`{name}`"));
            found.push(report(model.graph.schema(root.node), what));
        }
    }
    for field in fields(model, types).filter(|field| field.is_required && matches!(field.value, Type::Never)) {
        if !is_explained(field.declaration.unwrap_or(field.owner)) {
            found.push(report(key_of(model, field), format!("the required property `{}`", field.key)));
        }
    }
    found
}

/// The properties of all the structs among `types`, short of the conditional ones.
pub(crate) fn fields<'m, 'a>(model: &'m Model<'a>, types: &[TypeId]) -> impl Iterator<Item = &'m Field<'a>> {
    types.iter().flat_map(|&id| if let Kind::Struct(inner) = &model[id].kind { inner.unconditional() } else { &[] })
}

/// Where a property is named in its schema.
pub(crate) fn key_of<'a>(model: &Model<'a>, field: &Field<'a>) -> &'a Element<'a> {
    let owner = model.graph.schema(field.owner);
    let declared =
        owner.get("properties").and_then(|properties| properties.member(field.key)).map(|member| &member.key);
    declared
        .or_else(|| owner.get("required")?.items().iter().find(|item| item.as_str() == Some(field.key)))
        .unwrap_or(owner)
}
