//! `cargo driftlock bundle`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use driftlock_build::{Severity, bundle};

use super::{Outcome, SchemaArguments};
use crate::{files, output};

/// Print a schema and all that it refers to as one file of draft 2020-12, for other languages' generators
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock bundle schemas/triage/2.0.0.json --out triage.schema.json\n  \
    cargo driftlock bundle 'schemas/pets/1.0.0.yaml#Pet'")]
pub(crate) struct Bundle {
    /// The schema file, or FILE#Name for one of its definitions
    schema: PathBuf,
    /// Write it to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write it on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: SchemaArguments,
}

impl Bundle {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let checked = bundle(&self.schema, &self.reading.options());
        output::diagnostics(&checked.diagnostics, Severity::Warning);
        let bundled = checked.value.with_context(|| format!("cannot use the schema {}", self.schema.display()))?;
        let text = if self.json { bundled.compact + "\n" } else { bundled.pretty };
        let text = output::printable_json(&text);
        match &self.out {
            Some(path) => {
                files::replace(path, &text)?;
                output::status("Wrote", path.display());
            }
            None => output::result(text)?,
        }
        Ok(Outcome::Fine)
    }
}
