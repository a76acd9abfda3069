//! The results, as Markdown.

use driftlock::Contract;
use serde::de::DeserializeOwned;

use crate::timing::real;
use crate::workload::COLUMNS;
use crate::{Peers, Workload};

/// Prints rows of how many times as long each peer takes.
pub struct Table {
    columns: [Vec<f64>; COLUMNS.len()],
}

impl Table {
    /// Prints the head.
    #[must_use]
    pub fn start() -> Self {
        println!("| Workload | Bytes | MB/s | {} |\n|---|{}", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len() + 2));
        Self { columns: Default::default() }
    }

    /// Times a workload and prints its row.
    pub fn row<Ours: Contract + DeserializeOwned>(&mut self, mut workload: Workload, peers: &Peers) {
        // A set that was labelled with formats unchecked has a few that both sides refuse.
        workload.valid.retain(|text| peers.is_valid(text));
        let bytes: usize = workload.valid.iter().map(String::len).sum();
        let start = format!("{} | {}", workload.name, bytes / workload.valid.len());
        let (seconds, ratios) = workload.measure::<Ours>(peers);
        print_row(&format!("{start} | {:.0}", real(bytes) / seconds / 1e6), ratios);
        self.columns.iter_mut().zip(ratios).for_each(|(column, ratio)| column.extend(ratio));
    }

    /// Prints the rows that sum the others up.
    pub fn finish(self) {
        let mean = |column: &Vec<f64>| {
            (!column.is_empty())
                .then(|| (column.iter().map(|ratio| ratio.ln()).sum::<f64>() / real(column.len())).exp())
        };
        print_row("Geometric mean | |", self.columns.each_ref().map(mean));
        print_row("Least | |", self.columns.map(|column| column.into_iter().reduce(f64::min)));
        println!();
    }
}

fn print_row(start: &str, ratios: [Option<f64>; COLUMNS.len()]) {
    let cells = ratios.map(|ratio| ratio.map_or_else(String::new, |ratio| format!("{ratio:.2}x")));
    println!("| {start} | {} |", cells.join(" | "));
}
