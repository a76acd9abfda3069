//! `report`, as a user runs it.

use serde_json::json;

use crate::tree::Tree;

const SERVICE: (&str, &str) = ("schemas/driftlock.toml", "source = \"service\"");

fn page(tree: &Tree, flags: &str) -> String {
    tree.run(&format!("report --out out/page.html {flags}"), 0);
    tree.read("out/page.html")
}

/// The words of each row of the first table with a class, its cells set apart by `|`.
fn rows(page: &str, class: &str) -> Vec<String> {
    let table = page.split(&format!("<table class=\"{class}")).nth(1).unwrap();
    let body = table.split("<tbody>").nth(1).unwrap().split("</tbody>").next().unwrap();
    let words = |row: &str| -> String {
        let row = row.replace("<td", "|<td").replace("<small", " <small").replace("&quot;", "'");
        row.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
    };
    body.split_terminator("</tr>").map(words).collect()
}

#[test]
fn each_field_says_what_it_takes_and_what_null_means() {
    let variant = |kind, key: &str| json!({"type": "object", "properties": {"kind": {"const": kind}, key: {"type": "string"}}, "required": ["kind", key]});
    let schema = format!(
        r##"{{"type": "object", "required": ["due", "note", "pay"], "properties": {{
            "due": {{"anyOf": [{{"$ref": "#/$defs/Days"}}, {{"type": "null"}}], "x-null-means": "no deadline"}},
            "note": {{"type": ["string", "null"], "maxLength": 9, "x-sensitive": true}},
            "pay": {{"oneOf": [{}, {}]}},
            "next": {{"$ref": "#"}}
        }}, "$defs": {{"Days": {{"allOf": [{{"type": "integer", "minimum": 1, "maximum": 99}}, {{"maximum": 30}}]}}}}}}"##,
        variant("card", "number"),
        variant("cash", "till")
    );
    let page = page(&Tree::new(&[SERVICE, ("schemas/job/1.0.0.json", &schema)]), "");
    assert_eq!(
        rows(&page, "fields"),
        [
            "/due|integer or null 1 to 30|no deadline",
            "/note sensitive|string or null at most 9 characters|not stated",
            "/pay|object|never null",
            "/pay/kind when kind is 'card'|'card' |never null",
            "/pay/number when kind is 'card'|string|never null",
            "/pay/kind when kind is 'cash'|'cash' |never null",
            "/pay/till when kind is 'cash'|string|never null",
            "/next may be absent|object the same form as the whole answer|never null",
        ]
    );
}

#[test]
fn the_null_branch_of_a_union_may_say_what_it_means() {
    let branches = json!([{"type": "string"}, {"type": "boolean"}, {"type": "null", "x-null-means": "not asked"}]);
    let schema = json!({"type": "object", "required": ["a"], "properties": {"a": {"anyOf": branches}}});
    let page = page(&Tree::new(&[SERVICE, ("schemas/job/1.0.0.json", &schema.to_string())]), "");
    assert!(rows(&page, "fields")[0].ends_with("|not asked"));
}

