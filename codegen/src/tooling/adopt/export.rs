//! The schema of a Rust type, as text in the order that its author would write it.

use std::collections::HashMap;

use bumpalo::Bump;
use driftlock_core::table::Literal;
use schemars1::generate::SchemaSettings;
use schemars1::transform::RecursiveTransform;
use schemars1::{JsonSchema, Schema};
use serde_json::Value;

use crate::checks::edit::Style;

/// Where these keywords go. `*` stands for all the others.
const ORDER: [&str; 12] = [
    "$schema",
    "title",
    "description",
    "type",
    "format",
    "minimum",
    "minLength",
    "minItems",
    "*",
    "properties",
    "required",
    "$defs",
];

/// The schema of what `T` reads.
pub(super) fn schema_text<T: JsonSchema + ?Sized>() -> String {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(state_range));
    let read = settings.clone().for_deserialize().into_generator().into_root_schema_for::<T>();
    let written = settings.for_serialize().into_generator().into_root_schema_for::<T>();
    let arena = Bump::new();
    Style::STANDARD.value(ordered(&arena, read.as_value(), written.as_value(), None), Some("")) + "\n"
}

/// schemars leaves the range of the wider integers to `format`, which few validators check.
fn state_range(schema: &mut Schema) {
    let (min, max): (Value, Value) = match schema.get("format").and_then(Value::as_str) {
        Some("int32") => (i32::MIN.into(), i32::MAX.into()),
        Some("uint32") => (0.into(), u32::MAX.into()),
        Some("uint64") => (0.into(), u64::MAX.into()),
        _ => return,
    };
    let keywords = schema.ensure_object();
    keywords.entry("minimum").or_insert(min);
    keywords.entry("maximum").or_insert(max);
}

/// Puts keywords in [`ORDER`], and properties in the order of their fields.
///
/// `serde_json` sorts keys unless its `preserve_order` feature is on, and turning that on would change
/// the user's program. But `written`, the schema for serialising, lists the fields under `required`.
/// `fields` is that list when `value` holds properties.
fn ordered<'a>(arena: &'a Bump, value: &'a Value, written: &Value, fields: Option<&Value>) -> Literal<'a> {
    match value {
        Value::Null => Literal::Null,
        Value::Bool(value) => Literal::Bool(*value),
        Value::Number(number) => Literal::Number(arena.alloc_str(&number.to_string())),
        Value::String(content) => Literal::String(content),
        Value::Array(items) => Literal::Array(arena.alloc_slice_fill_iter(
            items.iter().enumerate().map(|(index, item)| ordered(arena, item, &written[index], None)),
        )),
        Value::Object(members) => {
            let order: Vec<_> = match fields {
                Some(Value::Array(keys)) if members.keys().is_sorted() => {
                    keys.iter().filter_map(Value::as_str).collect()
                }
                Some(_) => Vec::new(),
                None => ORDER.to_vec(),
            };
            let ranks: HashMap<_, _> = order.into_iter().zip(0..).collect();
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| ranks.get(key.as_str()).or(ranks.get("*")).unwrap_or(&usize::MAX));
            Literal::Object(arena.alloc_slice_fill_iter(members.into_iter().map(|(key, value)| {
                let fields = (fields.is_none() && key == "properties").then(|| &written["required"]);
                (key.as_str(), ordered(arena, value, &written[key], fields))
            })))
        }
    }
}
