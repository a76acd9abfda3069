//! Strict JSON: the typed decoder against the table validator, `serde_json`, `check_json` and consumers that read text.
//!
//! Every string passes through the SSE2 scan and some through the unescaper, so run this one with the address sanitizer. Set
//! `ASAN_OPTIONS=detect_stack_use_after_return=0`, or locals move to the heap and the stack limit misfires.

#![no_main]

use std::fmt::Debug;

use contract_tests::direct::assert_readings_agree;
use driftlock::{Code, Contract, Json};
use reply_tests::laws::is_about_a_rust_type;
use reply_tests::{Chores, Command, Numbers, Order, Outline, Visit, Words};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let theirs = serde_json::from_str::<Value>(text.strip_prefix('\u{feff}').unwrap_or(text));
    match (Json::from_json(text), &theirs) {
        (Ok(ours), Ok(theirs)) => assert!(is_written_as(&ours.to_json().expect("it was read"), theirs)),
        (Err(ours), Ok(_)) => assert_eq!(ours.issues()[0].code(), Code::DuplicateKey),
        (Ok(_), Err(error)) => {
            assert!(
                ["out of range", "recursion limit"].iter().any(|limit| error.to_string().contains(limit)),
                "{error}"
            );
        }
        (Err(_), Err(_)) => {}
    }
    let theirs = theirs.ok();
    assert_readings_agree(text);
    compare::<Visit>(text, theirs.as_ref());
    compare::<Order>(text, theirs.as_ref());
    compare::<Chores>(text, theirs.as_ref());
    compare::<Command>(text, theirs.as_ref());
    compare::<Outline>(text, theirs.as_ref());
    compare::<Numbers>(text, theirs.as_ref());
    compare::<Words>(text, theirs.as_ref());

    // The input as the content of a string, which takes the scan over every length and alignment.
    let written = Words(vec![text.to_owned()]).to_json().expect("any string is valid");
    assert_eq!(serde_json::from_str::<Vec<String>>(&written).expect("it is JSON"), [text]);
    assert_eq!(Words::from_json(&written).expect("it was written").0, [text]);
});

fn compare<T: Contract + Debug + PartialEq>(text: &str, theirs: Option<&Value>) {
    assert_eq!(T::check_json(text), T::from_json(text).map(drop));
    match (T::from_json(text), T::NODE.validate(text)) {
        (Ok(value), verdict) => {
            assert_eq!(verdict, Ok(()));
            let written = value.to_json().expect("what was read can be written");
            assert!(theirs.is_none_or(|theirs| is_written_as(&written, theirs)), "{written}");
            assert_eq!(T::from_json(&written), Ok(value));
        }
        (Err(typed), Ok(())) => assert!(is_about_a_rust_type(&typed), "{typed}"),
        (Err(typed), Err(table)) => assert_eq!(typed, table),
    }
}

fn is_written_as(json: &str, expected: &Value) -> bool {
    is_same(&serde_json::from_str(json).expect("we write JSON"), expected)
}

/// Equality with `4` and `4.0` alike.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| is_same(left, right)))
        }
        _ => left == right,
    }
}
