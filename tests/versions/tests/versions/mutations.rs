//! Random schemas and their mutants, with the `jsonschema` crate as the judge of every verdict.

use driftlock_build::Verdict;
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::folder::compare;

const PAIRS: u64 = 600;
const DOCUMENTS: usize = 300;

// The words are few, so that random documents land on both sides of every keyword.
const KEYS: [&str; 4] = ["a", "b", "ab", "c"];
const PATTERNS: [&str; 5] = ["^a", "b$", "^[ab]+$", "^.$", "a|c"];
const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn document(rng: &mut Rng, depth: u32) -> Value {
    match rng.u8(..if depth == 0 { 6 } else { 12 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.i8(-1..7).into(),
        3 => (f64::from(rng.i8(-2..8)) + 0.5).into(),
        4 | 5 => pick(rng, &["", "a", "b", "c", "ab", "ba", "abc", "bbb"]).into(),
        6 | 7 => (0..rng.u8(..4)).map(|_| document(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..4)).map(|_| (pick(rng, &KEYS), document(rng, depth - 1))).collect(),
    }
}

fn listed_value(rng: &mut Rng) -> Value {
    let depth = rng.u32(..2);
    document(rng, depth)
}

fn keyword(rng: &mut Rng, depth: u32) -> (&'static str, Value) {
    let inner = |rng: &mut Rng| schema(rng, depth - 1);
    // A reference to the root is only made where it steps into the document.
    let member = |rng: &mut Rng| if rng.u8(..8) == 0 { json!({"$ref": "#"}) } else { inner(rng) };
    match rng.u8(..if depth == 0 { 10 } else { 21 }) {
        0 | 1 => ("type", pick(rng, &TYPES).into()),
        2 => ("enum", (0..rng.u8(1..4)).map(|_| listed_value(rng)).collect()),
        3 => (pick(rng, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]), rng.u8(..5).into()),
        4 => ("multipleOf", pick(rng, &[0.5, 1.5, 2.0, 3.0]).into()),
        5 => (
            pick(rng, &["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"]),
            rng.u8(..3).into(),
        ),
        6 => ("pattern", pick(rng, &PATTERNS).into()),
        7 => ("required", json!([pick(rng, &KEYS)])),
        8 => ("uniqueItems", true.into()),
        9 => ("dependentRequired", json!({pick(rng, &KEYS): [pick(rng, &KEYS)]})),
        10..=12 => ("properties", (0..rng.u8(1..3)).map(|_| (pick(rng, &KEYS), member(rng))).collect()),
        13 => ("patternProperties", json!({pick(rng, &PATTERNS): member(rng)})),
        14 | 15 => (pick(rng, &["additionalProperties", "items", "contains"]), member(rng)),
        16 => (pick(rng, &["unevaluatedProperties", "unevaluatedItems", "propertyNames"]), inner(rng)),
        17 => (pick(rng, &["not", "if", "then", "else"]), inner(rng)),
        18 => ("dependentSchemas", json!({pick(rng, &KEYS): inner(rng)})),
        _ => (pick(rng, &["allOf", "anyOf", "oneOf", "prefixItems"]), (0..rng.u8(1..4)).map(|_| inner(rng)).collect()),
    }
}

fn schema(rng: &mut Rng, depth: u32) -> Value {
    match rng.u8(..12) {
        0 => rng.bool().into(),
        1 if depth > 0 => json!({"if": schema(rng, 0), "then": schema(rng, depth - 1), "else": schema(rng, depth - 1)}),
        _ => (0..=rng.u32(..depth + 2)).map(|_| keyword(rng, depth)).collect(),
    }
}

/// Adds, replaces or removes one keyword somewhere.
fn mutate(rng: &mut Rng, schema: &mut Map<String, Value>) {
    let mut inner: Vec<_> = schema
        .iter_mut()
        .flat_map(|(name, value)| match (name.as_str(), value) {
            ("enum" | "dependentRequired", _) => Vec::new(),
            ("properties" | "patternProperties" | "dependentSchemas", Value::Object(named)) => {
                named.values_mut().collect()
            }
            (_, Value::Array(items)) => items.iter_mut().collect(),
            (_, value) => vec![value],
        })
        .filter_map(Value::as_object_mut)
        .collect();
    if !inner.is_empty() && rng.u8(..3) > 0 {
        let index = rng.usize(..inner.len());
        mutate(rng, inner[index]);
    } else if let Some(name) = rng.choice(schema.keys().cloned().collect::<Vec<_>>()).filter(|_| rng.bool()) {
        schema.remove(&name);
    } else {
        let (name, value) = keyword(rng, 1);
        schema.insert(name.to_owned(), value);
    }
}

#[test]
fn no_document_contradicts_a_verdict() {
    let (mut proofs, mut witnesses, mut undecided) = (0, 0, 0);
    for seed in 0..PAIRS {
        let rng = &mut Rng::with_seed(seed);
        let old: Map<_, _> =
            (0..rng.u8(2..5)).map(|_| keyword(rng, 2)).map(|(name, value)| (name.to_owned(), value)).collect();
        let mut new = old.clone();
        (0..rng.u8(1..3)).for_each(|_| mutate(rng, &mut new));
        let (old, new) = (Value::from(old), Value::from(new));

        let comparison = compare(&old.to_string(), &new.to_string());
        let judges = [&old, &new].map(|schema| jsonschema::validator_for(schema).unwrap());
        let documents: Vec<_> = (0..DOCUMENTS).map(|_| document(rng, 2)).collect();
        for (verdict, from) in [(comparison.backward, 0), (comparison.forward, 1)] {
            let separates = |document: &Value| judges[from].is_valid(document) && !judges[1 - from].is_valid(document);
            let case = format!("seed {seed}, from side {from}:\n{old}\n{new}");
            match verdict {
                Verdict::Compatible => {
                    assert_eq!(documents.iter().find(|document| separates(document)), None, "{case}");
                    proofs += 1;
                }
                Verdict::Incompatible(witness) => {
                    assert!(separates(&serde_json::from_str(&witness).unwrap()), "{witness} for {case}");
                    witnesses += 1;
                }
                Verdict::Undecided => {
                    println!("undecided: {case}");
                    undecided += 1;
                }
            }
        }
    }
    println!("{proofs} proofs, {witnesses} witnesses, {undecided} undecided");
    assert!(proofs > PAIRS / 3 && witnesses > PAIRS / 3 && undecided < PAIRS / 50);
}