#[test]
fn the_matrix_says_which_version_reads_which() {
    let tree = Tree::new(&[
        ("schemas/size/1.0.0.json", r#"{"enum": ["s", "m"]}"#),
        ("schemas/size/1.1.0.json", r#"{"enum": ["s", "m", "l"]}"#),
        ("schemas/size/2.0.0.json", r#"{"enum": ["s"]}"#),
    ]);
    assert_eq!(
        rows(&page(&tree, ""), "matrix"),
        [
            "1.0.0|the same version|✓reads all|✕refuses some",
            "1.1.0|✕refuses some|the same version|✕refuses some",
            "2.0.0|✓reads all|✓reads all|the same version",
        ]
    );
}

#[test]
fn samples_are_replayed_by_default_and_traffic_on_request() {
    let trace = json!({"driftlock_trace": 1, "contract": "size", "version": "1.0.0", "attempts": [{"code": "schema", "reply": "\"l\""}]});
    let tree = Tree::new(&[
        ("schemas/size/1.0.0.json", r#"{"enum": ["s", "m"]}"#),
        ("schemas/size/1.0.0.samples.jsonl", r#"{"valid": true, "data": "s"}"#),
        ("schemas/size/1.1.0.json", r#"{"enum": ["s", "m", "l"]}"#),
        ("schemas/tone/1.0.0.json", r#"{"enum": ["a", "b"]}"#),
        ("mixed.jsonl", &format!("{trace}\n{{\"reply\": \"Call 555-0142.\"}}")),
        ("plain.jsonl", r#"{"reply": "\"a\""}"#),
    ]);
    let valid = |page: &str| {
        rows(page, "chart outcomes").iter().map(|row| row.rsplit('|').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(valid(&page(&tree, "")), ["100.0% 1 of 1"]);
    assert_eq!(valid(&page(&tree, "--replay mixed.jsonl")), ["100.0% 1 of 1", "0.0% 0 of 1"]);
    let named = page(&tree, "--replay size=mixed.jsonl");
    assert_eq!(valid(&named), ["50.0% 1 of 2", "0.0% 0 of 2"]);
    assert!(!named.contains("555-0142"));

    for (argument, cause) in [
        ("plain.jsonl", "CONTRACT=plain.jsonl"),
        ("sise=plain.jsonl", "no contract `sise`"),
        ("none", "cannot read none"),
    ] {
        assert!(tree.run(&format!("report --out new.html --replay {argument}"), 2).stderr.contains(cause));
    }
    assert!(!tree.path("new.html").exists());
}

#[test]
fn the_headline_judges_each_reply_by_the_version_that_it_was_asked_for() {
    let trace = |version: &str, code: &str, reply: &str| json!({"driftlock_trace": 1, "contract": "size", "version": version, "attempts": [{"code": code, "reply": reply}]});
    let lines = [
        trace("1.0.0", "accepted", r#""s""#),
        trace("1.0.0", "accepted", r#""m""#),
        trace("1.0.0", "rule", r#""m""#),
        trace("0.9.0", "accepted", r#""tiny""#),
        json!({"reply": r#""small""#}),
    ];
    let tree = Tree::new(&[
        ("schemas/size/1.0.0.json", r#"{"enum": ["s", "m"]}"#),
        ("schemas/size/2.0.0.json", r#"{"enum": ["small", "medium"]}"#),
        ("schemas/tone/1.0.0.json", r#"{"enum": ["a", "b"]}"#),
        ("traces.jsonl", &lines.map(|line| line.to_string()).join("\n")),
    ]);
    let page = page(&tree, "--replay size=traces.jsonl");
    assert!(page.contains("<dt>valid</dt><dd>80.0%") && rows(&page, "overview")[0].ends_with("|80.0%"));
    assert_eq!(
        rows(&page, "chart\"><caption>Valid, by the version"),
        ["2.0.0||100.0% 1 of 1", "1.0.0||66.7% 2 of 3", "0.9.0 not in this folder, so as recorded||100.0% 1 of 1"]
    );
    assert!(rows(&page, "chart outcomes")[0].ends_with("|20.0% 1 of 5"));
}

#[test]
fn a_sample_whose_reply_gives_another_value_is_shown() {
    let tree = Tree::new(&[
        ("schemas/size/1.0.0.json", r#"{"enum": ["s", "m"]}"#),
        ("schemas/size/1.0.0.samples.jsonl", r#"{"valid": true, "data": "s", "reply": "\"m\""}"#),
    ]);
    assert_eq!(rows(&page(&tree, ""), "chart\"><caption>Documents with"), ["valid, but another value on line 1||1"]);
}

#[test]
fn models_stand_side_by_side_with_their_rule_failures_and_the_tools_risks() {
    let schema = r#"{"type": "object", "properties": {"sum": {"type": "integer"}, "to": {"type": "string"}},
        "required": ["sum", "to"], "additionalProperties": false}"#;
    let call = |model, state, attempt| json!({"driftlock_trace": 1, "contract": "pay", "version": "1.0.0", "gen_ai.request.model": model, "state": state, "attempts": [attempt], "expected": {"sum": 5}});
    let issue = json!({"path": "/to", "code": "misquote", "rule": "x-quotes"});
    let lines = [
        call("large", "accepted", json!({"code": "accepted", "reply": r#"{"sum": 5, "to": "a"}"#})),
        call("small", "review", json!({"code": "rule", "reply": r#"{"sum": 5, "to": "b"}"#, "issues": [issue]})),
    ];
    let settings = "[tools.find]\nrisk = 'read'\n[tools.pay]\nrisk = 'irreversible'\n\
        [tool_sets.desk]\ntools = ['pay']\nproviders = ['mcp']";
    let tree = Tree::new(&[
        ("schemas/driftlock.toml", settings),
        ("schemas/find/1.0.0.json", schema),
        ("schemas/pay/1.0.0.json", schema),
        ("traces.jsonl", &lines.map(|line| line.to_string()).join("\n")),
    ]);
    let page = page(&tree, "--replay traces.jsonl");
    assert_eq!(rows(&page, "scores")[1], "/sum missed on line 2|100.0%  1 of 1|0.0%  0 of 1|50.0%  1 of 2");
    assert_eq!(rows(&page, "chart\"><caption>Rule failures"), ["/to misquote, on line 2||1"]);
    assert!(page.contains("<dt>went to review</dt><dd>50.0%"));
    let tools = rows(&page, "overview tools");
    assert!(tools[0].starts_with("pay 1.0.0|irreversible") && tools[0].ends_with("|desk"), "{tools:?}");
    assert_eq!(tools[1], "find 1.0.0|read Changes nothing.|no set");
}

#[test]
fn text_stays_text_and_the_page_loads_nothing() {
    let hostile = "\"><script src=//a>`</style><img>`\u{202e}\u{1b}";
    let version = |values| {
        let property =
            json!({"enum": values, "description": hostile, "x-null-means": hostile, "pattern": "<script>|.*"});
        json!({"description": hostile, "type": "object", "properties": {hostile: property}}).to_string()
    };
    let attempts = json!([{"code": "accepted", "reply": json!({hostile: hostile}).to_string()}]);
    let trace = |model| json!({"driftlock_trace": 1, "contract": "odd", "version": hostile, "gen_ai.request.model": model, "attempts": attempts});
    let tree = Tree::new(&[
        SERVICE,
        ("schemas/odd/1.0.0.json", &version(json!(["a", null]))),
        ("schemas/odd/2.0.0.json", &version(json!(["a", null, hostile]))),
        ("traces.jsonl", &format!("{}\n{}", trace(hostile), trace("m"))),
    ]);
    let page = page(&tree, "--replay traces.jsonl");
    assert!(page.matches("&lt;script").count() > 8);
    for active in ["<script", "<img", "<link", "url(", "@import", "\u{202e}", "\u{1b}"] {
        assert!(!page.contains(active), "{active}");
    }
    assert_eq!(page.matches("</style>").count(), 1);
}

#[test]
fn shared_definitions_do_not_multiply_the_page() {
    let level = |index: usize| {
        let next =
            if index == 40 { json!({"type": "null"}) } else { json!({"$ref": format!("#/$defs/L{}", index + 1)}) };
        (format!("L{index}"), json!({"type": "object", "properties": {"a": next, "b": next}}))
    };
    let schema = json!({"$ref": "#/$defs/L0", "$defs": (0..=40).map(level).collect::<serde_json::Map<_, _>>()});
    let tree = Tree::new(&[
        SERVICE,
        ("schemas/wide/1.json", &schema.to_string()),
        ("schemas/wide/1.samples.jsonl", r#"{"valid": true, "data": {}}"#),
    ]);
    assert!(page(&tree, "").contains("more fields than are listed"));
}
