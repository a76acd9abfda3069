//! The settings of tools and tool sets.

use crate::{NOTE, Outcome, build};

const SET: &str = "[tool_sets.desk]\nproviders = [\"anthropic\"]\n";

fn with_note(settings: &str) -> Outcome {
    build(&[
        ("note/1.0.0.json", NOTE),
        ("note/2.0.0.json", &NOTE.replace("text", "body")),
        ("driftlock.toml", settings),
    ])
}

#[test]
fn each_mistake_is_one_error_at_its_setting() {
    let read = "[tools.note]\nrisk = \"read\"\n";
    let cases = [
        ("[tools.note]".to_owned(), "1:1", "missing field `risk`"),
        ("[tools.note]\nrisk = \"raed\"".to_owned(), "2:8", "did you mean `read`?"),
        ("[tools.notes]\nrisk = \"read\"".to_owned(), "1:8", "did you mean `note`?"),
        (format!("{read}version = \"3.0.0\""), "3:11", "use one of: 1.0.0, 2.0.0"),
        (format!("{read}result = \"receipt\""), "3:10", "there is no contract `receipt`"),
        (format!("{read}result_version = \"1.0.0\""), "3:18", "has no result contract"),
        (format!("{read}confirm_within_minutes = 5"), "3:26", "nobody is asked"),
        (format!("{read}{SET}tools = [\"note\", \"note\"]"), "5:18", "listed twice"),
        (format!("{SET}tools = [\"note\"]"), "3:10", "add `[tools.note]`"),
        (format!("{SET}tools = []"), "1:12", "has 0 tools"),
        (format!("{read}[tool_sets.desk]\ntools = [\"note\"]"), "3:12", "for no provider"),
    ];
    for (settings, place, words) in cases {
        let outcome = with_note(&settings);
        assert_eq!(outcome.errors(), [format!("bad_setting driftlock.toml:{place}")], "{settings}");
        assert!(outcome.text().contains(words), "{}", outcome.text());
    }
}

#[test]
fn a_tool_is_the_newest_version_unless_one_is_named_and_changes_nothing_else() {
    let plain = with_note("");
    assert!(!plain.code().contains("driftlock_llm"));
    for (setting, module) in [("", "v2_0_0"), ("version = \"1.0.0\"", "v1_0_0")] {
        let outcome = with_note(&format!("[tools.note]\nrisk = \"write\"\n{setting}\n{SET}tools = [\"note\"]"));
        // The code of the contracts holds their fingerprints.
        let added = outcome.code().strip_prefix(plain.code()).unwrap();
        assert!(added.contains(&format!("::driftlock_llm::tools::Tool for super::note::{module}::Note")), "{added}");
    }
}

#[test]
fn a_tool_that_would_be_passed_undeclared_keys_is_refused_whatever_its_source() {
    let nested = r#"{"type": "object", "properties": {"to": {"type": "object"}}, "additionalProperties": false}"#;
    let settings = ("driftlock.toml", "source = \"service\"\n[tools.send]\nrisk = \"read\"");
    for (schema, place) in [(nested, "1:41"), ("{}", "1:1"), (&NOTE.replace("false", "true"), "1:1")] {
        let outcome = build(&[("send/1.0.0.json", schema), settings]);
        assert_eq!(outcome.errors(), [format!("open_object send/1.0.0.json:{place}")]);
    }
    assert!(
        build(&[("send/1.0.0.json", &nested.replace("\"object\"}}", "\"string\"}}")), settings]).errors().is_empty()
    );
}

