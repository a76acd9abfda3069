//! The schema of some parts of an answer, cut from the one that the provider takes for the whole.

use driftlock_core::limits::WIDEST;
use driftlock_core::provider::WRAPPER_KEY;
use driftlock_core::text::{Document, Step, Value, View};

use crate::object::{Object, quoted};

/// An export is compact JSON, and inside a string these quotes would be escaped, so only a reference reads like this.
const REFERENCE: &str = r##""$ref":"#"##;

/// The name of the whole schema among the definitions. It is longer than a contract would call one of its own.
const WHOLE: &str = "the_whole_answer_of_which_these_are_parts";

/// The key under which a model gives the part with this index.
pub(crate) fn part_key(index: usize) -> String {
    format!("part_{}", index + 1)
}

/// An object with one required property for each path. `None` if there is no path, or the schema says nothing of one.
pub(super) fn schema_of(whole: &str, is_wrapped: bool, paths: &[Vec<Step>]) -> Option<String> {
    paths.first()?;
    let document = Document::parse(whole, &WIDEST).ok()?;
    let (root, wrapper) = (document.root(), is_wrapped.then(|| Step::Key(WRAPPER_KEY.to_owned())));
    let mut properties = Object::default();
    for (index, path) in paths.iter().enumerate() {
        let step_in = |outer, step| alternatives(root, outer).into_iter().filter_map(|one| inner(one, step)).collect();
        let schemas = wrapper.iter().chain(path).fold(vec![root], step_in);
        let schema = match &schemas[..] {
            [] => return None,
            [only] => only.source().to_owned(),
            _ => {
                let branches: Vec<_> = alternatives(root, schemas).into_iter().map(Value::source).collect();
                format!(r#"{{"anyOf":[{}]}}"#, branches.join(","))
            }
        };
        properties.set(&part_key(index), schema);
    }
    let required = (0..paths.len()).map(|index| quoted(&part_key(index))).collect::<Vec<_>>().join(",");
    let definitions = definitions_for(&properties.to_string(), root)?;
    let definitions = if definitions.is_empty() { String::new() } else { format!(r#","$defs":{definitions}"#) };
    let schema = format!(
        r#"{{"type":"object","properties":{properties},"required":[{required}],"additionalProperties":false{definitions}}}"#
    );
    Some(schema.replace(&format!("{REFERENCE}\""), &format!("{REFERENCE}/$defs/{WHOLE}\"")))
}

/// The schema that a reference such as `#/$defs/Item` leads to.
pub(super) fn target<'d>(root: Value<'d>, reference: &str) -> Option<Value<'d>> {
    reference.split('/').skip(1).try_fold(root, Value::get)
}

/// The different schemas that remain once references are followed and unions are split.
fn alternatives<'d>(root: Value<'d>, mut pending: Vec<Value<'d>>) -> Vec<Value<'d>> {
    let (mut seen, mut found) = (std::collections::HashSet::new(), Vec::new());
    pending.reverse();
    while let Some(schema) = pending.pop() {
        match (schema.get("$ref").and_then(Value::as_str), schema.get("anyOf").map(Value::view)) {
            _ if !seen.insert(schema.source()) => {}
            (Some(reference), _) => pending.extend(target(root, reference)),
            (_, Some(View::Array(branches))) => pending.extend(branches.collect::<Vec<_>>().into_iter().rev()),
            _ => found.push(schema),
        }
    }
    found
}

/// The schema of one member or item.
fn inner<'d>(schema: Value<'d>, step: &Step) -> Option<Value<'d>> {
    let (own, rest) = match (step, schema.get("prefixItems").map(Value::view)) {
        (Step::Key(key), _) => (schema.get("properties").and_then(|all| all.get(key)), "additionalProperties"),
        (Step::Index(index), Some(View::Array(mut prefix))) => (prefix.nth(*index), "items"),
        (Step::Index(_), _) => (None, "items"),
    };
    own.or_else(|| schema.get(rest)).filter(|found| matches!(found.view(), View::Object(_)))
}

/// The definitions that the text of some schemas leads to.
fn definitions_for(schemas: &str, root: Value<'_>) -> Option<Object> {
    let (mut definitions, mut pending) = (Object::default(), vec![schemas.to_owned()]);
    while let Some(text) = pending.pop() {
        for reference in text.split(REFERENCE).skip(1).filter_map(|rest| rest.split('"').next()) {
            let name = reference.strip_prefix("/$defs/").unwrap_or(WHOLE);
            if definitions.get(name).is_none() {
                let mut definition = Object::parse(target(root, reference)?.source())?;
                definition.take("$defs");
                pending.push(definition.to_string());
                definitions.set(name, definition.to_string());
            }
        }
    }
    Some(definitions)
}
