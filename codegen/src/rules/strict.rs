//! The rules of a `model` contract: every property is required, and every object is closed.

use driftlock::__private::{Literal, NodeId, Types};

use super::{fields, key_of};
use crate::Diagnostic;
use crate::model::{Field, Kind, Model, Type, TypeId};

/// A place where a model could leave something out, or misspell a key, unnoticed.
pub(crate) enum Violation<'m, 'a> {
    /// The property is not required.
    Optional(&'m Field<'a>),
    /// This schema lets undeclared keys pass.
    Open(NodeId),
}

pub(crate) fn violations<'m, 'a>(model: &'m Model<'a>, types: &'m [TypeId]) -> Vec<Violation<'m, 'a>> {
    let optional = fields(model, types).filter(|field| !field.is_required && !matches!(field.value, Type::Never));
    let mut found: Vec<_> = optional.map(Violation::Optional).collect();
    for &id in types {
        if let Kind::Struct(inner) = &model[id].kind {
            found.extend(inner.left_open_by.map(Violation::Open));
        }
        for part in model[id].kind.members().into_iter().flat_map(Type::parts) {
            if let Type::Map { left_open_by: Some(node), .. } = *part {
                found.push(Violation::Open(node));
            }
        }
    }
    found
}

impl<'a> Violation<'_, 'a> {
    pub(super) fn diagnostic(&self, model: &Model<'a>, contract: &str) -> Diagnostic {
        let diagnostic = match *self {
            Self::Optional(field) => optional(model, field),
            Self::Open(node) => open(model, node),
        };
        let is_bare = contract.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        let table = if is_bare { contract.to_owned() } else { Literal::String(contract).to_string() };
        diagnostic.help("`cargo driftlock fix` makes this edit").help(format!(
            "if no model writes these documents, set `source = \"service\"` under `[contracts.{table}]` in driftlock.toml"
        ))
    }
}

fn optional<'a>(model: &Model<'a>, field: &Field<'a>) -> Diagnostic {
    let key = Literal::String(field.key);
    let message = format!("`{}` is not required, so a model could leave it out unnoticed", field.key);
    let diagnostic = key_of(model, field).error("optional_property", message).help(
        match model.graph.schema(field.owner).get("required") {
            Some(required) => format!("add `{key}` to `required` on line {}", required.line()),
            None => format!("add `\"required\": [{key}]` beside `properties`"),
        },
    );
    match field
        .declaration
        .filter(|&node| !model.graph.notes(node).types.contains(Types::NULL))
        .map(|node| model.graph.schema(node))
    {
        None => diagnostic,
        Some(schema) => diagnostic.help(
            match schema.text_of("type").filter(|_| schema.get("enum").is_none() && schema.get("const").is_none()) {
                Some(name) => format!("if it may have no value, also write `\"type\": [\"{name}\", \"null\"]`"),
                None => "if it may have no value, also write its schema as `{\"anyOf\": [..., {\"type\": \"null\"}]}`"
                    .to_owned(),
            },
        ),
    }
}

fn open(model: &Model<'_>, node: NodeId) -> Diagnostic {
    let schema = model.graph.schema(node);
    let conjunction = model.graph.conjunction(&[node]);
    let report = |place: &crate::load::Element<'_>| {
        place.error("open_object", "the object is open, so a misspelt key would pass unnoticed")
    };
    let place = schema.member("properties").map_or(schema, |member| &member.key);
    match schema.get("additionalProperties") {
        Some(value) => report(value).help("write `\"additionalProperties\": false`"),
        None if model.graph.properties(&conjunction).next().is_none() && model.graph.required(&conjunction).next().is_none() => {
            report(place).help("list its `properties` and add `\"additionalProperties\": false`; for a map, give `additionalProperties` a schema")
        }
        // `additionalProperties` would not see the properties of the other parts.
        None if conjunction.parts != [node] => report(place).help("add `\"unevaluatedProperties\": false` to this schema"),
        None => report(place).help("add `\"additionalProperties\": false` beside `properties`"),
    }
}
