//! Builds and runs the speed benchmark for schemas and documents that are not in this repository.

mod program;

use std::fs;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A folder of NAME/schema.json and NAME/instances.jsonl, or a `.jsonl(.gz)` file of {"id", "schema", "tests"}
    set: PathBuf,
    /// How many schemas to take from a file
    #[arg(long, default_value_t = 40)]
    sample: usize,
    /// Chooses the sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Generates our types and the peer's validator for each schema, compiles them into one program, and runs that.
pub(crate) fn run(Arguments { set, sample, seed }: &Arguments) -> anyhow::Result<()> {
    let mut cases: Vec<_>;
    if set.is_dir() {
        cases = fs::read_dir(set)?.map(|entry| conformance::workload(&entry?.path())).collect::<Result<_, _>>()?;
        cases.sort_by(|left, right| left.id.cmp(&right.id));
    } else {
        cases = conformance::shuffled(conformance::load(set)?, *seed);
        cases.retain(|case| case.tests.iter().any(|test| test.valid));
        cases.truncate(*sample);
    }
    program::build_and_run(&cases)
}
