//! `sample`: valid, seeded, varied, and reaching every branch.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::tree::Tree;

/// Documents that an independent validator accepts.
#[track_caller]
pub(crate) fn samples(schema: &Value, count: usize, seed: u64) -> Vec<Value> {
    let tree = Tree::new(&[("s.json", &schema.to_string())]);
    let lines = tree.run(&format!("sample s.json --count {count} --seed {seed}"), 0).stdout;
    let documents: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let oracle = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
    for document in &documents {
        assert!(oracle.is_valid(document), "{document}");
    }
    assert_eq!(documents.len(), count);
    documents
}

fn distinct(documents: &[Value], pointer: &str) -> usize {
    documents.iter().filter_map(|own| own.pointer(pointer)).map(Value::to_string).collect::<HashSet<_>>().len()
}

#[test]
fn values_vary_and_follow_the_seed() {
    let properties = json!({
        "code": {"type": "string", "pattern": "^[A-Z]{2}-\\d{3,5}$"},
        "secret": {"type": "string", "pattern": "(?<=a)b\\d{4}"},
        "name": {"type": "string", "minLength": 30, "maxLength": 40},
        "at": {"type": "string", "format": "date-time"},
        "id": {"type": "string", "format": "uuid"},
        "step": {"type": "integer", "multipleOf": 7, "exclusiveMaximum": 0},
        "share": {"type": "number", "minimum": 0, "maximum": 1},
        "tags": {"type": "array", "items": {"enum": ["a", "b", "c", "d"]}, "uniqueItems": true},
        "map": {"type": "object", "propertyNames": {"maxLength": 4}, "additionalProperties": {"type": "boolean"}},
    });
    let keys: Vec<_> = properties.as_object().unwrap().keys().filter(|&key| key != "secret").collect();
    let schema = json!({"type": "object", "properties": properties, "required": keys});
    let documents = samples(&schema, 60, 1);
    for key in keys {
        assert!(distinct(&documents, &format!("/{key}")) >= 12, "{key}");
    }
    assert_eq!(documents[..5], samples(&schema, 5, 1));
    assert_ne!(documents[..5], samples(&schema, 5, 2));
}

#[test]
fn documents_repeat_only_once_there_are_no_others() {
    let flag = json!({"type": "boolean"});
    let flags = json!({"type": "array", "prefixItems": [flag, flag, flag], "items": false, "minItems": 3});
    let documents = samples(&flags, 20, 0);
    assert_eq!((distinct(&documents[..8], ""), distinct(&documents, "")), (8, 8));
}

#[test]
fn rare_and_deep_branches_are_reached() {
    let tagged = |tag: usize| json!({"type": "object", "properties": {"kind": {"const": tag}}, "required": ["kind"]});
    let leaf = json!({"oneOf": (0..20).map(tagged).collect::<Vec<_>>()});
    let deep = (0..10).fold(leaf, |inner, _| json!({"type": ["object", "null"], "properties": {"in": inner}}));
    assert_eq!(distinct(&samples(&deep, 40, 0), &("/in".repeat(10) + "/kind")), 20);

    let case = |kind: &str| json!({"if": {"properties": {"kind": {"const": kind}}}, "then": {"required": [kind]}});
    let conditions = json!({
        "type": "object", "required": ["kind"], "properties": {"kind": {"type": "string"}},
        "allOf": [case("a"), case("b"), case("c")],
    });
    let documents = samples(&conditions, 12, 0);
    assert!(["a", "b", "c"].iter().all(|kind| documents.iter().any(|own| own["kind"] == *kind)));

    let labels = json!({"type": "object", "properties": {"label": {"enum": (0..30).collect::<Vec<_>>()}}});
    assert_eq!(distinct(&samples(&labels, 35, 0), "/label"), 30);
}

#[test]
fn a_schema_that_holds_itself_gives_small_documents() {
    let pair = json!({"type": "array", "items": {"$ref": "#"}, "minItems": 3});
    let documents = samples(&json!({"anyOf": [pair, {"type": "integer"}]}), 50, 0);
    assert!(documents.iter().all(|own| own.to_string().len() < 10_000) && distinct(&documents, "") > 30);
}

#[test]
fn a_schema_without_documents_is_an_error() {
    let tree = Tree::new(&[("s.json", r#"{"allOf": [{"type": "string"}, {"type": "null"}]}"#)]);
    assert!(tree.run("sample s.json", 2).stderr.contains("found no document"));
}
