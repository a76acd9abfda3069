//! `cargo driftlock lock`.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use driftlock_build::{Arena, LOCK_FILE, Severity};

use super::{Outcome, checked_project, shown};
use crate::{files, output};

/// Release the versions and prompts that are still drafts
#[derive(Args)]
#[command(after_help = "Example:\n  cargo driftlock lock schemas")]
pub(crate) struct Lock {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
}

impl Lock {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let project = checked_project(&arena, &self.dir, Severity::Warning)?;
        let Some(release) = project.and_then(|project| shown(project.release(), &self.dir, Severity::Advice)) else {
            return Ok(Outcome::Findings);
        };
        let path = self.dir.join(LOCK_FILE);
        // git may have checked the file out with CRLF.
        if fs::read_to_string(&path).is_ok_and(|old| old.lines().eq(release.text.lines())) {
            output::status("Fresh", path.display());
            return Ok(Outcome::Fine);
        }
        // Each line stands alone, so git may keep those of both branches.
        let attributes = self.dir.join(".gitattributes");
        if !path.exists() && !attributes.exists() {
            fs::write(&attributes, format!("{LOCK_FILE} merge=union\n"))
                .with_context(|| format!("cannot write {}", attributes.display()))?;
        }
        files::replace(&path, &release.text)?;
        for what in &release.released {
            output::status("Locked", what);
        }
        output::status("Wrote", path.display());
        Ok(Outcome::Fine)
    }
}
