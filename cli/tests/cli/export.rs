//! `export`, as a user runs it.

use serde_json::{Value, json};

use crate::tree::Tree;

const TAGS: &str = r#"{"type": "array", "items": {"type": "string", "maxLength": 8}, "maxItems": 3}"#;

#[test]
fn the_request_goes_to_standard_output_and_the_rest_beside_it() {
    let tree = Tree::new(&[("schemas/tags/1.0.0.json", TAGS)]);
    let plain = tree.run("export schemas/tags/1.0.0.json --provider openai", 0);
    assert!(plain.stderr.contains("maxLength: 8") && plain.stderr.contains("Wrapped"), "{}", plain.stderr);

    let report: Value =
        serde_json::from_str(&tree.run("export schemas/tags/1.0.0.json --provider openai --json", 0).stdout).unwrap();
    assert_eq!(report["request"], serde_json::from_str::<Value>(&plain.stdout).unwrap());
    let format = &report["request"]["response_format"]["json_schema"];
    assert_eq!((&format["name"], &format["schema"]), (&json!("tags"), &report["schema"]));
    assert_eq!((&report["moved"][0]["pointer"], &report["moved"][0]["value"]), (&json!("/items"), &json!(8)));
    assert_eq!((&report["wrapped"], &report["counts"]["constraints"]), (&json!(true), &json!(1)));
    assert!((40..100).contains(&report["tokens"].as_u64().unwrap()), "{report}");
}

#[test]
fn a_refusal_is_a_finding_and_a_bad_call_is_a_failure() {
    let tree = Tree::new(&[("open.json", r#"{"type": "object"}"#), ("broken.json", "{")]);
    let refused = tree.run("export open.json --provider anthropic --tool --json", 1);
    assert!(refused.stdout.is_empty() && refused.stderr.contains("open.json:1:1"), "{}", refused.stderr);
    assert!(tree.run("export open.json --provider opnai", 2).stderr.contains("openai"));
    tree.run("export broken.json --provider openai", 2);
}
