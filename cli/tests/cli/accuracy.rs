//! `replay` with labels, and with what traces say of rules and review.

use serde_json::{Value, json};

use crate::tree::{Tree, json_lines};

const SECRET: &str = "DE89-3704";

fn tree() -> Tree {
    let line = json!({"type": "object", "properties": {"price": {"type": "number"}, "text": {"type": "string"}}});
    let properties = json!({
        "total": {"type": "number"},
        "due": {"type": ["string", "null"]},
        "lines": {"type": "array", "items": line},
        "accounts": {"type": "object", "additionalProperties": {"type": "string"}, "x-sensitive": true},
        "a/b": {"type": "boolean"},
        "next": {"$ref": "#"},
    });
    let schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    Tree::new(&[("schemas/bill/1.0.0.json", &schema.to_string()), ("schemas/driftlock.toml", "source = \"service\"")])
}

#[track_caller]
fn replay(lines: &[Value], flags: &str, status: i32) -> Value {
    let line = format!("replay schemas/bill/1.0.0.json - --json {flags}");
    serde_json::from_str(&tree().run_with_input(&line, json_lines(lines).as_bytes(), status).stdout).unwrap()
}

/// A line from an answer and its label.
fn labelled(pair: [Value; 2]) -> Value {
    let [answer, expected] = pair;
    json!({"reply": answer.to_string(), "expected": expected})
}

fn call(state: &str, attempts: &Value) -> Value {
    json!({
        "driftlock_trace": 1, "contract": "bill", "version": "1.0.0", "gen_ai.request.model": "small",
        "prompt": {"revision": 2}, "state": state, "attempts": attempts, "expected": {"total": 5},
    })
}

/// Each row as its path, how many were correct and how many expected.
fn scores(list: &Value) -> Value {
    list.as_array().unwrap().iter().map(|row| json!([row["path"], row["correct"], row["expected"]])).collect()
}

#[test]
fn each_leaf_of_a_partial_label_is_scored() {
    let lines = [
        labelled([json!({"total": 5.0, "due": null, "a/b": true}), json!({"total": 5, "due": null})]),
        labelled([json!({"total": 6, "a/b": true}), json!({"total": 5, "due": null, "a/b": true})]),
        labelled([json!({"total": 5, "due": 1}), json!({"total": 5})]),
        json!({"reply": "I cannot say.", "expected": {"total": 5}}),
        json!({"reply": "{}"}),
    ];
    let report = replay(&lines, "", 0);
    assert_eq!(report["accuracy"][0], json!({"path": "/a~1b", "expected": 1, "correct": 1}));
    assert_eq!(scores(&report["accuracy"]), json!([["/a~1b", 1, 1], ["/due", 1, 2], ["/total", 1, 4]]));
    assert_eq!([&report["expected"], &report["matched"], &report["correct"]], [4, 1, 0]);
    assert_eq!(replay(&lines[4..], "", 0)["accuracy"], json!([]));
}

#[test]
fn a_list_is_scored_item_by_item_and_by_its_length() {
    let bill = |prices: &[u8]| json!({"lines": prices.iter().map(|price| json!({"price": price})).collect::<Vec<_>>()});
    let pairs: [[&[u8]; 2]; 5] = [[&[1, 2], &[1, 2]], [&[1], &[1, 2]], [&[1, 2], &[1]], [&[], &[]], [&[1], &[]]];
    let lines = pairs.map(|pair| labelled(pair.map(bill)));
    let report = replay(&lines, "--min-accuracy /lines/*/price=80% --min-accuracy /lines=40%", 0);
    assert_eq!(scores(&report["accuracy"]), json!([["/lines", 1, 2], ["/lines/*/price", 4, 5]]));
    assert_eq!(scores(&report["list_lengths"]), json!([["/lines", 1, 3]]));
    assert_eq!(report["matched"], 2);
    let missed = replay(&lines, "--min-accuracy /lines/*/price=81% --min-accuracy /lines=41%", 1);
    assert_eq!(missed["findings"][1], "the accuracy of `/lines` is 40.0% (2 of 5), below 41%");
}

#[test]
fn a_mistake_in_a_label_or_a_threshold_passes_no_gate() {
    let lines = [json!({"total": 5}), json!({"totl": 6})].map(|label| labelled([json!({"total": 5}), label]));
    let report = replay(&lines, "--min-accuracy /total=1", 1);
    assert_eq!(scores(&report["accuracy"]), json!([["/*", 0, 1], ["/total", 1, 1]]));
    assert_eq!(report["unknown_labels"]["lines"], json!([2]));
    assert!(report["findings"][0].as_str().unwrap().contains("line 2"));
    assert_eq!(
        replay(&lines[..1], "--min-accuracy /totl=0", 1)["findings"],
        json!(["there is nothing to measure the accuracy of `/totl` on: the labels name `/total`"])
    );
    for argument in ["total=1", "/total", "/total=98"] {
        assert!(
            tree()
                .run(&format!("replay schemas/bill/1.0.0.json - --min-accuracy {argument}"), 2)
                .stderr
                .contains("98%")
        );
    }
}

