//! The `JsonSchema` of generated types, judged by the `jsonschema` crate.

#![expect(dead_code, reason = "some types are only here for their schemas")]

use driftlock::{Contract, Json, Never, Omittable};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, schema_for};
use schemars_tests::{ancient, labels, legacy, order, outline, pet, shared};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(JsonSchema)]
struct Envelope<T> {
    body: Vec<T>,
}

#[track_caller]
fn assert_verdicts(schema: &Value, valid: &[Value], invalid: &[Value], wrap: fn(&Value) -> Value) {
    let validator = jsonschema::validator_for(schema).unwrap_or_else(|error| panic!("{error}: {schema}"));
    for (documents, verdict) in [(valid, true), (invalid, false)] {
        for document in documents {
            assert_eq!(validator.is_valid(&wrap(document)), verdict, "{document} against {schema}");
        }
    }
}

/// The type, its schema alone, and its schema inside a derived type all give these verdicts.
#[track_caller]
fn assert_agreement<T: JsonSchema + DeserializeOwned>(valid: &[Value], invalid: &[Value]) {
    assert!(valid.iter().all(|document| T::deserialize(document).is_ok()));
    assert!(invalid.iter().all(|document| T::deserialize(document).is_err()));
    assert_verdicts(schema_for!(T).as_value(), valid, invalid, Value::clone);
    let inlining = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    for settings in [SchemaSettings::draft2020_12(), inlining] {
        let schema = settings.into_generator().into_root_schema_for::<Envelope<T>>();
        assert_verdicts(schema.as_value(), valid, invalid, |document| json!({"body": [document]}));
    }
}

fn with(mut document: Value, pointer: &str, value: Value) -> Value {
    *document.pointer_mut(pointer).unwrap() = value;
    document
}

fn first_order() -> Value {
    let extra = json!({"size": "m", "count": 1, "address": null, "extras": []});
    json!({"size": "s", "count": 5, "address": {"street": "Mill"}, "extras": [extra]})
}

fn second_order() -> Value {
    json!({"size": "l", "count": 900, "price": {"cents": 5, "currency": "EUR"}, "payment": {"kind": "cash", "note": null}})
}

fn broken_second_orders() -> [Value; 4] {
    [("/size", json!("s")), ("/count", json!(901)), ("/price/cents", json!(-1)), ("/payment/kind", json!("card"))]
        .map(|(pointer, value)| with(second_order(), pointer, value))
}

#[test]
fn a_root_type_gives_the_contracts_own_schema() {
    let file = include_str!("../schemas/order/1.0.0.json");
    let mut expected: Value = serde_json::from_str(file).unwrap();
    assert_eq!(serde_json::from_str::<Value>(order::v1::Order::SCHEMA).unwrap(), expected);
    expected.as_object_mut().unwrap().remove("$id");
    expected["title"] = json!("Order");
    assert_eq!(schema_for!(order::v1::Order).to_value(), expected);
}

#[test]
fn recursion_and_definitions_hold_at_any_depth() {
    let broken =
        [("/extras/0/size", json!("l")), ("/extras/0/count", json!(6)), ("/address/street", json!("Long Mill Lane"))];
    assert_agreement::<order::v1::Order>(&[first_order()], &broken.map(|(at, value)| with(first_order(), at, value)));
    assert_agreement::<labels::v1::Labels>(
        &[json!({"a/b~": 1, "next": {"next": {"next": null}}, "weight": 1e300})],
        &[json!({"a/b~": true}), json!({"next": {"next": {}}})],
    );
}

