//! Schemas that would explode if they were expanded naively.

use serde_json::{Map, Value, json};

use crate::{Outcome, SERVICE, build};

fn reference(index: usize) -> Value {
    json!({"$ref": format!("#/$defs/D{index}")})
}

/// Builds a chain of `count` definitions that ends in a string.
fn chain(count: usize, link: impl Fn(usize) -> Value) -> Outcome {
    let links = (0..count).map(link).chain([json!({"type": "string"})]);
    let definitions: Map<_, _> = links.enumerate().map(|(index, schema)| (format!("D{index}"), schema)).collect();
    build(&[("a/1.json", &json!({"$ref": "#/$defs/D0", "$defs": definitions}).to_string()), SERVICE])
}

#[test]
fn code_grows_in_step_with_the_schema() {
    let shapes: [fn(usize) -> Outcome; 3] = [
        |count| {
            chain(
                count,
                |index| json!({"type": "array", "prefixItems": [reference(index + 1), reference(index + 1)], "items": false, "minItems": 2}),
            )
        },
        |count| {
            chain(
                count,
                |index| json!({"type": "object", "properties": {"a": reference(index + 1), "b": reference(index + 1)}}),
            )
        },
        |count| {
            let either = |index| json!({"oneOf": [{"properties": {format!("a{index}"): {}}}, {"properties": {format!("b{index}"): {}}}]});
            chain(1, |_| json!({"type": "object", "allOf": (0..count).map(either).collect::<Vec<_>>()}))
        },
    ];
    for shape in shapes {
        let (small, large) = (shape(6).code().len(), shape(60).code().len());
        assert!(large < 12 * small, "{small} bytes grew to {large}");
    }
}

#[test]
fn a_rule_on_keys_that_repeats_many_empty_schemas_is_left_to_the_validator() {
    let shapes: [fn(usize) -> Value; 2] = [
        |width| {
            let free = [json!({}), json!(true), json!({"description": "Anything."})].into_iter().cycle().take(width);
            let properties: Value = free.enumerate().map(|(index, schema)| (format!("f{index}"), schema)).collect();
            json!({"required": ["b"], "properties": properties})
        },
        |width| json!({"required": ["b"], "allOf": vec![json!({}); width]}),
    ];
    for (shape, width) in shapes.into_iter().flat_map(|shape| [(shape, 3), (shape, 300)]) {
        let link = |index| match index {
            0 => json!({"type": "object", "properties": {"a": {"type": "string"}}, "not": reference(1)}),
            1..=5 => json!({"allOf": [reference(index + 1), reference(index + 1)]}),
            _ => shape(width),
        };
        assert_eq!(chain(7, link).code().contains("Proof::Keys"), width == 3, "{width}");
    }
}

#[test]
fn types_that_double_at_each_level_are_boxed() {
    let outcome = chain(
        40,
        |index| json!({"type": "object", "properties": {"a": reference(index + 1), "b": reference(index + 1)}}),
    );
    assert!(outcome.code().contains("Omittable<Box<D"));
}

#[test]
fn what_lies_very_deep_stays_raw() {
    let outcome = chain(300, |index| json!({"type": "object", "properties": {"next": reference(index + 1)}}));
    assert!(outcome.code().contains("pub struct D60 ") && !outcome.code().contains("pub struct D70 "));
}

#[test]
fn a_schema_past_a_limit_is_refused_where_it_passes_it() {
    let codes = |outcome: Outcome| {
        outcome.diagnostics.iter().map(|found| (found.code, found.snippet.is_some())).collect::<Vec<_>>()
    };
    assert_eq!(codes(chain(500, |index| reference(index + 1))), [("too_deep", true)]);
    let nested = format!("{}true{}", r#"{"items": "#.repeat(10_000), "}".repeat(10_000));
    assert_eq!(codes(build(&[("a/1.json", &nested)])), [("invalid_json", true)]);
    assert_eq!(codes(build(&[("a/1.json", &" ".repeat(17 << 20))])), [("too_large", false)]);
}
