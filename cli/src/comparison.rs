//! The comparison of two schemas, for people: as text or as Markdown.

use std::io::{self, Write};

use driftlock_build::{Change, ChangeKind, Comparison, Numbering, Verdict};
use driftlock_core::rejection::Printable;

use crate::markdown::{escaped, prose};
use crate::output::{counted, rollout};

/// How much of a witness is shown to people. JSON has all of it.
const WITNESS_LENGTH: usize = 2000;

pub(crate) fn write_text(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    for change in &comparison.changes {
        writeln!(out, "{:>18} {}: {}", kind_of(change), Printable(path_of(change)), Printable(&change.message))?;
    }
    writeln!(out, "{}", if comparison.changes.is_empty() { "No changes.\n" } else { "" })?;
    for (label, text, witness) in summary(comparison) {
        writeln!(out, "{label:>8}: {}", Printable(&text))?;
        if let Some(witness) = witness {
            writeln!(out, "{:10}{witness}", "")?;
        }
    }
    Ok(())
}

/// The table of changes ends after `max_rows`, but for those that no validator would notice.
pub(crate) fn write_markdown(out: &mut impl Write, comparison: &Comparison, max_rows: usize) -> io::Result<()> {
    for (label, text, witness) in summary(comparison) {
        writeln!(out, "- **{label}:** {}", prose(&text))?;
        // A witness is one line, so nothing in it can close the fence.
        if let Some(witness) = witness {
            writeln!(out, "  ```json\n  {witness}\n  ```")?;
        }
    }
    if !comparison.changes.is_empty() {
        writeln!(out, "\n| Path | Change | Details |\n|---|---|---|")?;
    }
    let mut left_out = 0;
    for (index, change) in comparison.changes.iter().enumerate() {
        if index < max_rows || change.needs_reason() {
            writeln!(out, "| {} | {} | {} |", escaped(path_of(change)), kind_of(change), prose(&change.message))?;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        writeln!(out, "\n`cargo driftlock diff` lists {}.", counted(left_out, "more change"))?;
    }
    Ok(())
}

/// The findings, each with a label and perhaps a witness.
fn summary(comparison: &Comparison) -> Vec<(&'static str, String, Option<String>)> {
    let direction = |label, verdict: &Verdict, from, to| {
        let text = match verdict {
            Verdict::Compatible => format!("yes: every {from} document is valid under the {to} schema"),
            Verdict::Incompatible(_) => format!("no: the {to} schema refuses this {from} document"),
            Verdict::Undecided => "undecided: there is neither a proof nor a witness".to_owned(),
        };
        let witness = verdict.witness().map(|witness| {
            let (start, rest) = witness.split_at(witness.floor_char_boundary(WITNESS_LENGTH));
            format!("{}{}", Printable(start), if rest.is_empty() { "" } else { "…" })
        });
        (label, text, witness)
    };
    let bump = comparison.bump().map_or("undecided; major is always safe".to_owned(), |bump| bump.to_string());
    let mut lines = vec![
        direction("Backward", &comparison.backward, "old", "new"),
        direction("Forward", &comparison.forward, "new", "old"),
        ("Bump", bump, None),
    ];
    let is_upstream = comparison.numbering == Numbering::Upstream;
    if is_upstream {
        lines.push(("Number", "upstream's, so it is locked as it is and promises nothing".to_owned(), None));
    }
    for (label, verdict) in [("Narrower", Some(false)), ("Unproved", None)] {
        let names = comparison.definitions.iter().filter(|own| own.backward.is_compatible() == verdict);
        let names: Vec<_> = names.map(|own| own.name.as_str()).collect();
        lines.extend((!names.is_empty()).then(|| (label, names.join(", "), None)));
    }
    lines.extend(
        (!comparison.assumptions.is_empty()).then(|| ("Assuming", comparison.assumptions.join("; and "), None)),
    );
    if comparison.changes_meaning() && comparison.changes.iter().any(|change| change.kind == ChangeKind::Rescaled) {
        let remedy =
            if is_upstream { "a migration asks for it, unless you" } else { "rename it, make it a string enum, or" };
        let text = format!("a number keeps its name while its meaning changes; {remedy} set `same_meaning`");
        lines.push(("Meaning", text, None));
    }
    if comparison.drops_safeguard() {
        lines.push((
            "Weaker",
            "a safeguard is dropped; restore it, or give the reason under `waived`".to_owned(),
            None,
        ));
    }
    lines.push(("Deploy", rollout(comparison.rollout()).1.to_owned(), None));
    lines
}

fn path_of(change: &Change) -> &str {
    if change.path.is_empty() { "(root)" } else { &change.path }
}

fn kind_of(change: &Change) -> String {
    change.kind.as_str().replace('_', " ")
}
