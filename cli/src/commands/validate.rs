//! `cargo driftlock validate`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use driftlock::__private::Printable;
use driftlock::Rejection;
use driftlock_build::{Arena, Schema};
use serde_json::json;

use super::{Outcome, SchemaArguments};
use crate::input::{self, Lines};
use crate::output;

/// Check documents against any schema file, taken as written
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock validate schemas/triage/2.0.0.json ticket.json\n  \
    cargo driftlock validate schemas/triage/2.0.0.json --jsonl --json < tickets.jsonl")]
pub(crate) struct Validate {
    /// The schema file
    schema: PathBuf,
    /// The documents; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Read one document from each line
    #[arg(long)]
    jsonl: bool,
    /// Print one line of JSON for each document: {"valid", "issues"}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: SchemaArguments,
}

/// Prints verdicts and counts them.
struct Report<W> {
    out: W,
    as_json: bool,
    total: usize,
    invalid: usize,
}

impl Validate {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let schema = self.reading.load(&arena, &self.schema)?;
        let mut report = Report { out: BufWriter::new(io::stdout().lock()), as_json: self.json, total: 0, invalid: 0 };
        for path in &self.files {
            self.validate_file(&schema, path, &mut report)?;
        }
        report.out.flush()?;
        if !self.json {
            output::status(
                "Validated",
                format_args!("{}, {} invalid", output::counted(report.total, "document"), report.invalid),
            );
        }
        Ok(if report.invalid == 0 { Outcome::Fine } else { Outcome::Findings })
    }

    fn validate_file(&self, schema: &Schema<'_>, path: &Path, report: &mut Report<impl Write>) -> anyhow::Result<()> {
        let (reader, limit) = (input::open(path)?, schema.limits().max_bytes());
        let unreadable = || format!("cannot read {}", path.display());
        if !self.jsonl {
            let document = input::read_whole(reader, limit).with_context(unreadable)?;
            return Ok(report.add(path, None, &schema.validate(document))?);
        }
        let mut lines = Lines::new(reader, limit);
        while let Some((number, line)) = lines.next().with_context(unreadable)? {
            report.add(path, Some(number), &schema.validate(line))?;
        }
        Ok(())
    }
}

impl<W: Write> Report<W> {
    fn add(&mut self, path: &Path, line: Option<usize>, verdict: &Result<(), Rejection>) -> io::Result<()> {
        self.total += 1;
        self.invalid += usize::from(verdict.is_err());
        match (verdict, self.as_json) {
            (Ok(()), false) => Ok(()),
            (Ok(()), true) => writeln!(self.out, r#"{{"valid":true,"issues":[]}}"#),
            (Err(rejection), true) => {
                let details = json!(rejection.detailed());
                let truncated = if rejection.is_truncated() { r#","truncated":true"# } else { "" };
                writeln!(self.out, r#"{{"valid":false,"issues":{}{truncated}}}"#, details["issues"])
            }
            (Err(rejection), false) => {
                let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                writeln!(self.out, "{}{line}: {}", Printable(&name), rejection.detailed())
            }
        }
    }
}
