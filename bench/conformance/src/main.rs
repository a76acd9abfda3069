//! Runs a set of schemas and labelled documents through the validator and through generated types.

mod compile;
mod export;
mod outcome;
mod prepare;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;

use crate::compile::{Compiler, Job};

/// How many cases go into one program.
const BATCH: usize = 25;

/// Every schema is checked, validated with and generated. A seeded sample is also compiled and run.
#[derive(Parser)]
struct Arguments {
    /// The folder of the JSON Schema Test Suite, or a `.jsonl` or `.jsonl.gz` file of {"id", "schema", "tests"}
    set: PathBuf,
    /// Keep only the cases whose id or group contains one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Keep only this many cases, chosen by the seed
    #[arg(long)]
    limit: Option<usize>,
    /// How many cases to compile [default: all]
    #[arg(long)]
    sample: Option<usize>,
    /// Chooses the sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Count clippy's pedantic lints as warnings too
    #[arg(long)]
    pedantic: bool,
    /// Keep the schemas and the generated code in this folder
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Instead, export each schema for every provider
    #[arg(long, value_enum)]
    export: Option<export::Text>,
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    let mut cases = conformance::load(&arguments.set)?;
    cases.retain(|case| {
        arguments.only.is_empty()
            || arguments.only.iter().any(|part| case.id.contains(part) || case.group.contains(part))
    });
    fastrand::Rng::with_seed(arguments.seed).shuffle(&mut cases);
    cases.truncate(arguments.limit.unwrap_or(usize::MAX));

    let scratch = tempfile::tempdir()?;
    let folder = |index: usize| arguments.keep.as_deref().unwrap_or(scratch.path()).join(index.to_string());
    if let Some(text) = arguments.export {
        let tallies =
            cases.par_iter().enumerate().progress().map(|(index, case)| export::run(case, &folder(index), text));
        let is_clean = export::print_table(tallies.collect::<anyhow::Result<_>>()?);
        return Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let prepared = cases.par_iter().enumerate().progress().map(|(index, case)| prepare::prepare(case, &folder(index)));
    let mut outcomes = prepared.collect::<anyhow::Result<Vec<_>>>()?;

    let mut jobs = Vec::new();
    for (index, (case, outcome)) in
        cases.iter().zip(&mut outcomes).enumerate().take(arguments.sample.unwrap_or(usize::MAX))
    {
        outcome.is_sampled = true;
        jobs.extend(folder(index).join("contracts.rs").exists().then(|| Job { case, folder: folder(index), outcome }));
    }
    if !jobs.is_empty() {
        let compiler = Compiler::new(arguments.pedantic)?;
        jobs.par_chunks_mut(BATCH).progress().try_for_each(|batch| compiler.run(batch))?;
    }

    let mut is_clean = true;
    for (index, (case, outcome)) in cases.iter().zip(&outcomes).enumerate() {
        for (stage, reason) in &outcome.failures {
            eprintln!("{stage:?} [{index}] {}: {reason:.400}", case.id);
            is_clean = false;
        }
    }
    outcome::print_table(&cases, &outcomes);
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
