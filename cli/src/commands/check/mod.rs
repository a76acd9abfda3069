//! `cargo driftlock check`.

mod base;
mod summary;

use std::path::PathBuf;

use clap::Args;
use driftlock_build::{Arena, Severity};
use serde_json::json;

use self::base::BaseCopy;
use self::summary::write_summary;
use super::{Findings, Outcome};
use crate::output;
use crate::progress::Progress;

/// Run every build-time check, and give advice
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cargo driftlock check schemas\n  cargo driftlock check schemas --locked --json\n  \
    cargo driftlock check schemas --base origin/main --markdown > comment.md"
)]
pub(crate) struct Check {
    /// The schemas folder
    #[arg(default_value = "schemas")]
    dir: PathBuf,
    /// Refuse versions and prompts that are not released, as CI should
    #[arg(long)]
    locked: bool,
    /// Also refuse any change to what is released in this branch, tag or commit
    #[arg(long, value_name = "GIT_REF")]
    base: Option<String>,
    /// Print all that has changed since the base as Markdown, for a pull request
    #[arg(long, requires = "base", conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    findings: Findings,
}

impl Check {
    pub(super) fn run(mut self) -> anyhow::Result<Outcome> {
        let copy = self.base.as_ref().map(|reference| BaseCopy::new(&self.dir, reference)).transpose()?;
        let is_deleted = !self.dir.exists() && copy.as_ref().is_some_and(BaseCopy::exists);
        let mut versions = if is_deleted { Some(Vec::new()) } else { self.versions()? };
        if let Some(copy) = &copy
            && !self.hold_against(copy)?
        {
            versions = None;
        }
        let Some(versions) = versions else { return self.findings.end(Outcome::Findings, json!({"versions": []})) };
        let count = output::counted(versions.len(), "version");
        output::status("Checked", format_args!("{count} in {}", self.dir.display()));
        self.findings.end(Outcome::Fine, json!({"versions": versions}))
    }

    /// The name and number of each version, unless the folder has errors.
    fn versions(&mut self) -> anyhow::Result<Option<Vec<String>>> {
        let arena = Arena::default();
        let (findings, dir) = (&mut self.findings, &self.dir);
        let project = findings.checked_project(&arena, dir, Severity::Advice)?.filter(|project| {
            findings.checked(dir, Severity::Advice, || project.prove()).is_some()
                && (!self.locked || findings.checked(dir, Severity::Advice, || project.check_locked()).is_some())
        });
        Ok(project.map(|project| project.contracts().map(|(name, version)| format!("{name} {version}")).collect()))
    }

    /// Whether all that is released in the base is intact.
    fn hold_against(&mut self, copy: &BaseCopy) -> anyhow::Result<bool> {
        let (base, dir) = (copy.base(), &self.dir);
        let is_intact = self.findings.checked(dir, Severity::Advice, || base.check(dir)).is_some();
        if !is_intact && copy.commit.is_ahead() {
            let advice = "has commits that this branch lacks; if the releases are theirs, merge or rebase first";
            output::status("Note", format_args!("{} {advice}", base.name));
        }
        if self.markdown {
            copy.complete()?;
            let (changes, mut out) = (Progress::during("Comparing", base.name, || base.changes(dir)), Vec::new());
            write_summary(&mut out, (dir, base.name), self.findings.shown(), &changes)?;
            output::result(output::printable_json(&String::from_utf8_lossy(&out)))?;
        }
        Ok(is_intact)
    }
}
