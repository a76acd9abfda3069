//! What has changed in a folder since a commit, as Markdown for a pull request.

use std::io::{self, Write};
use std::path::Path;

use driftlock_build::{Diagnostic, Severity, Status, VersionChange};

use crate::comparison::write_markdown;
use crate::markdown::{escaped, prose};
use crate::output::counted;

/// How many errors are listed, and how many changes of one version. GitHub takes 65,536 characters in a comment.
const MAX_ROWS: usize = 50;

pub(super) fn write_summary(
    out: &mut impl Write,
    (folder, base): (&Path, &str),
    diagnostics: &[Diagnostic],
    changes: &[VersionChange],
) -> io::Result<()> {
    writeln!(out, "## Contracts in {}, against {}\n", escaped(&folder.to_string_lossy()), escaped(base))?;
    let errors: Vec<_> = diagnostics.iter().filter(|own| own.severity == Severity::Error).collect();
    if errors.is_empty() {
        writeln!(
            out,
            "The check passes. {}",
            if changes.is_empty() { "No changes." } else { "Every release is intact." }
        )?;
    } else {
        writeln!(out, "**The check fails, with {}.**\n", counted(errors.len(), "error"))?;
    }
    for error in errors.iter().take(MAX_ROWS) {
        writeln!(out, "- `{}` in {}: {}", error.code, escaped(&error.path.to_string_lossy()), prose(&error.message))?;
    }
    for VersionChange { contract, version, status, comparison, notes, .. } in changes {
        let earlier = comparison.iter().map(|(earlier, _)| earlier).find(|&earlier| earlier != version);
        let earlier = earlier.map(|earlier| format!("{earlier} → ")).unwrap_or_default();
        writeln!(out, "\n### {} {earlier}{version}: {}\n", escaped(contract), status_of(*status))?;
        notes.iter().try_for_each(|note| writeln!(out, "- **Note:** {}", prose(note)))?;
        match comparison {
            Some((_, comparison)) => write_markdown(out, comparison, MAX_ROWS)?,
            None if notes.is_empty() && matches!(status, Status::Draft | Status::Released) => {
                writeln!(out, "It is the first version of its contract.")?;
            }
            None => {}
        }
    }
    Ok(())
}

fn status_of(status: Status) -> &'static str {
    match status {
        Status::Draft => "a draft",
        Status::Released => "newly released",
        Status::ReleaseEdited => "edited after its release",
        Status::ReleaseDropped => "dropped after its release",
        Status::DraftDropped => "a draft that was removed",
        Status::Amended => "the same schema",
    }
}