#[test]
fn an_arguments_digest_follows_what_it_accepts_and_nothing_else() {
    let schema = r##"{"type": "object", "description": "Sends.", "required": ["to", "body"], "additionalProperties": false,
        "properties": {"to": {"$ref": "#/$defs/place"}, "body": {"type": "string", "maxLength": 9, "title": "Text"}},
        "$defs": {"place": {"type": "object", "additionalProperties": false, "properties": {"box": {"enum": [1, 2]}}}}}"##;
    let entries = |schema: &str| -> Vec<String> {
        let settings = ("driftlock.toml", "source = \"service\"\n[tools.send]\nrisk = \"read\"");
        let outcome = build(&[("send/1.0.0.json", schema), settings]);
        let list = outcome.code().split_once("arguments!(Send { ").unwrap().1.split_once(" })").unwrap().0;
        list.split(", ").map(str::to_owned).collect()
    };
    // Users' code holds these, so they may never change.
    let before = entries(schema);
    assert_eq!(before, [r#"to: \"491481\""#, r#"body: \"62f72a\""#]);
    let edits: [(_, _, &[&str]); 12] = [
        ("Sends.", "Posts.", &[]),
        ("Text", "Words", &[]),
        (r#""type": "string", "maxLength": 9"#, r#""maxLength":9.0,"type":"string""#, &[]),
        (r#"["to", "body"]"#, r#"["body", "to"]"#, &[]),
        ("9", "10", &["body"]),
        (r#"["to", "body"]"#, r#"["to"]"#, &["body"]),
        ("[1, 2]", "[1, 2, 3]", &["to"]),
        ("box", "crate", &["to"]),
        (r#"{"box""#, r#"{"floor": {"type": "null"}, "box""#, &["to"]),
        (r#"{"to""#, r#"{"type": {"type": "boolean"}, "to""#, &["type"]),
        (r#""description""#, r#""allOf": [{"properties": {"body": {"minLength": 1}}}], "description""#, &["body"]),
        (r#""description""#, r#""not": {"required": ["to", "x"]}, "description""#, &["self"]),
    ];
    for (from, to, expected) in edits {
        let after = entries(&schema.replacen(from, to, 1));
        let changed = after.iter().filter(|entry| !before.contains(entry));
        assert_eq!(changed.map(|entry| entry.split_once(':').unwrap().0).collect::<Vec<_>>(), expected, "{to}");
    }
}

#[test]
fn a_set_is_held_to_the_limits_on_a_whole_request() {
    let errors = |count: usize, schema: &str, provider: &str| {
        let names: Vec<_> = (0..count).map(|number| format!("t{number}")).collect();
        let tools: Vec<_> = names.iter().map(|name| format!("{name}.risk = \"read\"\n")).collect();
        let settings =
            format!("[tool_sets.desk]\nproviders = [\"{provider}\"]\ntools = {names:?}\n[tools]\n{}", tools.concat());
        let paths: Vec<_> = names.iter().map(|name| format!("{name}/1.0.0.json")).collect();
        let files: Vec<_> =
            paths.iter().map(|path| (&**path, schema)).chain([("driftlock.toml", &*settings)]).collect();
        let outcome = build(&files);
        outcome.errors().iter().map(|_| outcome.text()).collect::<String>()
    };
    assert_eq!(errors(20, NOTE, "anthropic"), "");
    assert!(errors(21, NOTE, "anthropic").contains("at most 20 strict tools"));
    assert_eq!(errors(21, NOTE, "openai"), "");
    let nullable = NOTE.replace(r#""string""#, r#"["string", "null"]"#);
    assert!(errors(17, &nullable, "anthropic").contains("at most 16 unions"));
    assert!(errors(129, NOTE, "mcp").contains("list from 1 to 128"));
}

#[test]
fn a_tool_that_is_not_strict_is_sent_whole_and_counts_toward_no_limit() {
    let map = r#"{"type": "object", "additionalProperties": false, "required": ["counts"],
        "properties": {"counts": {"type": "object", "additionalProperties": {"type": "integer", "maximum": 9}}}}"#;
    let with = |schema: &str, count: usize, strict: bool| {
        let names: Vec<_> = (0..count).map(|index| format!("t{index}")).collect();
        let tools: Vec<_> =
            names.iter().map(|name| format!("{name} = {{ risk = 'read', strict = {strict} }}")).collect();
        let set = format!("[tool_sets.desk]\nproviders = ['openai', 'anthropic']\ntools = {names:?}");
        let settings = format!("source = 'service'\n[tools]\n{}\n{set}", tools.join("\n"));
        let paths: Vec<_> = names.iter().map(|name| format!("{name}/1.0.0.json")).collect();
        let files = paths.iter().map(|path| (path.as_str(), schema));
        build(&files.chain([("driftlock.toml", settings.as_str())]).collect::<Vec<_>>())
    };
    assert!(with(map, 1, true).text().contains("or set `strict = false` under `[tools.t0]`"));
    assert!(with(NOTE, 21, true).text().contains("at most 20 strict tools"));
    let loose = with(map, 21, false);
    assert_eq!(loose.code().matches(r#""strict":false"#).count(), 42);
    assert!(loose.code().contains(r#""maximum":9"#) && !loose.code().contains("is_wrapped: true"));

    // Neither provider takes `not` at the root.
    let negated = map.replacen('{', r#"{"not": {"required": ["counts", "other"]},"#, 1);
    assert_eq!(with(&negated, 1, false).code().matches("is_wrapped: true").count(), 2);
}
