//! `cargo driftlock diff`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use driftlock_build::{Bump, Comparison, DefinitionVerdicts, Severity, Verdict};
use serde_json::json;

use super::{Outcome, SchemaArguments};
use crate::comparison::{write_markdown, write_text};
use crate::markdown::escaped;
use crate::output::{self, rollout};
use crate::progress::Progress;

/// Compare two schema files: what has changed, who breaks, and which number the new one needs
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock diff schemas/triage/1.0.0.json schemas/triage/2.0.0.json\n  \
    cargo driftlock diff old.json new.json --markdown > comment.md\n\n\
    Exit status 1 means a major change, a change of meaning, a dropped safeguard, or no verdict.")]
pub(crate) struct Diff {
    /// The old schema file
    old: PathBuf,
    /// The new schema file
    new: PathBuf,
    /// Print one line of JSON, with the verdicts, their witnesses, the bump and the changes
    #[arg(long)]
    json: bool,
    /// Print Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    reading: SchemaArguments,
}

impl Diff {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let compare = || Comparison::of_files(&self.old, &self.new, &self.reading.options());
        let checked = Progress::during("Comparing", self.new.display(), compare);
        output::diagnostics(&checked.diagnostics, Severity::Warning);
        let Some(comparison) = checked.value else {
            bail!("cannot compare {} with {}", self.old.display(), self.new.display())
        };
        let mut out = Vec::new();
        match (self.json, self.markdown) {
            (true, _) => write_json(&mut out, &comparison)?,
            (_, true) => {
                let [old, new] = [&self.old, &self.new].map(|path| escaped(&path.to_string_lossy()));
                writeln!(out, "### {old} → {new}\n")?;
                write_markdown(&mut out, &comparison, usize::MAX)?;
            }
            _ => write_text(&mut out, &comparison)?,
        }
        output::result(output::printable_json(&String::from_utf8_lossy(&out)))?;
        let is_safe = comparison.bump().is_some_and(|bump| bump < Bump::Major)
            && !comparison.changes_meaning()
            && !comparison.drops_safeguard();
        Ok(if is_safe { Outcome::Fine } else { Outcome::Findings })
    }
}

fn write_json(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    let Comparison { backward, forward, changes, assumptions, .. } = comparison;
    let changes = changes
        .iter()
        .map(|change| json!({"path": change.path, "kind": change.kind.as_str(), "message": change.message}));
    // Witnesses are written as they are, since `serde_json` would respell their numbers.
    let verdicts = |backward: &Verdict, forward: &Verdict| {
        vec![
            ("backward", json!(backward.is_compatible()).to_string()),
            ("forward", json!(forward.is_compatible()).to_string()),
            ("backward_witness", backward.witness().unwrap_or("null").to_owned()),
            ("forward_witness", forward.witness().unwrap_or("null").to_owned()),
        ]
    };
    let object = |members: Vec<(&str, String)>| {
        format!("{{{}}}", members.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect::<Vec<_>>().join(","))
    };
    let definition = |own: &DefinitionVerdicts| {
        object([vec![("name", json!(own.name).to_string())], verdicts(&own.backward, &own.forward)].concat())
    };
    let mut members = vec![
        ("bump", json!(comparison.bump()).to_string()),
        ("deploy", json!(rollout(comparison.rollout()).0).to_string()),
        ("changes_meaning", comparison.changes_meaning().to_string()),
        ("drops_safeguard", comparison.drops_safeguard().to_string()),
        ("assumptions", json!(assumptions).to_string()),
        ("changes", json!(changes.collect::<Vec<_>>()).to_string()),
    ];
    let definitions: Vec<_> = comparison.definitions.iter().map(definition).collect();
    members.extend((!definitions.is_empty()).then(|| ("definitions", format!("[{}]", definitions.join(",")))));
    writeln!(out, "{}", object([verdicts(backward, forward), members].concat()))
}
