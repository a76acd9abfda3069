//! `cargo driftlock check`.

use std::path::PathBuf;

use clap::Args;
use driftlock_build::{Arena, Severity};
use serde_json::json;

use super::{Findings, Outcome};
use crate::output;

/// Run every build-time check, and give advice
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock check schemas\n  cargo driftlock check schemas --locked --json")]
pub(crate) struct Check {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
    /// Refuse versions and prompts that are not released, as CI should
    #[arg(long)]
    locked: bool,
    #[command(flatten)]
    findings: Findings,
}

impl Check {
    pub(super) fn run(mut self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let (findings, dir) = (&mut self.findings, &self.dir);
        let project = findings.checked_project(&arena, dir, Severity::Advice)?.filter(|project| {
            findings.checked(dir, Severity::Advice, || project.prove()).is_some()
                && (!self.locked || findings.checked(dir, Severity::Advice, || project.check_locked()).is_some())
        });
        let Some(project) = project else { return findings.end(Outcome::Findings, json!({"versions": []})) };
        let versions: Vec<_> = project.contracts().map(|(name, version)| format!("{name} {version}")).collect();
        output::status("Checked", format_args!("{} in {}", output::counted(versions.len(), "version"), dir.display()));
        findings.end(Outcome::Fine, json!({"versions": versions}))
    }
}
