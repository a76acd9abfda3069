//! `cargo driftlock fix`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use driftlock_build::{Fixes, Severity};
use serde_json::json;

use super::{Findings, Outcome};
use crate::progress::Progress;
use crate::{files, output};

/// Rewrite the schemas of `model` contracts to the model rules: required, nullable, closed
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock fix schemas\n  cargo driftlock fix schemas --dry-run")]
pub(crate) struct Fix {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    findings: Findings,
}

impl Fix {
    pub(super) fn run(mut self) -> anyhow::Result<Outcome> {
        ensure!(self.dir.is_dir(), "there is no schemas folder at {}", self.dir.display());
        let fixes = Progress::during("Checking", self.dir.display(), || Fixes::find(&self.dir));
        if !self.dry_run {
            files::write_all(fixes.files.iter().map(|file| (file.path.as_path(), file.text.as_str())))?;
        }
        for file in &fixes.files {
            output::status(if self.dry_run { "Would fix" } else { "Fixed" }, file.path.display());
            for change in &file.changes {
                output::status("", format_args!("#{}: {}", change.pointer, change.outcome));
            }
        }

        let errors = self.findings.show(&fixes.remaining, Severity::Warning);
        if errors > 0 {
            output::error(format_args!(
                "{} has {} to fix by hand",
                self.dir.display(),
                output::counted(errors, "error")
            ));
        } else if fixes.files.is_empty() {
            output::status("Fresh", format_args!("nothing to fix in {}", self.dir.display()));
        }
        let changes = fixes.files.iter().flat_map(|file| {
            let path = file.path.to_string_lossy();
            file.changes
                .iter()
                .map(move |change| json!({"file": path, "pointer": change.pointer, "outcome": change.outcome}))
        });
        let is_fine = errors == 0 && (!self.dry_run || fixes.files.is_empty());
        self.findings.end(Outcome::fine_if(is_fine), json!({"fixes": changes.collect::<Vec<_>>()}))
    }
}
