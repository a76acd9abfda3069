//! `replay`, as a user runs it.

use serde_json::{Value, json};

use crate::tree::{Tree, json_lines};

const PHONE: &str = "555-0142";

/// Version 2 lowers `size`'s maximum and adds the kind `c`.
fn tree() -> Tree {
    let schema = |maximum: u32, kinds: Value| {
        let properties = json!({
            "kind": {"enum": kinds},
            "size": {"type": ["integer", "null"], "maximum": maximum},
            "illness": {"enum": [PHONE, "none", null], "x-sensitive": true},
            "lines": {"type": "array", "items": {"properties": {"price": {"type": "number"}}}},
            "tags": {"additionalProperties": {"type": "boolean"}},
        });
        json!({"type": "object", "properties": properties, "required": ["kind"], "additionalProperties": false})
            .to_string()
    };
    Tree::new(&[
        ("job/1.0.0.json", &schema(9, json!(["a", "b"]))),
        ("job/2.0.0.json", &schema(5, json!(["a", "b", "c"]))),
    ])
}

#[track_caller]
fn replay(lines: &[Value], flags: &str, status: i32) -> Value {
    let line = format!("replay job/2.0.0.json - --json {flags}");
    serde_json::from_str(&tree().run_with_input(&line, json_lines(lines).as_bytes(), status).stdout).unwrap()
}

fn reply(text: &str) -> Value {
    json!({"reply": text})
}

fn trace(attempts: &Value) -> Value {
    json!({"driftlock_trace": 1, "contract": "job", "version": "1.0.0", "state": "accepted", "new_key": [1], "attempts": attempts})
}

fn with(mut line: Value, key: &str, value: Value) -> Value {
    line[key] = value;
    line
}

fn counts(report: &Value) -> Value {
    json!(["total", "parsed", "mended", "valid", "expected", "correct"].map(|key| &report[key]))
}

