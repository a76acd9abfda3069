//! `cargo driftlock check`.

use std::path::PathBuf;

use clap::Args;
use driftlock_build::{Arena, Severity};

use super::{Outcome, checked_project, shown};
use crate::output;

/// Run every build-time check, and give advice
#[derive(Args)]
#[command(after_help = "Example:\n  cargo driftlock check schemas")]
pub(crate) struct Check {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
    /// Refuse versions and prompts that are not released, as CI should
    #[arg(long)]
    locked: bool,
}

impl Check {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let Some(project) = checked_project(&arena, &self.dir, Severity::Advice)? else { return Ok(Outcome::Findings) };
        let passes = |checked| shown(checked, &self.dir, Severity::Advice).is_some();
        if !passes(project.prove()) || (self.locked && !passes(project.check_locked())) {
            return Ok(Outcome::Findings);
        }
        output::status(
            "Checked",
            format_args!("{} in {}", output::counted(project.contracts().count(), "version"), self.dir.display()),
        );
        Ok(Outcome::Fine)
    }
}