#[test]
fn a_label_counts_once_for_a_call_and_once_for_each_model_that_answered() {
    let (bad, good) = (json!({"code": "schema", "reply": "[]"}), json!({"code": "accepted", "reply": "{total: 5}"}));
    let mut fallback = good.clone();
    fallback["gen_ai.request.model"] = json!("large");
    let outage = json!({"code": "transient_error"});
    let lines = [
        call("accepted", &json!([bad, good])),
        call("accepted", &json!([bad, fallback])),
        call("accepted", &json!([outage, fallback])),
        call("refused", &json!([{"code": "refusal", "reply": "No."}])),
        call("failed", &json!([outage])),
        json!({"reply": "{total: 4}", "expected": {"total": 5}, "model": "other", "prompt": 3}),
        json!({"reply": "{total: 5}", "expected": {"total": 5}, "prompt": "Read this bill."}),
    ];
    let report = replay(&lines, "", 0);
    assert_eq!(scores(&report["accuracy"]), json!([["/total", 4, 7]]));
    let row = |source: &Value| json!([source["model"], source["prompt"], scores(&source["accuracy"])[0]]);
    assert_eq!(
        report["sources"].as_array().unwrap().iter().map(row).collect::<Value>(),
        json!([["other", 3, ["/total", 0, 1]], ["large", 2, ["/total", 2, 2]], ["small", 2, ["/total", 1, 4]]])
    );
}

#[test]
fn a_bad_model_cannot_hide_behind_a_good_one() {
    let (right, wrong) = (json!({"code": "accepted", "reply": "{total: 5}"}), json!({"code": "schema", "reply": "[]"}));
    let to = |model: &str, attempts: Value| {
        let mut line = call("accepted", &attempts);
        line["gen_ai.request.model"] = json!(model);
        line
    };
    let good = vec![to("large", json!([right])); 8];
    for bad in [&wrong, &json!({"code": "provider_error"})] {
        let lines = [good.clone(), vec![to("small", json!([right])), to("small", json!([bad]))]].concat();
        assert_eq!(
            replay(&lines, "--min-accuracy /total=90%", 1)["findings"],
            json!(["the accuracy of `/total` for `small` with prompt 2 on version 1.0.0 is 50.0% (1 of 2), below 90%"])
        );
    }
    let unnamed = [good.clone(), vec![labelled([json!({"total": 6}), json!({"total": 5})])]].concat();
    assert!(replay(&unnamed, "--min-accuracy /total=80%", 1)["findings"].to_string().contains("an unnamed model"));

    // The program gets the right answer when a weak model hands over to a strong one.
    let mut fallback = right.clone();
    fallback["gen_ai.request.model"] = json!("large");
    replay(&[good, vec![to("small", json!([wrong, fallback]))]].concat(), "--min-accuracy /total=1", 0);
}

#[test]
fn null_labels_a_key_as_absent_where_it_cannot_be_null() {
    let label = json!({"total": null, "due": null});
    let lines =
        [json!({}), json!({"total": 5, "due": null}), json!([])].map(|answer| labelled([answer, label.clone()]));
    assert_eq!(scores(&replay(&lines, "", 0)["accuracy"]), json!([["/due", 1, 3], ["/total", 1, 3]]));
}

#[test]
fn batches_add_up_and_wide_or_deep_labels_stay_bounded() {
    let accounts: Value = (0..40).map(|index| (format!("k{index}"), json!("x"))).collect();
    let deep = (0..20).fold(json!({"total": 1}), |inner, _| json!({"next": inner}));
    let mut line = labelled([0, 1].map(|_| json!({"accounts": accounts, "next": deep})));
    line["model"] = json!("small");
    let report = replay(&vec![line; 400], "", 0);
    let expected = json!([["/accounts/*", 16_000, 16_000], ["/next".repeat(16) + "/**", 400, 400]]);
    assert_eq!([scores(&report["accuracy"]), scores(&report["sources"][0]["accuracy"])], [expected.clone(), expected]);
}

#[test]
fn rule_failures_and_the_review_rate_need_no_raw_text() {
    let misquote = |index| json!({"path": format!("/lines/{index}/text"), "code": "misquote", "rule": "x-quotes"});
    let sum = json!({"path": "/total", "code": "rule", "rule": "adds_up"});
    let broke = |issues: Value| json!({"code": "rule", "issues": issues});
    let lines = [
        call("accepted", &json!([broke(json!([misquote(0), misquote(1)])), {"code": "accepted"}])),
        call("review", &json!([broke(json!([misquote(4)])), broke(json!([sum]))])),
        call("accepted", &json!([{"code": "accepted"}])),
        call("failed", &json!([{"code": "provider_error"}])),
    ];
    let calls = replay(&lines, "", 1)["calls"].take();
    assert_eq!(calls["states"], json!({"accepted": 2, "failed": 1, "review": 1}));
    assert_eq!(["review", "broke_a_rule", "misquoted"].map(|key| &calls[key]["rate"]), [0.25, 0.25, 0.5]);
    assert_eq!(
        calls["rule_failures"],
        json!([
            {"rule": "x-quotes", "path": "/lines/*/text", "count": 2, "lines": [1, 2]},
            {"rule": "adds_up", "path": "/total", "count": 1, "lines": [2]},
        ])
    );
}

#[test]
fn no_label_and_no_key_of_a_map_is_shown() {
    let issue = json!({"path": format!("/accounts/{SECRET}"), "code": "rule", "rule": "is_known"});
    let bill = json!({"due": SECRET, "accounts": {SECRET: SECRET}});
    let lines = [
        labelled([bill.clone(), bill.clone()]),
        labelled([bill.clone(), json!({SECRET: {SECRET: [SECRET]}})]),
        call(SECRET, &json!([{"code": "rule", "reply": bill.to_string(), "issues": [issue]}])),
    ];
    let tree = tree();
    tree.write("calls.jsonl", &json_lines(&lines));
    tree.run("report --out page.html --replay calls.jsonl", 0);
    let said = ["", "--json"].map(|flag| {
        let said = tree.run(&format!("replay schemas/bill/1.0.0.json calls.jsonl --min-accuracy /due=1 {flag}"), 1);
        said.stdout + &said.stderr
    });
    for output in said.into_iter().chain([tree.read("page.html")]) {
        assert!(output.contains("is_known") && !output.contains(SECRET), "{output}");
    }
}
