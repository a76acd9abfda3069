//! A refusal leads to the mistake: in a union, and in a file that is not quite JSON.

use serde_json::{Value, json};

use crate::tree::Tree;

/// The path, the code and the expectation of each issue.
#[track_caller]
fn issues(schema: &Value, document: &Value) -> Vec<String> {
    let tree = Tree::new(&[("s.json", &schema.to_string()), ("d.json", &document.to_string())]);
    let verdict: Value = serde_json::from_str(&tree.run("validate s.json d.json --json", 1).stdout).unwrap();
    let line = |issue: &Value| {
        let [path, code, message] = ["path", "code", "message"].map(|key| issue[key].as_str().unwrap());
        format!("{path} {code} {}", message.split(", found").next().unwrap())
    };
    verdict["issues"].as_array().unwrap().iter().map(line).collect()
}

fn object(properties: &Value) -> Value {
    let keys: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": keys})
}

#[test]
fn the_branch_that_names_the_keys_is_reported() {
    let (text, count) = (json!({"type": "string"}), json!({"type": "integer"}));
    let card = object(&json!({"number": text, "month": count, "holder": object(&json!({"name": text}))}));
    let schema = json!({"oneOf": [object(&json!({"iban": text})), card]});
    assert_eq!(
        issues(&schema, &json!({"number": 4, "month": "May", "holder": {}})),
        [
            "/holder/name missing_key expected the key `name`",
            "/month type expected an integer",
            "/number type expected a string"
        ]
    );

    let lists = json!({"anyOf": [{"items": schema["oneOf"][0]}, {"items": schema["oneOf"][1]}]});
    let without_month = json!([{"number": "4", "holder": {"name": "A"}}]);
    assert_eq!(issues(&lists, &without_month), ["/0/month missing_key expected the key `month`"]);
}

#[test]
fn a_label_outweighs_keys_and_a_misspelt_one_does_not_hide_its_union() {
    let action = |name: &str, key: &str| object(&json!({"action": {"const": name}, key: {"type": "string"}}));
    let event = |key: &str, [one, other]: [&str; 2]| json!({"oneOf": [action(one, key), action(other, key)]});
    let schema = json!({"oneOf": [event("label", ["made", "gone"]), event("issue", ["opened", "closed"]), object(&json!({"ref": {}}))]});
    assert_eq!(
        issues(&schema, &json!({"action": "opened", "label": "x"})),
        ["/issue missing_key expected the key `issue`"]
    );
    assert_eq!(
        issues(&schema, &json!({"action": "opnd", "issue": "x"})),
        [r#"/action enum expected one of "opened", "closed""#]
    );
}

#[test]
fn a_tag_that_may_be_left_out_is_not_asked_for() {
    let branch = |tag: &str, key: &str| json!({"type": "object", "properties": {"kind": {"const": tag}, key: {"type": "integer"}}, "required": [key]});
    let schema = json!({"anyOf": [branch("a", "left"), branch("b", "right")]});
    assert_eq!(issues(&schema, &json!({"right": "x"})), ["/right type expected an integer"]);
}

#[test]
fn equally_close_branches_are_all_named() {
    let keys = json!({"oneOf": [{"required": ["id"]}, {"required": ["name"]}]});
    assert_eq!(issues(&keys, &json!({})), [" no_match expected the key `id`, or the key `name`"]);
    let ranges = json!({"anyOf": [{"maximum": 10}, {"minimum": 100}]});
    assert_eq!(issues(&ranges, &json!(50)), [" no_match expected at most 10, or at least 100"]);
    let of = |kind: &str| object(&json!({"id": {"type": kind}}));
    let types = json!({"anyOf": [of("string"), of("boolean")]});
    assert_eq!(issues(&types, &json!({"id": 1})).len(), 1);
    assert!(["string", "boolean"].iter().all(|kind| issues(&types, &json!({"id": 1}))[0].contains(kind)));
}

#[test]
fn text_that_only_looks_like_json_is_named() {
    let tree = Tree::new(&[("s.json", "{}")]);
    let utf_16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let cases = [
        (b"// note\n{}".to_vec(), "a comment"),
        (b"{\"a\": 1 /* note */}".to_vec(), "a comment"),
        (b"{} # note".to_vec(), "a comment"),
        (b"```json\n{}\n```".to_vec(), "code fence"),
        (utf_16("\u{feff}{}", u16::to_le_bytes), "UTF-16"),
        (utf_16("{}", u16::to_le_bytes), "UTF-16"),
        (utf_16("[\"é\"]", u16::to_be_bytes), "UTF-16"),
    ];
    for (bytes, cause) in cases {
        assert!(tree.run_with_input("validate s.json", &bytes, 1).stdout.contains(cause), "{cause}");
        std::fs::write(tree.path("bad.json"), bytes).unwrap();
        assert!(tree.run("validate bad.json s.json", 2).stderr.contains(cause), "{cause}");
    }
    tree.run_with_input("validate s.json", br#"["// no", "```"]"#, 0);
}

#[test]
fn lines_that_are_no_documents_are_explained() {
    let tree = Tree::new(&[("s.json", "{}"), ("one.jsonl", "{}\n"), ("none.jsonl", "\r\n\n")]);
    let said = tree.run_with_input("validate s.json --jsonl", b"{\r\n  \"a\": 1\r\n}\r\n", 1);
    assert!(said.stderr.contains("standard input:1 starts a document that is pretty-printed"), "{}", said.stderr);
    assert!(tree.run_with_input("validate s.json --jsonl", b"[\n{},\n{}\n]", 1).stderr.contains("pretty-printed"));
    assert!(!tree.run_with_input("validate s.json --jsonl", b"{\"a\":\n{}\n", 1).stderr.contains("pretty"));

    for options in ["", "--jsonl", "--yaml", "--reply", "--jsonl --reply"] {
        tree.run(&format!("validate s.json {options}"), 1);
    }
    assert!(tree.run("validate s.json --jsonl one.jsonl none.jsonl", 1).stdout.starts_with("none.jsonl: "));
}
