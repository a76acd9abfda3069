//! `cargo driftlock sample`.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use driftlock_build::Arena;

use super::{Outcome, SchemaArguments};
use crate::output;

/// Print varied valid documents, one on each line
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock sample schemas/triage/2.0.0.json\n  \
    cargo driftlock sample 'schemas/pets/1.0.0.yaml#Pet' --count 500 --seed 7 > pets.jsonl")]
pub(crate) struct Sample {
    /// The schema file, or FILE#Name for one of its definitions
    schema: PathBuf,
    /// How many documents
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: u64,
    /// The same seed gives the same documents
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Changes nothing: each line is JSON already
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: SchemaArguments,
}

impl Sample {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let (schema, mut left) = (self.reading.load(&arena, &self.schema)?, self.count);
        if left == 0 {
            return Ok(Outcome::Fine);
        }
        let printed = schema.each_sample(self.seed, |json| {
            left -= 1;
            match output::part(&output::printable_json(&(json + "\n"))) {
                Ok(()) if left > 0 => ControlFlow::Continue(()),
                // `head` has had all that it wants.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ControlFlow::Break(Ok(())),
                outcome => ControlFlow::Break(outcome),
            }
        });
        printed.with_context(|| format!("cannot sample {}", self.schema.display()))??;
        Ok(Outcome::Fine)
    }
}
