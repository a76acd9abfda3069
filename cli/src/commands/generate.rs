//! `cargo driftlock generate`.

use std::path::PathBuf;

use clap::Args;
use driftlock_build::{Arena, Severity};
use serde_json::json;

use super::{Findings, Outcome};
use crate::progress::Progress;
use crate::{files, output};

/// Write the code that build.rs would generate, to check it in
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock generate schemas --out src/contracts.rs\n  \
    cargo driftlock generate schemas --out src/contracts.rs --check")]
pub(crate) struct Generate {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
    /// The Rust file, which can be a module or be `include!`d in one
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write nothing, and fail if the file is out of date
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    findings: Findings,
}

impl Generate {
    pub(super) fn run(mut self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let Some(project) = self.findings.checked_project(&arena, &self.dir, Severity::Warning)? else {
            return self.findings.end(Outcome::Findings, json!({"fresh": null}));
        };
        let (code, out) =
            (Progress::during("Generating", self.out.display(), || project.generate()), self.out.display());
        let is_fresh = files::holds(&self.out, &code);
        if is_fresh {
            output::status("Fresh", out);
        } else if self.check {
            output::error(format_args!(
                "{out} is out of date: run `cargo driftlock generate {} --out {out}`",
                self.dir.display()
            ));
        } else {
            files::replace(&self.out, &code)?;
            output::status("Generated", out);
        }
        self.findings.end(Outcome::fine_if(is_fresh || !self.check), json!({"fresh": is_fresh}))
    }
}
