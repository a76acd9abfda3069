//! `cargo driftlock lock`.

use std::path::PathBuf;

use clap::Args;
use driftlock_build::{Arena, LOCK_FILE, Project, Severity};
use serde_json::json;

use super::{Findings, Outcome};
use crate::{files, output};

/// Release the versions and prompts that are still drafts
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock lock schemas\n  cargo driftlock lock schemas --only triage")]
pub(crate) struct Lock {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
    /// Release only this contract's drafts; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    #[command(flatten)]
    findings: Findings,
}

impl Lock {
    pub(super) fn run(mut self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let project = self.findings.checked_project(&arena, &self.dir, Severity::Warning)?;
        let release = |project: &Project<'_>| {
            if self.only.is_empty() { project.release() } else { project.release_only(&self.only) }
        };
        let Some(release) =
            project.and_then(|project| self.findings.checked(&self.dir, Severity::Advice, || release(&project)))
        else {
            return self.findings.end(Outcome::Findings, json!({"released": []}));
        };
        let path = self.dir.join(LOCK_FILE);
        if files::holds(&path, &release.text) {
            output::status("Fresh", path.display());
            return self.findings.end(Outcome::Fine, json!({"released": release.released}));
        }
        // Each line stands alone, so git may keep those of both branches.
        let attributes = self.dir.join(".gitattributes");
        if !path.exists() && !attributes.exists() {
            files::replace(&attributes, &format!("{LOCK_FILE} merge=union\n"))?;
        }
        files::replace(&path, &release.text)?;
        for what in &release.released {
            output::status("Locked", what);
        }
        output::status("Wrote", path.display());
        self.findings.end(Outcome::Fine, json!({"released": release.released}))
    }
}
