//! Random schemas, as written and after `fix`, against the `jsonschema` crate.

use std::fs;

use driftlock::Provider;
use driftlock_build::{Arena, Fixes, Purpose, Schema, SchemaOptions};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{parse, random_schemas};

const DOCUMENTS: usize = 60;
/// One of each subset.
const TARGETS: [(Provider, Purpose); 7] = [
    (Provider::OpenAi, Purpose::Output),
    (Provider::Anthropic, Purpose::Tool),
    (Provider::Gemini, Purpose::Output),
    (Provider::LlamaCpp, Purpose::Output),
    (Provider::Vllm, Purpose::Tool),
    (Provider::Ollama, Purpose::Tool),
    (Provider::Mcp, Purpose::Tool),
];

fn pick<'v>(rng: &mut Rng, list: &'v Value) -> Option<&'v Value> {
    rng.choice(list.as_array()?)
}

/// A document that often fits: it follows some of what the schema says, and ignores the rest.
fn guess(rng: &mut Rng, root: &Value, schema: &Value, depth: u8) -> Value {
    let mut parts = vec![schema];
    for index in 0..12 {
        let Some(&part) = parts.get(index) else { break };
        parts.extend(part["$ref"].as_str().and_then(|reference| root.pointer(&reference[1..])));
        parts.extend(part["allOf"].as_array().into_iter().flatten());
        parts.extend(
            ["anyOf", "oneOf", "anyOf"].iter().take(2 + rng.usize(..8) / 7).filter_map(|key| pick(rng, &part[key])),
        );
        parts.extend(part.get(if rng.bool() { "then" } else { "else" }));
    }
    rng.shuffle(&mut parts);
    let find = |keyword: &str| parts.iter().find_map(|part| part.get(keyword)).unwrap_or(&Value::Null);
    if let Some(value) = pick(rng, find("enum")).or_else(|| parts.iter().find_map(|part| part.get("const"))) {
        return value.clone();
    }
    let kind = pick(rng, find("type")).unwrap_or(find("type")).as_str().filter(|_| rng.u8(..12) > 0);
    let choices = match kind.or_else(|| rng.choice(["object", "array", "string", "number", "null"])) {
        Some("object") if depth > 0 => {
            let declared = parts.iter().filter_map(|part| part["properties"].as_object()).flatten();
            let mut members: Vec<_> = declared.map(|(key, inner)| (key.as_str(), inner)).collect();
            members.retain(|_| rng.u8(..8) > 0);
            let more = [pick(rng, find("required")).and_then(Value::as_str), rng.choice(["a", "b", "kind", "x1", "z"])];
            for key in more.into_iter().flatten().filter(|_| rng.u8(..3) == 0) {
                members.insert(0, (key, find("additionalProperties")));
            }
            return members.into_iter().map(|(key, inner)| (key, guess(rng, root, inner, depth - 1))).collect();
        }
        Some("array") if depth > 0 => {
            let item = |index| find("prefixItems").get(index).unwrap_or(find("items"));
            return (0..rng.usize(..4)).map(|index| guess(rng, root, item(index), depth - 1)).collect();
        }
        Some("string") => json!(["", "a", "b", "ab", "x1", "é道b"]),
        Some("number" | "integer") => json!([-1, 0, 0.5, 1, 1.0, 1.5, 2, 3]),
        Some("boolean") => json!([true, false]),
        _ => json!([null, null, [], {}]),
    };
    pick(rng, &choices).unwrap().clone()
}

/// Exports random schemas. Gives, for each target, how many valid documents it was tried on.
fn try_schemas(seed: u64, is_fixed: bool) -> [usize; TARGETS.len()] {
    let count = std::env::var("RANDOM_SCHEMAS").map_or(250, |count| count.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case/1.0.0.json");
    fs::create_dir(folder.path().join("case")).unwrap();
    fs::write(folder.path().join("driftlock.toml"), "[lints]\nunsatisfiable = 'allow'").unwrap();
    let (mut rng, mut tried) = (Rng::with_seed(seed), [0; TARGETS.len()]);
    for _ in 0..count {
        fs::write(&path, random_schemas::root(&mut rng).to_string()).unwrap();
        for file in is_fixed.then(|| Fixes::find(folder.path()).files).into_iter().flatten() {
            fs::write(file.path, file.text).unwrap();
        }
        let written = parse(&fs::read_to_string(&path).unwrap());
        let contract = jsonschema::validator_for(&written).unwrap();
        let documents: Vec<_> = (0..DOCUMENTS).map(|_| guess(&mut rng, &written, &written, 3)).collect();
        let arena = Arena::default();
        let schema = Schema::load(&arena, &path, &SchemaOptions::default()).value.unwrap();

        for (&(provider, purpose), tried) in TARGETS.iter().zip(&mut tried) {
            let exported = match schema.export(provider, purpose) {
                Ok(exported) => exported,
                Err(refusal) => {
                    let is_satisfied = documents.iter().any(|document| contract.is_valid(document));
                    assert!(
                        refusal.snippet.is_some() && !(refusal.code == "unsatisfiable" && is_satisfied),
                        "{written}"
                    );
                    continue;
                }
            };
            let sent = parse(&exported.schema);
            let context = format!("{provider}\nwritten: {written}\nsent: {sent}");
            assert_eq!(export_tests::check_subset(provider, purpose == Purpose::Tool, &sent), Ok(()), "{context}");
            let validator = jsonschema::validator_for(&sent).unwrap();
            for document in &documents {
                let answer = if exported.is_wrapped { json!({"value": document}) } else { document.clone() };
                if contract.is_valid(document) {
                    assert!(validator.is_valid(&answer), "{document} is refused by {context}");
                    *tried += 1;
                } else if exported.moved.is_empty() {
                    assert!(!validator.is_valid(&answer), "{document} passes, yet nothing has moved, in {context}");
                }
            }
        }
    }
    tried
}

#[test]
fn what_is_sent_accepts_all_that_a_fixed_contract_does_and_loses_nothing_unsaid() {
    let tried = try_schemas(1, true);
    assert!(tried.iter().all(|&count| count > 1_000), "{tried:?} valid documents test little");
}

#[test]
fn the_same_holds_for_schemas_as_written() {
    let tried = try_schemas(2, false);
    assert!(tried.iter().all(|&count| count > 1_000), "{tried:?} valid documents test little");
}
