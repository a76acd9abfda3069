//! A first schema file from a Rust type, and a Rust type compared with a contract.

#![expect(dead_code, reason = "the types are only here for their schemas")]

use std::collections::BTreeMap;
use std::{fs, io};

use driftlock::Contract;
use driftlock_build::{Arena, Project, Severity, assert_matches_contract, differences, write_first_schema};
use schemars::JsonSchema;
use schemars_tests::{labels, legacy, order, pet};
use serde::Deserialize;
use serde_json::{Value, json};

/// A fault that someone reported.
#[derive(Deserialize, JsonSchema)]
struct Ticket {
    summary: String,
    place: Option<Place>,
    #[serde(default)]
    attempts: u32,
    labels: BTreeMap<String, String>,
    follow_ups: Vec<Ticket>,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize, JsonSchema)]
struct Place {
    street: String,
    floor: Option<i8>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
enum Action {
    Wait,
    Visit { hour: Option<u8> },
}

#[test]
fn a_first_schema_is_strict_and_its_type_reads_what_it_accepts() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ticket/1.0.0.json");
    write_first_schema::<Ticket>(&path).unwrap();
    let arena = Arena::default();
    let checked = Project::check(&arena, folder.path());
    assert!(checked.diagnostics.iter().all(|found| found.severity == Severity::Advice), "{:#?}", checked.diagnostics);

    let text = fs::read_to_string(&path).unwrap();
    let places = ["\"summary\":", "\"place\":", "\"attempts\":", "\"labels\":"].map(|key| text.find(key).unwrap());
    assert!(places.is_sorted(), "{text}");
    let validator = jsonschema::validator_for(&serde_json::from_str(&text).unwrap()).unwrap();
    let valid = json!({
        "summary": "leak", "place": {"street": "Mill", "floor": null}, "attempts": 0, "labels": {"a": "b"},
        "follow_ups": [], "action": "visit", "hour": null,
    });
    assert!(validator.is_valid(&valid), "{text}");
    Ticket::deserialize(&valid).unwrap();
    let breakages: [fn(&mut Value); 5] = [
        |ticket| ticket["attempts"] = json!(null),
        |ticket| ticket["attempts"] = json!(1_u64 << 32),
        |ticket| ticket["place"] = json!({"street": "Mill"}),
        |ticket| ticket["action"] = json!("wait"),
        |ticket| ticket["sumary"] = json!("leak"),
    ];
    for breakage in breakages {
        let mut ticket = valid.clone();
        breakage(&mut ticket);
        assert!(!validator.is_valid(&ticket), "{ticket}");
    }
}

#[test]
fn a_first_schema_never_overwrites_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "mine").unwrap();
    assert_eq!(write_first_schema::<Place>(&file).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
}

fn lines<T: JsonSchema, C: Contract>() -> Vec<String> {
    differences::<T, C>().iter().map(ToString::to_string).collect()
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Size {
    S,
    /// A description makes schemars spell the enum as a `oneOf`.
    M,
}

#[derive(JsonSchema)]
struct Street {
    street: String,
}

#[derive(JsonSchema)]
struct Order {
    size: Size,
    count: u8,
    address: Option<Street>,
    extras: Vec<Order>,
}

#[test]
fn a_type_that_agrees_has_no_differences() {
    #[derive(JsonSchema)]
    struct Pet {
        name: Option<String>,
        owner: Option<Owner>,
    }
    #[derive(JsonSchema)]
    struct Owner {
        age: i64,
    }
    assert_matches_contract::<Order, order::v1::Order>();
    assert_matches_contract::<Pet, pet::v1::Pet>();
    assert_matches_contract::<order::v2::Order, order::v2::Order>();
    assert_matches_contract::<legacy::v1::Legacy, legacy::v1::Legacy>();
    assert_eq!(lines::<labels::v1::Labels, labels::v1::Labels>().len(), 1, "only 1e999 is past `serde_json`");
}

#[test]
fn each_difference_is_listed_by_path() {
    #[derive(JsonSchema)]
    struct Drifted {
        size: Size,
        count: u8,
        price: Option<Price>,
        payment: Payment,
        coupon: String,
    }
    #[derive(JsonSchema)]
    struct Price {
        cents: f64,
    }
    #[derive(JsonSchema)]
    #[serde(tag = "kind", rename_all = "lowercase")]
    enum Payment {
        Card {
            #[schemars(length(max = 4))]
            digits: String,
            note: String,
        },
        Cheque,
    }
    assert_eq!(
        lines::<Drifted, order::v2::Order>(),
        [
            "/count: `maximum` is 255 in the type, but 900 in the contract",
            "/coupon: only the type has this property",
            "/payment: only the contract has the variant `cash`",
            "/payment: only the type has the variant `cheque`",
            "/payment/digits: `maxLength` is 4 in the type, but not set in the contract",
            "/payment/note: it is never null in the type, but may be null in the contract",
            "/price: it may be null in the type, but is never null in the contract",
            "/price/cents: it is a number in the type, but is an integer in the contract",
            "/price/currency: only the contract has this property",
            "/size: only the contract has the value \"l\"",
            "/size: only the type has the value \"s\"",
        ]
    );
}

#[test]
fn a_key_that_may_be_missing_must_not_be_required() {
    #[derive(JsonSchema)]
    struct Pet {
        name: String,
        owner: Option<Owner>,
    }
    #[derive(JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Owner {
        age: i32,
    }
    assert_eq!(
        lines::<Pet, pet::v1::Pet>(),
        [
            "/name: it is required in the type, but may be missing in the contract",
            "/owner: it is closed in the type, but takes other keys in the contract",
            "/owner/age: `maximum` is 2147483647 in the type, but not set in the contract",
            "/owner/age: `minimum` is -2147483648 in the type, but not set in the contract",
        ]
    );
}

#[test]
#[should_panic(expected = "`Order` differs from order 2.0.0:\n  /address: only the type has this property")]
fn the_assertion_names_both_sides() {
    assert_matches_contract::<Order, order::v2::Order>();
}
