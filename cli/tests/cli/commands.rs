//! `check`, `generate` and `validate`, as a user runs them.

use serde_json::{Value, json};

use crate::tree::Tree;

const SIZE: &str = r#"{"type": "object", "properties": {"n": {"type": "integer", "maximum": 5}}, "required": ["n"], "additionalProperties": false}"#;

fn verdicts(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_exit_status_tells_fine_from_findings_from_failure() {
    let tree = Tree::new(&[("schemas/size/1.json", SIZE), ("bad/size/1.json", "{")]);
    assert!(tree.run("check", 0).stderr.contains("advice[no_description]"));
    assert!(tree.run("driftlock check schemas", 0).stderr.contains("Checked 1 version"));
    assert!(tree.run("check bad", 1).stderr.contains("size/1.json:1:2"));
    assert!(tree.run("check nowhere", 2).stderr.contains("no schemas folder"));
    assert!(tree.run("validate bad/size/1.json", 2).stderr.contains("invalid_json"));
    assert!(tree.run("validate schemas/size/1.json missing.json", 2).stderr.contains("missing.json"));
}

#[test]
fn checked_in_code_is_guarded() {
    let tree = Tree::new(&[("schemas/size/1.json", SIZE)]);
    let (generate, check) =
        ("generate schemas --out src/contracts.rs", "generate schemas --out src/contracts.rs --check");
    tree.run(check, 1);
    tree.run(generate, 0);
    let code = tree.read("src/contracts.rs");
    assert!(code.starts_with("// @generated") && !code.contains(tree.path("").to_str().unwrap()));

    tree.write("src/contracts.rs", &code.replace('\n', "\r\n"));
    tree.run(check, 0);
    tree.write("schemas/size/1.json", &SIZE.replace('5', "6"));
    assert!(tree.run(check, 1).stderr.contains("out of date"));
    assert_eq!(tree.read("src/contracts.rs"), code.replace('\n', "\r\n"));
}

#[test]
fn each_document_gets_one_line_of_json() {
    let tree = Tree::new(&[("size.json", SIZE), ("good.json", "\u{feff}{\r\n\"n\": 1\r\n}\r\n")]);
    assert_eq!(
        verdicts(&tree.run("validate size.json good.json --json", 0).stdout),
        [json!({"valid": true, "issues": []})]
    );

    let lines = b"\xef\xbb\xbf{\"n\": 1}\r\n\r\n{\"n\": 9}\n  \n\"\xff\"\n{\"n\":";
    let output = tree.run_with_input("validate size.json --jsonl --json", lines, 1).stdout;
    let codes: Vec<_> = verdicts(&output).iter().map(|verdict| verdict["issues"][0]["code"].clone()).collect();
    assert_eq!(json!(codes), json!([null, "maximum", "syntax", "cut_off"]));
    let numbers: Vec<_> = verdicts(&output).iter().map(|verdict| verdict["line"].clone()).collect();
    assert_eq!(json!(numbers), json!([null, 3, 5, 6]));
    assert!(tree.run_with_input("validate size.json --jsonl", lines, 1).stdout.starts_with("standard input:3: "));
}

#[test]
fn an_overlong_line_is_refused_and_the_rest_is_read() {
    let tree = Tree::new(&[("any.json", "true"), ("driftlock.toml", "[limits]\nmax_bytes = 8")]);
    let output = tree
        .run_with_input("validate any.json --jsonl --json", b"12345678\r\n123456789\n12345678901234567890\n1", 1)
        .stdout;
    let valid: Vec<_> = verdicts(&output).iter().map(|verdict| verdict["valid"] == true).collect();
    assert_eq!(valid, [true, false, false, true]);
}

#[test]
fn flags_say_how_a_schema_is_read() {
    let tree = Tree::new(&[
        ("day.json", r#"{"$ref": "https://example.com/date.json"}"#),
        ("saved/date.json", r#"{"format": "date"}"#),
    ]);
    let validate = |flags: &str, status| tree.run_with_input(&format!("validate day.json{flags}"), b"\"soon\"", status);
    validate("", 2);
    validate(" --url https://example.com/=saved", 1);
    validate(" --url https://example.com/=saved --formats annotate", 0);
}

#[test]
fn a_mended_reply_gives_its_repairs_and_its_exact_value_on_one_line() {
    let tree = Tree::new(&[("size.json", SIZE), ("reply.txt", "```\r\n{\r\n  n: -9007199254740993\r\n}")]);
    tree.run("validate size.json reply.txt", 1);
    assert!(tree.run("validate size.json reply.txt --reply", 0).stdout.contains("mended bare_key at line 3, column 3"));

    let output = tree.run("validate size.json reply.txt --reply --json", 0).stdout;
    let verdict: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((output.lines().count(), &verdict["value"]), (1, &json!({"n": -9_007_199_254_740_993_i64})));
    assert_eq!(verdict["repairs"][1], json!({"kind": "bare_key", "offset": 10, "line": 3, "column": 3}));
}

#[test]
fn each_refusal_has_its_code() {
    let tree = Tree::new(&[("size.json", SIZE)]);
    let said =
        tree.run_with_input("validate size.json --reply --jsonl --json", b"No.\n{n: 1\n{n: '1'}\n{n: 1} {n: 2}", 1);
    let codes =
        said.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["issues"][0]["code"].take());
    assert_eq!(codes.collect::<Vec<_>>(), ["no_json", "cut_off", "type", "several_answers"]);
}

#[test]
fn nested_unevaluated_keywords_do_not_double_the_work() {
    let wrap = |(schema, document): (Value, Value), _| {
        let branches = json!([{"properties": {"a": schema}}, {"required": ["z"]}]);
        (json!({"anyOf": branches, "unevaluatedProperties": false}), json!({"a": document}))
    };
    let (schema, document) = (0..50).fold((json!({"type": "string"}), json!("x")), wrap);
    let (schema, good) = (schema.to_string(), document.to_string());
    let tree = Tree::new(&[("nest.json", &schema), ("good.json", &good), ("bad.json", &good.replace(r#""x""#, "1"))]);
    tree.run("validate nest.json good.json", 0);
    tree.run("validate nest.json bad.json", 1);
}
