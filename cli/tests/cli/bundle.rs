//! `bundle`: one file that gives the verdicts of its source.

use serde_json::{Value, json};

use crate::sample::samples;
use crate::tree::Tree;

#[test]
fn files_of_several_drafts_become_one() {
    let order = r#"{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "required": ["at"],
        "properties": {"at": {"$ref": "point.yaml"}, "next": {"$ref": "\u0023"}, "n": {"maximum": 1.50}}, "dependencies": {"n": ["next"]}}"#;
    let point = "$schema: http://json-schema.org/draft-04/schema#\ntype: array\nitems: [{minimum: 0, exclusiveMinimum: true}]\nadditionalItems: false\n";
    let tree = Tree::new(&[("order.json", order), ("point.yaml", point)]);
    let text = tree.run("bundle order.json", 0).stdout;
    assert!(text.contains("\"maximum\": 1.50") && !text.contains("point.yaml"), "{text}");
    let bundle: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(bundle["$schema"], "https://json-schema.org/draft/2020-12/schema");

    let oracle = jsonschema::validator_for(&bundle).unwrap();
    let wrong = [json!({"at": [0]}), json!({"at": [1, 2]}), json!({"at": [], "n": 1}), json!({"at": [], "next": {}})];
    for (documents, is_valid) in [(&samples(&bundle, 10, 0)[..], true), (&wrong, false)] {
        for document in documents {
            assert_eq!(oracle.is_valid(document), is_valid, "{document}");
            tree.run_with_input("validate order.json", document.to_string().as_bytes(), (!is_valid).into());
        }
    }
}

#[test]
fn a_library_keeps_its_names() {
    let api = "openapi: 3.0.3\ninfo: {title: pets, version: 1.0.0}\ncomponents:\n  schemas:\n    \
        Pet: {type: object, properties: {tag: {$ref: '#/components/schemas/Tag'}}}\n    Tag: {type: string, nullable: true}\n";
    let tree = Tree::new(&[("api.yaml", api)]);
    tree.run("bundle api.yaml --out all.json", 0);
    tree.run_with_input("validate all.json#Pet", br#"{"tag": null}"#, 0);
    tree.run_with_input("validate all.json#Pet", br#"{"tag": 1}"#, 1);
    let tag = tree.run("bundle api.yaml#Tag --json", 0).stdout;
    assert!(tag.lines().count() == 1 && !tag.contains("Pet"), "{tag}");
}
