//! Times text to validated typed value, side by side in one run. Arguments keep the workloads that contain them.

mod contenders;
mod documents;
mod interfaces;
mod plain;
mod timing;

mod contracts {
    driftlock::include_contracts!();
}

use crate::contenders::{Field, NAMES};
use crate::documents::{Maker, Style};
use crate::timing::{Make, corpus, is_wanted, race};

const STYLES: [Style; 5] = [Style::Compact, Style::Indented, Style::Chinese, Style::Escapes, Style::Shuffled];

/// The contenders for a contract, with the peers reading the same schema file.
macro_rules! field {
    ($ours:ty, $plain:ty, $path:literal) => {{
        #[jsonschema::validator(path = $path, validate_formats = true)]
        struct Validator;
        Field::new::<$ours, $plain>(include_str!(concat!("../", $path)), Validator::is_valid)
    }};
}

fn main() {
    use contracts::{commands, events, records, shapes, tags, triage, triages};

    let triage = field!(triage::v1::Triage, plain::Triage, "../../schemas/triage/2.0.0.json");
    let triages = field!(triages::v1::Triages, Vec<plain::Triage>, "schemas/triages/1.0.0.json");
    let records = field!(records::v1::Records, plain::Records, "schemas/records/1.0.0.json");
    let main: [(&str, &Field, Make, usize); 6] = [
        ("triage", &triage, |maker, _| maker.triage(), 1),
        ("triage list", &triages, Maker::triages, 150),
        ("triage list", &triages, Maker::triages, 15_000),
        ("records", &records, Maker::records, 1),
        ("records", &records, Maker::records, 170),
        ("records", &records, Maker::records, 17_000),
    ];
    let mut table = Table::new();
    for (name, field, make, count) in main {
        for style in STYLES {
            table.row(name, field, make, count, style);
        }
    }
    table.summary();

    let special: [(&str, Field, Make); 4] = [
        ("uniqueItems", field!(tags::v1::Tags, plain::Tags, "schemas/tags/1.0.0.json"), Maker::tags),
        ("formats", field!(events::v1::Events, Vec<plain::Event>, "schemas/events/1.0.0.json"), Maker::events),
        ("untagged union", field!(shapes::v1::Shapes, Vec<plain::Shape>, "schemas/shapes/1.0.0.json"), Maker::shapes),
        (
            "tag last",
            field!(commands::v1::Commands, Vec<plain::Command>, "schemas/commands/1.0.0.json"),
            Maker::commands,
        ),
    ];
    let mut table = Table::new();
    for (name, field, make) in &special {
        for count in [4, 400, 20_000] {
            table.row(name, field, *make, count, Style::Compact);
        }
    }
    table.summary();

    interfaces::print_head();
    interfaces::print_row::<triage::v1::Triage, plain::Triage>(
        "triage",
        &triage,
        |maker, _| maker.triage(),
        1,
        "\"priority\":",
    );
    for count in [1, 170, 17_000] {
        interfaces::print_row::<records::v1::Records, plain::Records>(
            "records",
            &records,
            Maker::records,
            count,
            "\"id\":",
        );
    }
}

/// Prints Markdown rows of how many times as long each peer takes.
struct Table {
    /// Against the faster validating peer, `serde_json` and `sonic-rs`.
    ratios: Vec<[f64; 3]>,
}

#[expect(clippy::cast_precision_loss, reason = "sizes and counts are far below 2^53")]
impl Table {
    fn new() -> Self {
        println!(
            "| Workload | Bytes | Style | {} MB/s | {} |\n|---|--:|---|--:|--:|--:|--:|--:|",
            NAMES[0],
            NAMES[1..].join(" | ")
        );
        Self { ratios: Vec::new() }
    }

    fn row(&mut self, name: &str, field: &Field, make: Make, count: usize, style: Style) {
        if !is_wanted(&format!("{name} {count} {style:?}")) {
            return;
        }
        let corpus = corpus(make, count, style);
        let bytes: usize = corpus.iter().map(String::len).sum();
        let best = race(&corpus, field.contenders.each_ref().map(|contender| &**contender));
        let [_, value, text, serde, sonic] = best.map(|seconds| seconds / best[0]);
        let (size, speed) = (bytes / corpus.len(), bytes as f64 / best[0] / 1e6);
        println!("| {name} | {size} | {style:?} | {speed:.0} | {value:.2}x | {text:.2}x | {serde:.2}x | {sonic:.2}x |");
        self.ratios.push([value.min(text), serde, sonic]);
    }

    fn summary(&self) {
        println!();
        for (column, peer) in ["the faster validating peer", NAMES[3], NAMES[4]].into_iter().enumerate() {
            let ratios = self.ratios.iter().map(|row| row[column]);
            let mean = (ratios.clone().map(f64::ln).sum::<f64>() / self.ratios.len() as f64).exp();
            println!("Against {peer}: geometric mean {mean:.2}x, least {:.2}x", ratios.fold(f64::INFINITY, f64::min));
        }
        println!();
    }
}
