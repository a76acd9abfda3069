//! What each provider's documentation allows in a schema, written apart from the code that exports.

use std::collections::HashSet;

use driftlock::Provider;
use serde_json::{Map, Value};

type Schema = Map<String, Value>;
type Verdict = Result<(), String>;

macro_rules! demand {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}

const HOSTED_FORMATS: &str = "date-time time date duration email hostname ipv4 ipv6 uuid";
const NUMBER_BOUNDS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum";

/// Checks that `provider` takes a schema without an error, and ignores none of it.
///
/// # Errors
///
/// With the first rule that the schema breaks.
pub fn check_subset(provider: Provider, is_tool: bool, root: &Value) -> Verdict {
    let is_openai = matches!(provider, Provider::OpenAi | Provider::OpenAiResponses);
    if is_tool || is_openai || matches!(provider, Provider::Anthropic | Provider::Mcp) {
        demand!(root["type"] == "object", "the root is no object");
    }
    let mut all = Vec::new();
    collect(root, &mut all);
    for schema in &all {
        demand!(!schema.keys().any(|key| key.starts_with("x-")), "an annotation of ours in {schema:?}");
        if provider == Provider::Mcp {
            continue;
        }
        if let Some(reference) = schema.get("$ref") {
            demand!(schema.len() == 1, "keywords beside `$ref`");
            demand!(target(root, reference).is_some(), "{reference} leads nowhere");
        }
        if schema.contains_key("anyOf") {
            only(schema, "anyOf description $defs")?;
        }
        match provider {
            _ if is_openai => openai(schema)?,
            Provider::Anthropic => anthropic(schema)?,
            Provider::Gemini => gemini(schema)?,
            Provider::Vllm => vllm(schema)?,
            Provider::Ollama | Provider::OllamaNative if is_tool => {
                only(schema, "type description enum items anyOf properties required")?;
            }
            _ => llama_cpp(schema)?,
        }
    }
    match provider {
        _ if is_openai => {
            let total = |keyword| all.iter().filter_map(|schema| schema.get(keyword)).map(size).sum::<usize>();
            demand!(total("properties") <= 5_000 && total("enum") <= 1_000, "too large");
        }
        Provider::Anthropic => {
            demand!(!has_cycle(root, &all, false), "recursion");
            let is_union =
                |schema: &&&Schema| schema.contains_key("anyOf") || schema.get("type").is_some_and(Value::is_array);
            let optional: usize = all.iter().map(|schema| optional_keys(schema).len()).sum();
            demand!(all.iter().filter(is_union).count() <= 16 && optional <= 24, "too many unions or optional keys");
        }
        Provider::Gemini => demand!(!has_cycle(root, &all, true), "recursion through required properties"),
        _ => {}
    }
    Ok(())
}

fn openai(schema: &Schema) -> Verdict {
    let keywords = "type description enum anyOf $ref $defs properties required additionalProperties items";
    only(schema, &format!("{keywords} {NUMBER_BOUNDS} multipleOf pattern format minItems maxItems"))?;
    formats(schema, HOSTED_FORMATS)?;
    demand!(["type", "anyOf", "$ref"].iter().any(|&key| schema.contains_key(key)), "no type in {schema:?}");
    demand!(optional_keys(schema).is_empty(), "an optional property");
    demand!(!values(schema).filter_map(Value::as_str).any(|text| text.contains(['"', '\n'])), "a quote in a value");
    hosted(schema)
}

fn anthropic(schema: &Schema) -> Verdict {
    only(
        schema,
        "type description enum anyOf $ref $defs properties required additionalProperties items pattern format minItems",
    )?;
    formats(schema, &format!("{HOSTED_FORMATS} uri"))?;
    demand!(["type", "anyOf", "$ref", "enum"].iter().any(|&key| schema.contains_key(key)), "no type in {schema:?}");
    demand!(schema.get("minItems").is_none_or(|count| count == 0 || count == 1), "`minItems` above 1");
    let labels: Vec<_> = values(schema).filter_map(Value::as_str).map(str::to_lowercase).collect();
    demand!(labels.iter().collect::<HashSet<_>>().len() == labels.len(), "values that differ only in case");
    hosted(schema)
}

fn hosted(schema: &Schema) -> Verdict {
    demand!(values(schema).all(|value| !value.is_array() && !value.is_object()), "a value that is no scalar");
    if has_type(schema, "object") {
        demand!(schema.get("additionalProperties") == Some(&Value::Bool(false)), "an open object");
        demand!(schema.contains_key("properties") && schema.contains_key("required"), "an object without keys");
    }
    demand!(!has_type(schema, "array") || schema.get("items").is_some_and(Value::is_object), "a list without items");
    let pattern = pattern(schema).replace(r"\\", "");
    let unknown = ["(?=", "(?!", "(?<", r"\b", r"\B", r"\1", r"\k", r"\p"];
    demand!(!unknown.iter().any(|syntax| pattern.contains(syntax)), "the pattern {pattern}");
    Ok(())
}

fn gemini(schema: &Schema) -> Verdict {
    let keywords = "type description enum anyOf $ref $defs properties required additionalProperties items";
    only(schema, &format!("{keywords} prefixItems minimum maximum format minItems maxItems"))?;
    demand!(values(schema).all(|value| value.is_string() || value.is_number()), "a value that it cannot list");
    formats(schema, "date-time date time")
}

