//! The other ways in and out: writing, serde, and documents that are refused.

use std::hint::black_box;

use driftlock::Contract;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::contenders::Field;
use crate::documents::Style;
use crate::timing::{Make, corpus, is_wanted, race};

pub(crate) fn print_head() {
    println!(
        "| Workload | Bytes | `to_json`: validating | `to_json`: plain | `from_str`: validating | Refusal: `iter_errors` |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
}

/// Prints how many times as long the peers take. `spoil` is the start of a member whose number is bounded.
pub(crate) fn print_row<Ours, Plain>(name: &str, field: &Field, make: Make, count: usize, spoil: &str)
where
    Ours: Contract + DeserializeOwned,
    Plain: Serialize + DeserializeOwned,
{
    if !is_wanted(&format!("interfaces {name} {count}")) {
        return;
    }
    let texts = corpus(make, count, Style::Compact);
    let read =
        |text: &String| (Ours::from_json(text).expect("it is valid"), serde_json::from_str(text).expect("it is valid"));
    let values: Vec<(Ours, Plain)> = texts.iter().map(read).collect();
    let [to_json, checked, plain] = race(
        &values,
        [
            &|(ours, _)| black_box(ours.to_json()).is_ok(),
            &|(_, plain)| {
                serde_json::to_value(plain)
                    .is_ok_and(|value| field.on_value.is_valid(&value) && !black_box(value.to_string()).is_empty())
            },
            &|(_, plain)| black_box(serde_json::to_string(plain)).is_ok(),
        ],
    );

    let [_, by_value, by_text, ..] = &field.contenders;
    let [from_str, by_value, by_text] =
        race(&texts, [&|text| black_box(serde_json::from_str::<Ours>(text)).is_ok(), by_value, by_text]);

    let spoilt: Vec<_> = texts.iter().map(|text| text.replacen(spoil, &format!("{spoil}-1"), 1)).collect();
    let [refusal, iter_errors] = race(
        &spoilt,
        [&|text| black_box(Ours::from_json(text)).is_err(), &|text| {
            serde_json::from_str::<Value>(text)
                .is_ok_and(|value| !black_box(field.on_value.iter_errors(&value).collect::<Vec<_>>()).is_empty())
        }],
    );

    let size = texts.iter().map(String::len).sum::<usize>() / texts.len();
    let ratios = [checked / to_json, plain / to_json, by_value.min(by_text) / from_str, iter_errors / refusal];
    println!("| {name} | {size} | {} |", ratios.map(|ratio| format!("{ratio:.2}x")).join(" | "));
}
