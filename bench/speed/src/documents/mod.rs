//! Times the seeded workloads.

mod borrowing;
mod maker;
mod plain;

use std::hint::black_box;

use driftlock::Contract;
use serde::de::DeserializeOwned;
use speed::{Peers, Table, Workload};

use self::maker::{Maker, Style, Tree};

const STYLES: [Style; 5] = [Style::Compact, Style::Indented, Style::Chinese, Style::Escapes, Style::Shuffled];

/// Each workload has about this much text, in distinct documents, so that no branch predictor can learn it.
const CORPUS_BYTES: usize = 6 << 20;

/// The peers of a contract, which read the same schema file.
macro_rules! peers {
    ($plain:ty, $path:literal) => {{
        #[jsonschema::validator(path = $path, validate_formats = true)]
        struct Validator;
        Peers::new::<$plain>(include_str!(concat!("../../", $path)), Validator::is_valid)
    }};
}

/// Documents of one schema in several sizes.
struct Family<'f> {
    name: &'static str,
    /// Makes a document with this many records.
    make: fn(&mut Maker, usize) -> Tree,
    counts: &'static [usize],
    styles: &'static [Style],
    borrow: Option<fn(&str) -> bool>,
    /// If there are any, a workload's name has to contain one of them.
    only: &'f [String],
}

pub(crate) fn run(only: &[String]) {
    use crate::contracts::{commands, events, records, shapes, tags, tracks, triage, triages};

    let mut table = Table::start();
    let styled =
        |name, make, counts, borrow| Family { name, make, counts, styles: &STYLES, borrow: Some(borrow), only };
    styled("triage", |maker, _| maker.triage(), &[1], |text| black_box(borrowing::Triage::from_json(text)).is_ok())
        .time::<triage::v1::Triage>(&mut table, &peers!(plain::Triage, "../../schemas/triage/2.0.0.json"));
    styled("triages", Maker::triages, &[150, 15_000], |text| black_box(borrowing::Triages::from_json(text)).is_ok())
        .time::<triages::v1::Triages>(&mut table, &peers!(Vec<plain::Triage>, "schemas/triages/1.0.0.json"));
    styled("records", Maker::records, &[1, 170, 17_000], |text| black_box(borrowing::Records::from_json(text)).is_ok())
        .time::<records::v1::Records>(&mut table, &peers!(plain::Records, "schemas/records/1.0.0.json"));
    table.finish();

    let mut table = Table::start();
    let compact =
        |name, make| Family { name, make, counts: &[4, 2_000, 20_000], styles: &[Style::Compact], borrow: None, only };
    compact("uniqueItems", Maker::tags)
        .time::<tags::v1::Tags>(&mut table, &peers!(plain::Tags, "schemas/tags/1.0.0.json"));
    compact("unique floats", Maker::tracks)
        .time::<tracks::v1::Tracks>(&mut table, &peers!(plain::Tracks, "schemas/tracks/1.0.0.json"));
    compact("formats", Maker::events)
        .time::<events::v1::Events>(&mut table, &peers!(Vec<plain::Event>, "schemas/events/1.0.0.json"));
    compact("untagged union", Maker::shapes)
        .time::<shapes::v1::Shapes>(&mut table, &peers!(Vec<plain::Shape>, "schemas/shapes/1.0.0.json"));
    compact("tag last", Maker::commands)
        .time::<commands::v1::Commands>(&mut table, &peers!(Vec<plain::Command>, "schemas/commands/1.0.0.json"));
    table.finish();
}

impl Family<'_> {
    fn time<Ours: Contract + DeserializeOwned>(&self, table: &mut Table, peers: &Peers) {
        for &count in self.counts {
            for &style in self.styles {
                let name = format!("{} {count} {style:?}", self.name);
                if self.only.is_empty() || self.only.iter().any(|wanted| name.contains(wanted)) {
                    table.row::<Ours>(
                        Workload { name, valid: self.corpus(count, style), invalid: Vec::new(), borrow: self.borrow },
                        peers,
                    );
                }
            }
        }
    }

    fn corpus(&self, count: usize, style: Style) -> Vec<String> {
        let (mut maker, mut corpus, mut bytes) = (Maker::new(style), Vec::new(), 0);
        while bytes < CORPUS_BYTES {
            let tree = (self.make)(&mut maker, count);
            corpus.push(maker.write(tree));
            bytes += corpus.last().map_or(0, String::len);
        }
        corpus
    }
}
