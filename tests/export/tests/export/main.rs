//! Schemas as each provider takes them.

mod constants;
mod limits;
mod patterns;
mod properties;
#[path = "../../../random/build/schemas.rs"]
mod random_schemas;
mod spelling;

use std::fs;

use driftlock::Provider;
use driftlock_build::{Arena, Diagnostic, Exported, Purpose, Schema, SchemaOptions};
use serde_json::{Value, json};

/// Exports the text of a schema, and holds what is sent against the provider's subset.
#[track_caller]
fn export_as(schema: &str, provider: Provider, purpose: Purpose) -> Result<Exported, Box<Diagnostic>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my answer.json");
    fs::write(&path, schema).unwrap();
    let arena = Arena::default();
    let loaded = Schema::load(&arena, path, &SchemaOptions::default());
    let exported = loaded.value.unwrap_or_else(|| panic!("{:?}", loaded.diagnostics)).export(provider, purpose)?;
    let verdict = export_tests::check_subset(provider, purpose == Purpose::Tool, &parse(&exported.schema));
    assert_eq!(verdict, Ok(()), "{provider}: {}", exported.schema);
    Ok(exported)
}

#[track_caller]
fn export(schema: &Value, provider: Provider) -> Result<Exported, Box<Diagnostic>> {
    export_as(&schema.to_string(), provider, Purpose::Output)
}

/// What is sent for a schema that is the one property of an object.
#[track_caller]
fn sent(schema: &Value, provider: Provider) -> Value {
    parse(&export(&closed(&json!({"p": schema})), provider).unwrap().schema)["properties"]["p"].take()
}

/// An object that needs exactly these properties.
fn closed(properties: &Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

#[track_caller]
fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
