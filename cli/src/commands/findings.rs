//! How the commands on a schemas folder tell what they found: as text for people, or as one line of JSON.

use std::collections::HashSet;
use std::path::Path;

use anyhow::ensure;
use clap::Args;
use driftlock_build::{Arena, Checked, Diagnostic, Project, Severity};
use serde_json::{Value, json};

use super::Outcome;
use crate::output;
use crate::progress::Progress;

#[derive(Args)]
pub(super) struct Findings {
    /// Print one line of JSON: {"ok", "diagnostics", ...}
    #[arg(long)]
    json: bool,
    #[arg(skip)]
    shown: Vec<Diagnostic>,
}

impl Findings {
    /// Checks a schemas folder and shows what matters at least as much as `least`. `None` if there are errors.
    pub(super) fn checked_project<'a>(
        &mut self,
        arena: &'a Arena,
        folder: &Path,
        least: Severity,
    ) -> anyhow::Result<Option<Project<'a>>> {
        ensure!(folder.is_dir(), "there is no schemas folder at {}", folder.display());
        Ok(self.checked(folder, least, || Project::check(arena, folder)))
    }

    /// Runs a check of a schemas folder and shows its findings. Gives the value unless there are errors.
    pub(super) fn checked<T>(
        &mut self,
        folder: &Path,
        least: Severity,
        check: impl FnOnce() -> Checked<T>,
    ) -> Option<T> {
        let checked = Progress::during("Checking", folder.display(), check);
        let errors = self.show(&checked.diagnostics, least);
        if checked.value.is_none() {
            output::error(format_args!("{} has {}", folder.display(), output::counted(errors, "error")));
        }
        checked.value
    }

    /// Shows the diagnostics that matter at least as much as `least`, and counts the errors.
    pub(super) fn show(&mut self, diagnostics: &[Diagnostic], least: Severity) -> usize {
        // A deeper check finds again what the build's own has found.
        let known: HashSet<_> = self.shown.iter().map(identity).collect();
        let is_news = |diagnostic: &&Diagnostic| diagnostic.severity >= least && !known.contains(&identity(diagnostic));
        let news: Vec<_> = diagnostics.iter().filter(is_news).cloned().collect();
        if !self.json {
            output::diagnostics(&news, least);
        }
        self.shown.extend(news);
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }

    pub(super) fn shown(&self) -> &[Diagnostic] {
        &self.shown
    }

    /// Ends the command. `result` is an object with what it has to say besides the diagnostics.
    pub(super) fn end(&self, outcome: Outcome, mut result: Value) -> anyhow::Result<Outcome> {
        if self.json {
            result["ok"] = (outcome == Outcome::Fine).into();
            result["diagnostics"] = self.shown.iter().map(as_json).collect();
            output::json(result)?;
        }
        Ok(outcome)
    }
}

fn identity(diagnostic: &Diagnostic) -> (&Path, &str) {
    (&diagnostic.path, &diagnostic.message)
}

fn as_json(diagnostic: &Diagnostic) -> Value {
    let position = diagnostic.snippet.as_ref().map(|snippet| snippet.position);
    json!({
        "severity": match diagnostic.severity {
            Severity::Advice => "advice",
            Severity::Warning => "warning",
            Severity::Error => "error",
        },
        "code": diagnostic.code,
        "message": diagnostic.message,
        "file": diagnostic.path.to_string_lossy(),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
        "help": diagnostic.help,
    })
}
