//! `cargo driftlock validate`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use driftlock::__private::Printable;
use driftlock::{Rejection, Reply};
use driftlock_build::{Arena, Schema};
use serde_json::json;

use super::{Outcome, SchemaArguments};
use crate::input::{self, Lines};
use crate::output;

/// Check documents against any schema file, taken as written
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock validate schemas/triage/2.0.0.json ticket.json\n  \
    cargo driftlock validate schemas/triage/2.0.0.json --jsonl --json < tickets.jsonl\n  \
    cargo driftlock validate schemas/triage/2.0.0.json --reply reply.txt")]
pub(crate) struct Validate {
    /// The schema file
    schema: PathBuf,
    /// The documents; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Read one document from each line
    #[arg(long)]
    jsonl: bool,
    /// Take each document as a model's raw reply: find the answer in it, and mend its syntax
    #[arg(long)]
    reply: bool,
    /// Print one line of JSON for each document: {"valid", "issues"}, and for a valid reply {"repairs", "value"}
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: SchemaArguments,
}

/// A valid document, with what was made of it if it is a reply.
type Verdict = Result<Option<Reply<String>>, Rejection>;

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
            return Ok(report.add(path, None, &self.judge(schema, &document))?);
        }
        let mut lines = Lines::new(reader, limit);
        while let Some((number, line)) = lines.next().with_context(unreadable)? {
            report.add(path, Some(number), &self.judge(schema, line))?;
        }
        Ok(())
    }

    fn judge(&self, schema: &Schema<'_>, document: &[u8]) -> Verdict {
        if self.reply { schema.read_reply(document).map(Some) } else { schema.validate(document).map(|()| None) }
    }
}

impl<W: Write> Report<W> {
    fn add(&mut self, path: &Path, line: Option<usize>, verdict: &Verdict) -> io::Result<()> {
        self.total += 1;
        self.invalid += usize::from(verdict.is_err());
        match (verdict, self.as_json) {
            (Ok(Some(reply)), true) => {
                // No string of strict JSON spans lines, so this changes only white space.
                let value: String = reply.value.split(['\n', '\r']).map(str::trim_ascii).collect();
                writeln!(self.out, r#"{{"valid":true,"issues":[],"repairs":{},"value":{value}}}"#, json!(reply.repairs))
            }
            (Ok(Some(reply)), false) => reply
                .repairs
                .iter()
                .try_for_each(|repair| writeln!(self.out, "{}: mended {repair}", origin(path, line))),
            (Ok(None), false) => Ok(()),
            (Ok(None), true) => writeln!(self.out, r#"{{"valid":true,"issues":[]}}"#),
            (Err(rejection), true) => {
                let details = json!(rejection.detailed());
                let truncated = if rejection.is_truncated() { r#","truncated":true"# } else { "" };
                writeln!(self.out, r#"{{"valid":false,"issues":{}{truncated}}}"#, details["issues"])
            }
            (Err(rejection), false) => writeln!(self.out, "{}: {}", origin(path, line), rejection.detailed()),
        }
    }
}

/// Where a document comes from, such as `tickets.jsonl:12`.
fn origin(path: &Path, line: Option<usize>) -> String {
    let name = if path == "-" { "standard input".into() } else { path.to_string_lossy() };
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}", Printable(&name))
}
