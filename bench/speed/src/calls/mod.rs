//! Times what runs for each call, small and large, beside the least work that the same data needs.

mod model;
mod values;

use std::hint::black_box;

use speed::race;

/// Prints the rows whose names contain one of its words, or all if it has none.
struct Rows(Vec<String>);

pub(crate) fn run(only: Vec<String>) {
    println!("| Call | Time, µs | Beside | Its time, µs | Multiple |\n|---|--:|---|--:|--:|");
    let rows = Rows(only);
    values::migrations(&rows);
    values::literals(&rows);
    model::reasks(&rows);
    model::conversations(&rows);
    model::attachments(&rows);
    model::rules(&rows);
}

impl Rows {
    fn add<A, B>(&self, name: &str, ours: impl Fn() -> A, baseline_name: &str, baseline: impl Fn() -> B) {
        if self.0.is_empty() || self.0.iter().any(|word| name.contains(word)) {
            let [ours, baseline] = race([&|| drop(black_box(ours())), &|| drop(black_box(baseline()))]);
            println!(
                "| {name} | {:.3} | {baseline_name} | {:.3} | {:.2} |",
                ours / 1e3,
                baseline / 1e3,
                ours / baseline
            );
        }
    }
}

fn product(index: usize) -> String {
    format!("Oak shelf, model {index}")
}

/// An order as JSON. Each version has its own `key` for the number, which is out of range in the item at `fault`.
fn order(items: usize, key: &str, fault: Option<usize>) -> String {
    format!(r#"{{"items":[{}]}}"#, (0..items).map(|index| item(index, key, fault)).collect::<Vec<_>>().join(","))
}

fn item(index: usize, key: &str, fault: Option<usize>) -> String {
    format!(r#"{{"product":"{}","{key}":{}}}"#, product(index), if fault == Some(index) { 0 } else { index % 9 + 1 })
}