fn llama_cpp(schema: &Schema) -> Verdict {
    formats(schema, "date-time date time uuid")?;
    demand!(schema.keys().any(|key| key != "description"), "`{{}}` means any object");
    for bound in NUMBER_BOUNDS.split(' ').filter_map(|keyword| schema.get(keyword)) {
        demand!(has_type(schema, "integer") && bound.is_i64(), "the bound {bound}");
    }
    demand!(schema.get("$ref").is_none_or(|reference| reference != "#"), "a reference to the root");
    grammar(schema)
}

fn vllm(schema: &Schema) -> Verdict {
    let more = "uri uri-reference uri-template json-pointer relative-json-pointer";
    formats(schema, &format!("{HOSTED_FORMATS} {more}"))?;
    grammar(schema)
}

fn grammar(schema: &Schema) -> Verdict {
    let keywords = "type description enum anyOf $ref $defs properties required additionalProperties items";
    only(schema, &format!("{keywords} {NUMBER_BOUNDS} minLength maxLength pattern format minItems maxItems"))?;
    demand!(!has_type(schema, "object") || schema.contains_key("additionalProperties"), "closed by default");
    let has = |keyword| usize::from(schema.contains_key(keyword));
    demand!(has("pattern") + has("format") + has("minLength").max(has("maxLength")) <= 1, "two rules on a string");
    if schema.contains_key("pattern") {
        let pattern = pattern(schema);
        demand!(pattern.starts_with('^') && pattern.ends_with('$'), "the unanchored pattern {pattern}");
        let escapes_are_plain = pattern.split('\\').skip(1).all(|rest| rest.starts_with(['x', 'u']));
        demand!(escapes_are_plain && !pattern.contains("[^") && !pattern.contains('"'), "the pattern {pattern}");
    }
    Ok(())
}

fn only(schema: &Schema, keywords: &str) -> Verdict {
    let stray = schema.keys().find(|key| !keywords.split(' ').any(|known| known == *key));
    stray.map_or(Ok(()), |key| Err(format!("the keyword `{key}`")))
}

fn formats(schema: &Schema, known: &str) -> Verdict {
    let stray = schema.get("format").filter(|&format| !known.split(' ').any(|name| format == name));
    stray.map_or(Ok(()), |format| Err(format!("the format {format}")))
}

fn pattern(schema: &Schema) -> &str {
    schema.get("pattern").and_then(Value::as_str).unwrap_or_default()
}

fn values(schema: &Schema) -> impl Iterator<Item = &Value> {
    schema.get("enum").and_then(Value::as_array).into_iter().flatten()
}

fn has_type(schema: &Schema, name: &str) -> bool {
    schema.get("type").is_some_and(|own| own == name || own.as_array().is_some_and(|all| all.contains(&name.into())))
}

fn size(value: &Value) -> usize {
    value.as_array().map(Vec::len).or(value.as_object().map(Map::len)).unwrap_or_default()
}

fn optional_keys(schema: &Schema) -> Vec<&String> {
    let required = schema.get("required").and_then(Value::as_array);
    let keys = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
    keys.filter(|&key| !required.is_some_and(|required| required.iter().any(|name| name == key))).collect()
}

fn target<'v>(root: &'v Value, reference: &Value) -> Option<&'v Value> {
    root.pointer(reference.as_str()?.strip_prefix('#')?)
}

fn children<'v>(schema: &'v Schema, skipped: &[&String]) -> Vec<&'v Value> {
    let named = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let named = named.filter(|(key, _)| !skipped.contains(key)).map(|(_, inner)| inner);
    let listed = ["anyOf", "oneOf", "allOf", "prefixItems"].into_iter().filter_map(|key| schema.get(key)?.as_array());
    let single = ["items", "additionalProperties", "not"].into_iter().filter_map(|key| schema.get(key));
    named.chain(listed.flatten()).chain(single).collect()
}

fn collect<'v>(value: &'v Value, all: &mut Vec<&'v Schema>) {
    let Some(schema) = value.as_object() else { return };
    all.push(schema);
    let definitions = schema.get("$defs").and_then(Value::as_object).into_iter().flat_map(Map::values);
    children(schema, &[]).into_iter().chain(definitions).for_each(|inner| collect(inner, all));
}

/// Whether some schema can be reached from itself.
fn has_cycle(root: &Value, all: &[&Schema], skips_optional: bool) -> bool {
    all.iter().filter(|schema| schema.contains_key("$ref")).any(|&start| {
        let (mut pending, mut seen) = (vec![start], HashSet::new());
        while let Some(schema) = pending.pop() {
            let skipped = if skips_optional { optional_keys(schema) } else { Vec::new() };
            let referred = schema.get("$ref").and_then(|reference| target(root, reference));
            for inner in children(schema, &skipped).into_iter().chain(referred).filter_map(Value::as_object) {
                if std::ptr::eq(inner, start) {
                    return true;
                }
                pending.extend(seen.insert(std::ptr::from_ref(inner)).then_some(inner));
            }
        }
        false
    })
}
