//! `cargo driftlock generate`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use driftlock_build::{Arena, Project, Severity};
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
        let (code, out) = (checked_in_code(&project, &self.out)?, self.out.display());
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

/// The content for the file `out`. It finds the schemas from there, and a stream is taken for a file in this folder.
pub(super) fn checked_in_code(project: &Project<'_>, out: &Path) -> anyhow::Result<String> {
    let home = out.parent().filter(|home| *home != Path::new("") && !files::is_stream(out)).unwrap_or(Path::new("."));
    Progress::during("Generating", out.display(), || project.generate_checked_in(home))
        .context("cannot read the schemas")
}
