//! Generated types, used as their users use them.

mod cost;
mod direct;
mod exclusion;
mod key_rules;
mod members;
mod numbers;
mod open_enums;
mod passes;
mod rejections;
mod rounding;
mod serde;
mod sharing;
mod types;
mod writing;

use driftlock::{Code, Rejection};

const TICKET: &str = r#"{"category":"water","priority":4,"summary":"Burst pipe","contact":null,"confidence":0.75}"#;
const ORDER: &str = r#"{"total":{"amount":19.99,"currency":"EUR"},"at":["dock",3],"tags":["a","b"],"stock":{"bolt":7},"size":2,"step":{"action":"ship","parcels":2}}"#;

/// The path and code of each issue.
#[track_caller]
fn issues<T: std::fmt::Debug>(outcome: Result<T, Rejection>) -> Vec<(String, Code)> {
    outcome.unwrap_err().issues().iter().map(|issue| (issue.path().to_owned(), issue.code())).collect()
}

fn at(path: &str, code: Code) -> (String, Code) {
    (path.to_owned(), code)
}
