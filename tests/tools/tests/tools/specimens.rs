//! The documents that the test helper makes, against the `jsonschema` crate. `tests/random` has more schemas.

use driftlock::Contract;
use driftlock_build::{Arena, Flaw, Schema, SchemaOptions, Specimen, specimens};
use serde_json::{Value, json};
use tool_tests::Pay;
use tool_tests::slip::v1::Slip;

/// Each has the oracle's verdict.
fn made_from(schema: &Value) -> Vec<Specimen> {
    let (folder, arena) = (tempfile::tempdir().unwrap(), Arena::default());
    let path = folder.path().join("schema.json");
    std::fs::write(&path, schema.to_string()).unwrap();
    let specimens = Schema::load(&arena, path, &SchemaOptions::default()).value.unwrap().specimens();
    let oracle = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
    for specimen in &specimens {
        let is_valid = oracle.is_valid(&serde_json::from_str(&specimen.json).unwrap());
        assert_eq!(is_valid, specimen.flaw.is_none(), "{specimen:?} against {schema}");
    }
    specimens
}

fn closed(properties: &Value) -> Value {
    let keys: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": keys, "additionalProperties": false})
}

#[track_caller]
fn assert_has(specimens: &[Specimen], flaw: Option<Flaw>, path: &str, value: Option<&Value>) {
    let has_value = |json: &str| value.is_none() || serde_json::from_str::<Value>(json).unwrap().pointer(path) == value;
    let is_it = |own: &Specimen| own.flaw == flaw && (flaw.is_none() || own.path == path) && has_value(&own.json);
    assert!(specimens.iter().any(is_it), "no {flaw:?} at {path} with {value:?} in {specimens:#?}");
}

#[test]
fn both_sides_of_each_bound_are_tried() {
    let specimens = made_from(&closed(&json!({
        "count": {"type": "integer", "minimum": -3, "exclusiveMaximum": 100},
        "share": {"type": ["number", "null"], "exclusiveMinimum": 0, "maximum": 0.75},
        "name": {"type": "string", "minLength": 2, "maxLength": 4},
        "a/b": {"type": "array", "items": {"enum": ["x", "y"]}, "minItems": 1, "maxItems": 2},
    })));
    let valid = [("/count", json!(-3)), ("/count", json!(99)), ("/share", json!(0.75)), ("/share", json!(null))];
    for (path, value) in valid.into_iter().chain([("/name", json!("xxxx")), ("/a~1b/0", json!("y"))]) {
        assert_has(&specimens, None, path, Some(&value));
    }
    let past = [("/count", json!(-4)), ("/count", json!(100)), ("/share", json!(0)), ("/name", json!("xxxxx"))];
    for (path, value) in past.into_iter().chain([("/a~1b", json!([])), ("/a~1b", json!(["x", "x", "x"]))]) {
        assert_has(&specimens, Some(Flaw::OutOfRange), path, Some(&value));
    }
    for (path, value) in [("/count", json!("1")), ("/count", json!(1.5)), ("/name", json!(null)), ("/a~1b/0", json!(1))]
    {
        assert_has(&specimens, Some(Flaw::WrongType), path, Some(&value));
    }
    assert_has(&specimens, Some(Flaw::MissingKey), "/share", None);
    assert_has(&specimens, Some(Flaw::ExtraKey), "/admin", Some(&json!(true)));
}

#[test]
fn patterns_formats_and_other_keywords_are_met_and_broken() {
    let mut properties = json!({
        "iban": {"type": "string", "pattern": "^[A-Z]{2}\\d{2}[A-Z0-9]{11,30}$", "maxLength": 20},
        "even": {"type": "integer", "multipleOf": 6, "minimum": 100, "not": {"const": 102}},
        "set": {"type": "array", "items": {"type": "boolean"}, "minItems": 2, "uniqueItems": true},
        "map": {"type": "object", "propertyNames": {"pattern": "^x-"}, "minProperties": 1},
    });
    for format in ["date", "date-time", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"] {
        properties[format] = json!({"type": "string", "format": format});
    }
    let specimens = made_from(&closed(&properties));
    for key in properties.as_object().unwrap().keys() {
        assert_has(&specimens, Some(Flaw::WrongValue), &format!("/{key}"), None);
    }
}

#[test]
fn flaws_reach_into_each_branch_and_into_recursion() {
    let leaf = closed(&json!({"kind": {"const": "leaf"}, "weight": {"type": "integer", "maximum": 9}}));
    let fork = closed(&json!({"kind": {"const": "fork"}, "parts": {"type": "array", "items": {"$ref": "#"}}}));
    let specimens = made_from(&json!({"oneOf": [leaf, fork]}));
    assert_has(&specimens, Some(Flaw::OutOfRange), "/parts/0/weight", Some(&json!(10)));
    assert_has(&specimens, Some(Flaw::ExtraKey), "/parts/0/admin", None);
    assert_has(&specimens, Some(Flaw::MissingKey), "/parts", None);
}

#[test]
fn a_change_that_the_schema_takes_is_a_valid_specimen() {
    let specimens = made_from(&json!({"type": "object", "properties": {"note": {"type": "string"}}}));
    assert_has(&specimens, None, "/admin", Some(&json!(true)));
    assert!(made_from(&json!(false)).is_empty());
}

#[test]
fn a_missing_key_is_called_that_even_if_it_breaks_another_keyword_too() {
    let specimens = made_from(&json!({"type": "object", "required": ["id"], "anyOf": [{"required": ["id"]}]}));
    assert_has(&specimens, Some(Flaw::MissingKey), "/id", None);
}

#[test]
fn a_contract_reads_each_valid_specimen_and_no_other_is_past_its_limits() {
    // The greatest `amount` is past `i128`.
    for specimen in specimens::<Slip>(&[]).unwrap() {
        assert_eq!(Slip::from_json(&specimen.json).is_ok(), specimen.flaw.is_none(), "{specimen:?}");
    }
    let nearly_full = Pay { invoice: "x".repeat(Pay::LIMITS.max_bytes() - 25), cents: 1 };
    let lengths = specimens(&[nearly_full]).unwrap().into_iter().map(|specimen| specimen.json.len());
    assert!((990..=Pay::LIMITS.max_bytes()).contains(&lengths.max().unwrap()));
}

#[test]
fn schemas_that_multiply_stay_within_bounds() {
    let mut schema =
        json!({"$ref": "#/$defs/d0", "$defs": {"d40": {"type": "string", "maxLength": 4_000_000_000_u32}}});
    for level in 0..40 {
        let next = json!({"$ref": format!("#/$defs/d{}", level + 1)});
        schema["$defs"][format!("d{level}")] = json!({"type": "object", "properties": {"a": next, "b": next}});
    }
    assert!((1000..20_000).contains(&made_from(&schema).len()));
}

#[test]
fn typed_samples_differ_and_follow_their_seed() {
    let texts = |seed| {
        let slips = driftlock_build::sample::<Slip>(20, seed).unwrap();
        slips.iter().map(|slip| slip.to_json().unwrap()).collect::<std::collections::BTreeSet<_>>()
    };
    assert!(texts(1).len() > 10 && texts(1) == texts(1) && texts(1) != texts(2));
}
