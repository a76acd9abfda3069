//! What a refusal says, and what it keeps to itself.

use contract_tests::{event::v1::Event, limited::v1::Limited, order::v1::Order, ticket::v1::Ticket};
use driftlock::{Code, Contract, Limits};
use serde_json::json;

use crate::{ORDER, TICKET, at, issues};

#[test]
fn every_issue_is_listed_in_the_order_of_the_text() {
    let text = r#"{"category":"Road","priority":9,"summary":"","contcat":null,"confidence":"high"}"#;
    let expected = [
        at("/contact", Code::MissingKey),
        at("/category", Code::Enum),
        at("/priority", Code::Maximum),
        at("/summary", Code::MinLength),
        at("/contcat", Code::UnknownKey),
        at("/confidence", Code::Type),
    ];
    assert_eq!(issues(Ticket::from_json(text)), expected);

    let rejection = Ticket::from_json(text).unwrap_err();
    let suggestions: Vec<_> = rejection.issues().iter().filter_map(driftlock::Issue::suggestion).collect();
    assert_eq!(suggestions, ["road", "contact"]);
    let wrong_type = &rejection.issues()[5];
    assert_eq!(
        (wrong_type.expected(), wrong_type.found(), wrong_type.value()),
        ("a number", "a string", Some("\"high\""))
    );
}

#[test]
fn lengths_are_in_characters() {
    assert!(Ticket::from_json(&TICKET.replace("Burst pipe", &"漏".repeat(12))).is_ok());
    assert!(Ticket::from_json(&TICKET.replace("Burst pipe", &r"\ud83d\udca7".repeat(12))).is_ok());
    assert_eq!(
        issues(Ticket::from_json(&TICKET.replace("Burst pipe", &"漏".repeat(13)))),
        [at("/summary", Code::MaxLength)]
    );
}

#[test]
fn a_tagged_union_blames_the_branch_that_its_tag_selects() {
    let with_step = |step| issues(Order::from_json(&ORDER.replace(r#"{"action":"ship","parcels":2}"#, step)));
    assert_eq!(with_step(r#"{"parcels":0,"action":"ship"}"#), [at("/step/parcels", Code::Minimum)]);
    assert_eq!(with_step(r#"{"action":"cancel"}"#), [at("/step/reason", Code::MissingKey)]);
    assert_eq!(with_step(r#"{"action":"shipp","parcels":2}"#), [at("/step/action", Code::Enum)]);
    assert_eq!(with_step(r#"{"parcels":2}"#), [at("/step/action", Code::MissingKey)]);
    assert_eq!(with_step("7"), [at("/step", Code::Type)]);
}

#[test]
fn text_that_is_not_a_document_is_refused_with_its_place() {
    let cases = [
        ("", Code::Syntax, (1, 1)),
        ("{\n  \"水\": 1,\n}", Code::Syntax, (3, 1)),
        ("{\"水\": 01}", Code::Syntax, (1, 7)),
        ("{\"a\": \"line\nbreak\"}", Code::Syntax, (1, 12)),
        ("{} {}", Code::Syntax, (1, 4)),
        ("{\"a\": NaN}", Code::NotFinite, (1, 7)),
        (r#"{"a": "\ud800"}"#, Code::LoneSurrogate, (1, 8)),
        (r#"{"id": 1, "\u0069d": 1}"#, Code::DuplicateKey, (1, 11)),
        (r#"{"id": 1, "x": 1, "x": 1}"#, Code::DuplicateKey, (1, 19)),
    ];
    for (text, code, place) in cases {
        let rejection = Event::from_json(text).unwrap_err();
        let issue = &rejection.issues()[0];
        assert_eq!((issue.code(), issue.position().map(|at| (at.line, at.column))), (code, Some(place)), "{text}");
    }
    assert_eq!(issues(Event::from_slice(b"{\"id\": \"\xff\"}")), [at("", Code::Syntax)]);
}

#[test]
fn every_prefix_of_a_document_is_cut_off() {
    let text = ORDER.replace("dock", r"\ud83d\udca7\n码").replace(r#""size":2"#, r#""size":true,"x":[null,-1.5e+3]"#);
    for end in 1..text.len() {
        assert_eq!(Order::from_slice(&text.as_bytes()[..end]).unwrap_err().issues()[0].code(), Code::CutOff, "{end}");
    }
}

#[test]
fn logs_get_no_values_and_no_undeclared_keys() {
    let text = TICKET.replace("null", r#""call 5550123", "ann@example.com": 1"#).replace(":4,", ":777,");
    let rejection = Ticket::from_json(&text).unwrap_err();
    let (logged, detailed) =
        (format!("{rejection} {rejection:?} {:?}", rejection.issues()), rejection.detailed().to_string());
    for secret in ["5550123", "ann@example.com", "777"] {
        assert!(!logged.contains(secret), "{logged}");
        assert!(detailed.contains(secret), "{detailed}");
    }
    assert!(!json!(rejection).to_string().contains("5550123"));
    assert_eq!(json!(rejection.detailed())["issues"][0]["value"], "777");
}

#[test]
fn control_characters_do_not_reach_a_terminal() {
    let rejection = Ticket::from_json(&TICKET.replace("null", "\"\u{9b}2J\", \"\\u001b[2J\\n\": 1")).unwrap_err();
    assert!(!rejection.detailed().to_string().contains(['\u{1b}', '\u{9b}']));
    assert_eq!(rejection.to_string().lines().count(), 1);
}

#[test]
fn a_rejection_serialises() {
    let rejection = Ticket::from_json(&TICKET.replace(":4,", ":0,")).unwrap_err();
    let issue = json!({
        "path": "/priority", "code": "minimum", "message": "expected at least 1, found a smaller number",
        "expected": "at least 1", "found": "a smaller number", "line": 1, "column": 32,
    });
    assert_eq!(json!(rejection), json!({"contract": "ticket 1.0.0", "issues": [issue], "truncated": false}));
}

#[test]
fn the_settings_and_the_caller_can_change_the_limits() {
    assert!(Limited::from_json("[[[]]]").is_ok());
    assert_eq!(issues(Limited::from_json("[[[[]]]]")), [at("/0/0/0", Code::TooDeep)]);
    assert!(Limited::from_json_within("[[[[]]]]", Limits::STANDARD).is_ok());
    assert_eq!(issues(Limited::from_json(&format!("[{}]", " ".repeat(63)))), [at("", Code::TooLarge)]);

    assert!(!Limited::from_json("[1, 2]").unwrap_err().is_truncated());
    let rejection = Limited::from_json("[1, 2, 3, 4]").unwrap_err();
    assert_eq!((rejection.issues().len(), rejection.is_truncated()), (2, true));
}