fn failures(report: &Value) -> Value {
    let row = |failure: &Value| json!([failure["path"], failure["code"], failure["lines"]]);
    report["failures"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn replies_samples_and_traces_are_counted_together() {
    let lines = [
        reply(r#"{"kind": "a"}"#),
        json!({"reply": "```json\n{kind: 'b', size: 4.0}\n```", "expected": {"size": 4, "kind": "b"}}),
        json!({"valid": true, "reply": r#"{"kind": "b"}"#, "data": {"kind": "a"}}),
        json!({"reply": "I cannot say.", "expected": {"kind": "a"}}),
        json!({"valid": true, "data": {"kind": "a", "size": 7}}),
        trace(
            &json!([{"code": "schema", "reply": r#"{"kind": "c"}"#}, {"code": "accepted", "reply": r#"{"kind": "a"}"#}]),
        ),
    ];
    let report = replay(&lines, "", 0);
    assert_eq!(counts(&report), json!([7, 6, 1, 5, 3, 1]));
    assert_eq!(report["incorrect"]["lines"], json!([3]));
    assert_eq!(report["repairs"], json!({"bare_key": 1, "code_fence": 1, "single_quotes": 1}));
    assert_eq!(failures(&report), json!([["", "no_json", [4]], ["/size", "maximum", [5]]]));
    let changes = &report["since_recorded"];
    assert_eq!([&changes["now_invalid"]["lines"], &changes["now_valid"]["lines"]], [&json!([5]), &json!([6])]);
    assert_eq!(report["rates"]["correct"], 1.0 / 3.0);
}

#[test]
fn a_trace_is_judged_only_where_it_has_an_answer() {
    let good = r#"{"kind": "a"}"#;
    let usage = |code, input, output| json!({"code": code, "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output});
    let lines = [
        trace(&json!([{"code": "cut_off", "reply": good}, {"code": "transient_error"}, {"code": "refusal"}])),
        trace(&json!([{"code": "tool_calls", "reply": good}])),
        trace(&json!([usage("cut_off", 100, 10), usage("schema", 200, 20), usage("accepted", 300, 30)])),
        trace(&json!([{"code": "blocked"}])),
        with(trace(&json!([{"code": "accepted", "reply": good}])), "contract", json!("other")),
        with(trace(&json!([{"code": "accepted", "reply": r#"{"value": {"kind": "a"}}"#}])), "wrapped", json!(true)),
        trace(&json!([{"code": "rule", "reply": good}])),
        json!({"driftlock_trace": 1, "attempts": [{"code": "tool_calls"}], "state": "tool_calls"}),
    ];
    let report = replay(&lines, "", 0);
    assert_eq!(counts(&report), json!([4, 2, 0, 1, 0, 0]));
    assert_eq!(failures(&report), json!([["", "cut_off", [1]], ["", "refusal", [1]], ["", "rule", [7]]]));
    assert_eq!(report["passed_over"], json!({"not_captured": 2, "other_contracts": 2, "no_answer": 2}));
    // The command has no rules, so it cannot say that a reply which broke one is valid now.
    assert_eq!(report["since_recorded"]["now_valid"]["count"], 0);
    let reasks = &report["reasks"];
    assert_eq!(
        json!([reasks["input_tokens"], reasks["output_tokens"], reasks["tokens"]["total"]]),
        json!([500, 50, 660])
    );
    assert_eq!(reasks["calls"], json!({"count": 2, "total": 6, "rate": 2.0 / 6.0}));

    assert_eq!(replay(&lines, "--contract other", 0)["total"], 1);
    assert!(replay(&lines[2..3], "", 1)["findings"][0].as_str().unwrap().contains("no raw replies"));
    replay(&lines[2..3], "--max-reask-tokens 84%", 0);
    replay(&lines[2..3], "--max-reask-tokens 83%", 1);
    replay(&lines[2..3], "--max-reask-tokens 84% --min-valid 0", 1);
}

#[test]
fn replies_to_another_version_are_first_shown_under_their_own() {
    let old = trace(
        &json!([{"code": "rule", "reply": r#"{"kind": "b"}"#}, {"code": "accepted", "reply": r#"{"kind": "a", "size": 8}"#}]),
    );
    let report = replay(std::slice::from_ref(&old), "", 0);
    assert_eq!(
        json!([report["valid"], report["as_recorded"]]),
        json!([0, {"1.0.0": {"count": 1, "total": 2, "rate": 0.5}}])
    );
    let text =
        |version| tree().run_with_input(&format!("replay job/{version}.json -"), old.to_string().as_bytes(), 0).stdout;
    assert_eq!(text("2.0.0").lines().nth(1), Some("  50.0%  1 of 2  1.0.0"));
    assert!(text("1.0.0").starts_with("job 1.0.0"));
}

#[test]
fn a_count_of_tokens_is_read_or_refused_but_never_dropped() {
    let retried = |tokens| {
        trace(&json!([{"code": "empty"}, {"code": "empty", "reply": "", "gen_ai.usage.input_tokens": tokens}]))
    };
    let report = replay(&[json!(310.0), json!(null), json!("310"), json!(-1), json!(0.5)].map(retried), "", 1);
    assert_eq!([&report["reasks"]["input_tokens"], &report["damaged"]["count"]], [310, 3]);
}

#[test]
fn two_versions_are_compared_document_by_document() {
    let lines =
        [r#"{"kind":"a","size":7}"#, r#"{"kind":"c","size":null}"#, r#"{"kind":"a","size":1}"#, "{}"].map(reply);
    let report = replay(&lines, "--against job/1.0.0.json", 0);
    assert_eq!([&report["schema"], &report["against"]["schema"]], ["job 2.0.0", "job 1.0.0"]);
    let changed = &report["changed"];
    assert_eq!([&changed["now_invalid"]["lines"], &changed["now_valid"]["lines"]], [&json!([1]), &json!([2])]);
    let shift = |shift: &Value| json!([shift["path"], shift["value"], shift["before"]["rate"], shift["after"]["rate"]]);
    assert_eq!(
        report["shifts"].as_array().unwrap().iter().map(shift).collect::<Value>(),
        json!([["/kind", "\"a\"", 1.0, 0.5], ["/kind", "\"c\"", 0.0, 0.5], ["/size", "null", 0.0, 0.5]])
    );
    for (flags, status) in
        [("--max-changed 2", 0), ("--max-changed 1", 1), ("--max-shift 50%", 0), ("--max-shift 0.49", 1)]
    {
        replay(&lines, &format!("--against job/1.0.0.json {flags}"), status);
    }
}

#[test]
fn a_place_that_starts_to_allow_null_has_a_shift() {
    let schema = |types| {
        json!({"properties": {"to": {"properties": {"city": {"type": types}}, "type": "object"}}, "type": "object"})
            .to_string()
    };
    let traffic = |cities: [Value; 2]| json_lines(&cities.map(|city| json!({"data": {"to": {"city": city}}})));
    let tree = Tree::new(&[
        ("old.json", &schema(json!("string"))),
        ("new.json", &schema(json!(["string", "null"]))),
        ("before.jsonl", &traffic([json!("a"), json!("b")])),
        ("after.jsonl", &traffic([json!("a"), json!(null)])),
    ]);
    for flags in ["", "--baseline before.jsonl"] {
        let said = tree.run(&format!("replay new.json after.jsonl --against old.json --max-shift 10% {flags}"), 1);
        assert!(said.stderr.contains("null at `/to/city` went from 0.0% to 50.0%"), "{}", said.stderr);
    }
}

#[test]
fn the_nulls_that_a_data_frame_fills_in_are_as_good_as_absent() {
    let lines = [
        json!({"driftlock_trace": null, "reply": null, "wrapped": null, "valid": true, "data": {"kind": "a"}}),
        json!({"driftlock_trace": null, "reply": r#"{"kind": "a"}"#, "wrapped": null, "valid": null}),
        with(trace(&json!([{"code": "tool_calls"}])), "contract", json!(null)),
    ];
    assert_eq!(counts(&replay(&lines, "", 0)), json!([2, 2, 0, 2, 0, 0]));
}

#[test]
fn earlier_traffic_can_be_the_baseline() {
    let tree = tree();
    let traffic = |sizes: [&str; 2]| json_lines(&sizes.map(|size| reply(&format!(r#"{{"kind":"a","size":{size}}}"#))));
    tree.write("before.jsonl", &traffic(["1", "2"]));
    tree.write("after.jsonl", &traffic(["1", "null"]));
    let said = tree.run("replay job/2.0.0.json after.jsonl --baseline before.jsonl --max-shift 10%", 1);
    assert!(said.stderr.contains("null at `/size` went from 0.0% to 50.0%"), "{}", said.stderr);
    tree.write("before.jsonl", &(traffic(["1", "2"]) + "{"));
    assert!(tree.run("replay job/2.0.0.json after.jsonl --baseline before.jsonl", 1).stderr.contains("line 3"));
}

#[test]
fn a_threshold_is_kept_only_by_a_figure_that_was_measured() {
    let lines = [r#"{"kind":"a"}"#, "{kind:'a'}", "{}", "no"].map(reply);
    for kept in ["--min-valid 50%", "--min-parsed 0.75", "--max-mended 25%"] {
        replay(&lines, kept, 0);
    }
    let unmeasured = ["--min-correct 0", "--max-changed 9", "--max-reask-tokens 1"];
    for broken in ["--min-valid 50.1%", "--min-parsed 0.76", "--max-mended 24%"].into_iter().chain(unmeasured) {
        assert_eq!(replay(&lines, broken, 1)["findings"].as_array().unwrap().len(), 1, "{broken}");
    }
    replay(&[], "", 1);
    assert_eq!(replay(&lines[2..], "--against job/1.0.0.json --max-shift 1", 1)["valid"], 0);
    assert!(tree().run("replay job/2.0.0.json - --max-shift 1", 2).stderr.contains("--baseline"));
    assert!(tree().run("replay job/2.0.0.json - --min-valid 95", 2).stderr.contains("98%"));
    assert!(tree().run("replay job/2.0.0.json job", 2).stderr.contains("cannot read job"));
}

#[test]
fn a_damaged_line_is_named_and_the_rest_is_read() {
    let good = reply(r#"{"kind": "a"}"#).to_string();
    let newer = with(trace(&json!([])), "driftlock_trace", json!(3)).to_string();
    let unknown = trace(&json!([{"code": "accepted", "reply": "{}"}, {"code": "made_up"}])).to_string();
    let lines = [
        good.as_bytes(),
        &good.as_bytes()[..14],
        b"\xff",
        b"[1]",
        newer.as_bytes(),
        br#"{"reply": 1}"#,
        unknown.as_bytes(),
        b"{]",
        br#"{"data": 1, "data": 2}"#,
        br#"{"reply": "\ud83d"}"#,
        good.as_bytes(),
    ];
    let (tree, input) = (tree(), lines.join(&b'\n'));
    let said = tree.run_with_input("replay job/2.0.0.json -", &input, 1).stdout;
    let reasons = [
        "cut off",
        "not UTF-8",
        "not an object with",
        "trace format 3 is newer",
        "`reply` is not a string",
        "`code`",
        "not strict JSON at byte 2",
        "a key is repeated at byte 13",
        "half of a surrogate pair",
    ];
    for (line, reason) in (2..).zip(reasons) {
        assert!(said.contains(&format!("line {line}: {reason}")), "{said}");
    }
    assert!(said.contains("100.0%  2 of 2"), "{said}");
    tree.run_with_input("replay job/2.0.0.json - --max-damaged 9", &input, 0);
    assert!(tree.run_with_input("replay job/2.0.0.json -", &b"x\n".repeat(1500), 1).stdout.contains("and 1480 more"));
}

#[test]
fn line_endings_blank_lines_and_threads_change_nothing() {
    let lines: Vec<_> = (0..9000)
        .map(|at| json!({"reply": format!("{{kind: 'a', size: {}}}", at % 7), "pad": "x".repeat(60)}))
        .collect();
    let (tree, clean) = (tree(), json_lines(&lines));
    tree.write("clean.jsonl", &clean);
    tree.write("saved.jsonl", &format!("\u{feff}{}\r\n \r\n", clean.replace('\n', "\r\n")));
    let report = tree.run("replay job/2.0.0.json clean.jsonl --json -j1", 0).stdout;
    assert_eq!(tree.run("replay job/2.0.0.json saved.jsonl --json -j4", 0).stdout, report);
    let failure = serde_json::from_str::<Value>(&report).unwrap()["failures"][0].take();
    assert_eq!((&failure["count"], &failure["lines"][99]), (&json!(9000 / 7), &json!(700)));
}

#[test]
fn a_sample_is_held_to_the_limits_of_its_contract() {
    let tree = Tree::new(&[("any.json", "true"), ("driftlock.toml", "[limits]\nmax_depth = 2\nmax_bytes = 12")]);
    let lines = json_lines(&[json!([[1]]), json!([[[1]]]), json!("a long string")].map(|data| json!({"data": data})));
    let report = tree.run_with_input("replay any.json - --json", lines.as_bytes(), 0).stdout;
    assert_eq!(
        failures(&serde_json::from_str(&report).unwrap()),
        json!([["", "too_large", [3]], ["/*/*", "too_deep", [2]]])
    );
}

#[test]
fn no_value_and_no_made_up_key_is_shown() {
    let answers = [
        json!({"kind": "a", "illness": PHONE, "tags": {PHONE: true}}),
        json!({"kind": PHONE, PHONE: 1, "tags": {PHONE: PHONE}, "lines": [{"price": PHONE}, {"price": PHONE}]}),
    ];
    let mut lines = Vec::from(answers.map(|answer| json!({"reply": answer.to_string(), "expected": PHONE})));
    lines.extend([reply(&format!("{{\"{PHONE}\": {{")), json!(PHONE)]);
    for flags in ["", "--json", "--against job/1.0.0.json"] {
        let said = tree().run_with_input(&format!("replay job/2.0.0.json - {flags}"), json_lines(&lines).as_bytes(), 1);
        assert!(!(said.stdout + &said.stderr).contains(PHONE));
    }
    let report = replay(&lines[..2], "", 0);
    assert_eq!(
        failures(&report),
        json!([
            ["/*", "unknown_key", [2]],
            ["/kind", "enum", [2]],
            ["/lines/*/price", "type", [2]],
            ["/tags/*", "type", [2]]
        ])
    );
    let fields: Value = report["fields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|field| json!([field["path"], field["shares"].as_array().unwrap().len()]))
        .collect();
    assert_eq!(fields, json!([["/illness", 0], ["/kind", 3], ["/tags", 0], ["/tags/*", 2]]));
}

#[test]
fn names_in_a_trace_stay_text() {
    let record = with(
        trace(&json!([{"code": "accepted", "reply": "{}"}])),
        "gen_ai.request.model",
        json!("m\u{1b}[2J\u{9b}\u{202e}"),
    );
    for flags in ["", "--json"] {
        let said = tree().run_with_input(&format!("replay job/2.0.0.json - {flags}"), record.to_string().as_bytes(), 0);
        assert!(
            said.stdout.is_ascii() && !said.stdout.contains('\u{1b}') && said.stdout.contains("202e"),
            "{}",
            said.stdout
        );
    }
}
