//! Generated types against the `jsonschema` crate and `serde_json`.

use fastrand::Rng;
use random_tests::SUBJECTS;
use serde_json::{Value, json};

const DOCUMENTS: usize = 500;

fn value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 4 } else { 9 }) {
        0..=3 => json!(["a", "b", "ab", "x1", "", "é道b", 0, 1, 2, 3, -1, 1.0, 2.0, 0.5, 1.5, true, false, null, null])
            [rng.usize(..19)]
        .clone(),
        4 | 5 => (0..rng.u8(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => {
            let member = |rng: &mut Rng| match ["a", "b", "kind", "kind", "x1", "x2", "z"][rng.usize(..7)] {
                "kind" if rng.bool() => ("kind", json!(["a", "b", "ab", "x1"][rng.usize(..4)])),
                key => (key, value(rng, depth - 1)),
            };
            (0..rng.u8(..4)).map(|_| member(rng)).collect()
        }
    }
}

/// Writes a value with its keys in any order, and with white space and escapes here and there.
fn write(value: &Value, rng: &mut Rng) -> String {
    let space = ["", "", " ", "\r\n\t  "][rng.usize(..4)];
    let text = match value {
        Value::Array(items) => format!("[{}]", items.iter().map(|item| write(item, rng)).collect::<Vec<_>>().join(",")),
        Value::Object(members) => {
            let mut members: Vec<_> = members
                .iter()
                .map(|(key, value)| format!("{}:{}", write(&json!(key), rng), write(value, rng)))
                .collect();
            rng.shuffle(&mut members);
            format!("{{{}}}", members.join(","))
        }
        Value::String(_) if rng.u8(..8) == 0 => value.to_string().replace('a', "\\u0061").replace('k', "\\u006B"),
        _ => value.to_string(),
    };
    [space, &text, space].concat()
}

/// The data, with `1` and `1.0` made alike.
fn data(text: &str) -> Value {
    fn normal(value: Value) -> Value {
        match value {
            Value::Number(number) => json!(number.as_f64()),
            Value::Array(items) => items.into_iter().map(normal).collect(),
            Value::Object(members) => members.into_iter().map(|(key, value)| (key, normal(value))).collect(),
            other => other,
        }
    }
    normal(serde_json::from_str(text).unwrap())
}

#[test]
fn verdicts_agree_and_valid_documents_come_back_the_same() {
    let mut rng = Rng::with_seed(11);
    let mut valid = 0;
    for subject in SUBJECTS {
        let oracle = jsonschema::validator_for(&serde_json::from_str(subject.schema).unwrap()).unwrap();
        for _ in 0..DOCUMENTS {
            let depth = rng.u8(1..4);
            let document = value(&mut rng, depth);
            let text = write(&document, &mut rng);
            let outcome = (subject.round_trip)(&text);
            assert_eq!(
                outcome.is_ok(),
                oracle.is_valid(&document),
                "{document} against {}: {outcome:?}",
                subject.schema
            );
            assert!((subject.passes_agree)(&text), "{text} against {}", subject.schema);
            if let Ok(written) = outcome {
                assert_eq!(written.map(|written| data(&written)), Ok(data(&text)), "against {}", subject.schema);
                valid += 1;
            }
        }
    }
    let share = valid * 100 / (SUBJECTS.len() * DOCUMENTS);
    assert!((10..70).contains(&share), "{share}% of the documents were valid, which tests little");
}

#[test]
fn damaged_text_is_accepted_only_if_it_is_json_and_valid() {
    const DEBRIS: [&str; 18] =
        ["\"", "\\", ",", ":", "{", "}", "[", "]", "-", "0", ".", "e", "null", "tru", "\u{0}", "\n", "\\ud800", "é"];
    let mut rng = Rng::with_seed(12);
    for subject in SUBJECTS {
        let oracle = jsonschema::validator_for(&serde_json::from_str(subject.schema).unwrap()).unwrap();
        for _ in 0..DOCUMENTS {
            let mut text = write(&value(&mut rng, 2), &mut rng);
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.ceil_char_boundary(start + rng.usize(..3));
            text.replace_range(start..end, if rng.bool() { "" } else { DEBRIS[rng.usize(..DEBRIS.len())] });

            let expected = serde_json::from_str(&text).is_ok_and(|document| oracle.is_valid(&document));
            match (subject.round_trip)(&text) {
                Err(rejection) if rejection.issues()[0].code() == driftlock::Code::DuplicateKey => {}
                outcome => assert_eq!(outcome.is_ok(), expected, "{text:?} against {}: {outcome:?}", subject.schema),
            }
        }
    }
}

#[test]
fn specimens_are_what_they_are_said_to_be_and_are_found_wherever_chance_finds_any() {
    let mut rng = Rng::with_seed(13);
    for subject in SUBJECTS {
        let oracle = jsonschema::validator_for(&serde_json::from_str(subject.schema).unwrap()).unwrap();
        let specimens = (subject.specimens)().unwrap();
        for specimen in &specimens {
            let is_valid = oracle.is_valid(&serde_json::from_str(&specimen.json).unwrap());
            assert_eq!(is_valid, specimen.flaw.is_none(), "{specimen:?} against {}", subject.schema);
        }
        // A malformed specimen is a valid one with a flaw, so a schema that takes nothing has neither.
        let verdicts: Vec<_> = (0..DOCUMENTS).map(|_| oracle.is_valid(&value(&mut rng, 2))).collect();
        for verdict in
            [true, false].into_iter().filter(|verdict| verdicts.contains(&true) && verdicts.contains(verdict))
        {
            let is_made = specimens.iter().any(|specimen| specimen.flaw.is_none() == verdict);
            assert!(is_made, "no specimen is {verdict} for {}", subject.schema);
        }
    }
}