#[test]
fn inner_types_give_just_their_own_values() {
    assert_agreement::<order::v1::Size>(&[json!("s")], &[json!("l")]);
    assert_agreement::<order::v1::Address>(&[json!({"street": "Mill"})], &[json!(null), json!({})]);
    assert_eq!(schema_for!(order::v1::Address).get("description"), Some(&json!("Where it goes.")));
    assert_agreement::<order::v2::Cash>(
        &[json!({"kind": "cash", "note": "exact"})],
        &[json!({"kind": "cash"}), json!({"kind": "card", "digits": "1", "note": null})],
    );
    assert_agreement::<labels::v1::Link>(&[json!({"next": null})], &[json!(null)]);
    assert_agreement::<labels::v1::StringOrInteger>(&[json!("a"), json!(1)], &[json!(1.5)]);
    assert_agreement::<shared::money::Money>(
        &[json!({"cents": 0, "currency": "CNY"})],
        &[json!({"cents": -1, "currency": "CNY"})],
    );
}

#[test]
fn references_across_files_are_bundled() {
    assert_agreement::<order::v2::Order>(&[second_order()], &broken_second_orders());
    let bundled: Value = serde_json::from_str(order::v2::Order::SCHEMA).unwrap();
    assert_verdicts(&bundled, &[second_order()], &broken_second_orders(), Value::clone);
    assert_eq!(bundled["$defs"]["money"]["description"], "An amount in one currency.");
}

#[test]
fn two_versions_stand_side_by_side_and_share_what_they_share() {
    #[derive(JsonSchema)]
    struct Migration {
        old: order::v1::Order,
        new: order::v2::Order,
        fee: Option<shared::money::Money>,
    }
    let schema = schema_for!(Migration).to_value();
    let valid = json!({"old": first_order(), "new": second_order()});
    let invalid = [("/old/count", json!(900)), ("/old/size", json!("l")), ("/new/size", json!("s"))];
    let invalid = invalid.map(|(pointer, value)| with(valid.clone(), pointer, value));
    assert_verdicts(&schema, &[valid], &invalid, Value::clone);
    let names: Vec<_> = schema["$defs"].as_object().unwrap().keys().filter(|name| name.starts_with("Money")).collect();
    assert_eq!(names, ["Money"]);
}

#[test]
fn older_drafts_keep_their_meaning() {
    assert_agreement::<legacy::v1::Legacy>(
        &[json!({"point": [1, "ab"], "same": [2], "name": "long", "card": "x", "later": {"key": 1}})],
        &[
            json!({"point": [1, "a"]}),
            json!({"point": [1, "ab", 3]}),
            json!({"name": "a"}),
            json!({"card": "x"}),
            json!({"same": [1]}),
            json!({"same": ["a"], "point": []}),
        ],
    );
    assert_agreement::<ancient::v1::Ancient>(
        &[json!({"share": 1, "id": "x"})],
        &[json!({"share": 0}), json!({"id": 1})],
    );
    assert!(legacy::v1::Legacy::SCHEMA.contains(r#""additionalItems":false"#));
}

#[test]
fn dynamic_references_and_openapi_nullable_keep_their_meaning() {
    assert_agreement::<outline::v1::Outline>(
        &[json!({"title": "a", "children": [{"title": "b"}]})],
        &[json!({"title": "a", "children": [{}]}), json!({"title": "a", "children": [{"title": "b", "tilte": 1}]})],
    );
    assert_agreement::<pet::v1::Pet>(&[json!({"owner": null}), json!({"owner": {"age": 3}})], &[json!({"owner": {}})]);
    assert_agreement::<pet::v1::Owner>(&[json!({"age": 3})], &[json!(null)]);
}

#[test]
fn other_generator_settings_apply() {
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Envelope<order::v2::Order>>();
    assert!(schema.get("definitions").is_some());
    assert_verdicts(schema.as_value(), &[second_order()], &broken_second_orders(), |order| json!({"body": [order]}));
}

#[test]
fn the_runtimes_types_have_schemas() {
    #[derive(JsonSchema)]
    struct Patch {
        note: Omittable<String>,
        anything: Json,
        gone: Omittable<Never>,
    }
    assert_verdicts(
        schema_for!(Patch).as_value(),
        &[json!({"anything": [1]}), json!({"anything": null, "note": "a"})],
        &[json!({}), json!({"anything": 1, "note": null}), json!({"anything": 1, "gone": 1})],
        Value::clone,
    );
}
