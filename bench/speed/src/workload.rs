//! The races on one set of documents.

use std::hint::black_box;

use driftlock::Contract;
use serde::de::DeserializeOwned;

use crate::Peers;
use crate::faults::spoil;
use crate::timing;

/// The heading of each ratio: our way, and the peer.
pub(crate) const COLUMNS: [&str; 12] = [
    "`from_json`: validating",
    "`from_json`: plain",
    "Borrowing: plain",
    "`check_json`: `Value`",
    "`check_json`: fastest",
    "Refusal: `Value`",
    "Refusal: fastest",
    "`to_json`: validating",
    "`to_json`: plain",
    "`from_str`: validating",
    "`validate`: valid",
    "`validate`: invalid",
];

/// Documents of one schema.
pub struct Workload {
    /// What its row is called.
    pub name: String,
    /// At least one.
    pub valid: Vec<String>,
    /// If there are none, they are made from the valid ones.
    pub invalid: Vec<String>,
    /// Reads a text as a consumer of every field that borrows, if there is one.
    pub borrow: Option<fn(&str) -> bool>,
}

impl Workload {
    /// The seconds that `from_json` takes, and how many times as long as ours each peer of [`COLUMNS`] takes.
    pub(crate) fn measure<Ours: Contract + DeserializeOwned>(self, peers: &Peers) -> (f64, [Option<f64>; 12]) {
        let valid = &self.valid;
        let [from_json, from_str, by_value, by_text, plain, borrowing] = race(
            valid,
            [
                &|index| black_box(Ours::from_json(&valid[index])).is_ok(),
                &|index| black_box(serde_json::from_str::<Ours>(&valid[index])).is_ok(),
                &|index| (peers.by_value)(&valid[index]),
                &|index| (peers.by_text)(&valid[index]),
                &|index| (peers.plain)(&valid[index]),
                &|index| self.borrow.is_none_or(|borrow| borrow(&valid[index])),
            ],
        );
        let [check_json, validate, untyped, is_valid, is_valid_text] = race(
            valid,
            [
                &|index| black_box(Ours::check_json(&valid[index])).is_ok(),
                &|index| Ours::NODE.validate(&valid[index]).is_ok(),
                &|index| (peers.untyped)(&valid[index]),
                &|index| peers.is_valid(&valid[index]),
                &|index| peers.is_valid_text(&valid[index]),
            ],
        );
        let validating = by_value.min(by_text);

        let values: Vec<_> = valid.iter().map(|text| Ours::from_json(text).expect("it is valid")).collect();
        let [write_validated, write_plain] = (peers.writers)(valid);
        let [to_json, write_validated, write_plain] =
            race(valid, [&|index| black_box(values[index].to_json()).is_ok(), &write_validated, &write_plain]);

        let invalid = if self.invalid.is_empty() { spoil(valid, |text| !peers.is_valid(text)) } else { self.invalid };
        let refusals = (!invalid.is_empty()).then(|| {
            race(
                &invalid,
                [
                    &|index| black_box(Ours::from_json(&invalid[index])).is_err(),
                    &|index| black_box(Ours::NODE.validate(&invalid[index])).is_err(),
                    &|index| peers.finds_errors(&invalid[index]),
                    &|index| peers.finds_errors_in_text(&invalid[index]),
                ],
            )
        });
        let ratios = [
            Some(validating / from_json),
            Some(plain / from_json),
            self.borrow.map(|_| plain / borrowing),
            Some(untyped / check_json),
            Some(untyped.min(is_valid_text) / check_json),
            refusals.map(|[from_json, _, by_value, _]| by_value / from_json),
            refusals.map(|[from_json, _, by_value, by_text]| by_value.min(by_text) / from_json),
            Some(write_validated / to_json),
            Some(write_plain / to_json),
            Some(validating / from_str),
            Some(is_valid.min(is_valid_text) / validate),
            refusals.map(|[_, validate, by_value, by_text]| by_value.min(by_text) / validate),
        ];
        (from_json, ratios)
    }
}

/// The CPU seconds that each contender takes for all of `texts`, which it is given by index.
fn race<const N: usize>(texts: &[String], contenders: [&dyn Fn(usize) -> bool; N]) -> [f64; N] {
    let passes = contenders.map(|contender| move || assert!((0..texts.len()).all(contender), "a verdict is wrong"));
    timing::race(passes.each_ref().map(|pass| pass as &dyn Fn())).map(|nanoseconds| nanoseconds / 1e9)
}
