//! `cargo driftlock validate`.

use std::fmt::{self, Write};
use std::io;
use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use driftlock::{Code, Rejection, Reply};
use driftlock_build::{Arena, is_yaml, validate_yaml};
use driftlock_core::rejection::Printable;
use driftlock_core::table::Node;
use driftlock_llm::lines::{Batches, Lines};

use super::{Outcome, SchemaArguments};
use crate::input::{Input, name_of};
use crate::output;
use crate::progress::Progress;

/// Check documents against any schema file, taken as written
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock validate schemas/triage/2.0.0.json ticket.json ticket.yaml\n  \
    cargo driftlock validate schemas/triage/2.0.0.json --jsonl --json < tickets.jsonl\n  \
    cargo driftlock validate schemas/triage/2.0.0.json --reply reply.txt")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Validate {
    /// The schema file
    schema: PathBuf,
    /// The documents; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Read one document from each line
    #[arg(long)]
    jsonl: bool,
    /// Read YAML, whatever the name ends in [default: for `.yaml` and `.yml`]
    #[arg(long, conflicts_with_all = ["jsonl", "reply"])]
    yaml: bool,
    /// Take each document as a model's raw reply: find the answer in it, and mend its syntax
    #[arg(long)]
    reply: bool,
    /// Print one line of JSON for each document: {"valid", "issues"}, and for a valid reply {"repairs", "value"}
    #[arg(long)]
    json: bool,
    /// How many threads work on the lines [default: one for each core]
    #[arg(short, long, value_name = "N", requires = "jsonl")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    reading: SchemaArguments,
}

/// A valid document, with what was made of it if it is a reply.
type Verdict = Result<Option<Reply<String>>, Rejection>;

/// Where a document comes from.
#[derive(Clone, Copy)]
struct Origin<'n> {
    name: &'n str,
    line: Option<u64>,
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Printable(self.name))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// The verdicts on some documents, ready to print.
#[derive(Default)]
struct Verdicts {
    text: String,
    total: usize,
    invalid: usize,
    /// The first line whose document seems to go on in the next.
    continued: Option<u64>,
}

/// How much of a batch's output is gathered before the rest of the batch has to wait for its turn.
///
/// A line of two bytes can have a hundred issues, so output is not bounded by the size of a batch.
const MAX_GATHERED_BYTES: usize = 2 << 20;

impl Validate {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let schema = self.reading.load(&arena, &self.schema)?;
        schema.with_node(|root| self.validate(root))
    }

    fn validate(&self, schema: Node<'_>) -> anyhow::Result<Outcome> {
        let (progress, limit) = (Progress::new("Validating"), schema.table().limits.max_bytes());
        let (mut total, mut invalid, mut hints) = (0, 0, Vec::new());
        for path in &self.files {
            let (input, name) = (Input::open(path, &progress)?, &name_of(path));
            let (mut documents, mut continued) = (0, None);
            let mut print = |verdicts: Verdicts| {
                (documents, invalid) = (documents + verdicts.total, invalid + verdicts.invalid);
                continued = continued.or(verdicts.continued);
                if verdicts.text.is_empty() { Ok(()) } else { progress.suspend(|| output::part(&verdicts.text)) }
            };
            let whole = |bytes: &[u8]| {
                let mut verdicts = Verdicts::default();
                let verdict = self.judge(schema, schema.table().text(bytes));
                self.add(&mut verdicts, Origin { name, line: None }, &verdict).map(|()| verdicts)
            };
            if self.jsonl {
                let (work, mut is_empty) = (|lines: &mut Lines<'_>| self.judge_lines(schema, name, lines), true);
                Batches { max_line_bytes: limit, threads: self.jobs }.run(input, work, |verdicts| {
                    print(verdicts.inspect(|verdicts| is_empty &= verdicts.total == 0)?)
                })?;
                // A step that failed before this one in a pipe leaves no lines.
                if is_empty {
                    print(whole(b"")?)?;
                }
            } else if self.yaml || (is_yaml(path) && !self.reply) {
                self.judge_yaml(schema, name, &input.read_whole(limit)?, &mut print)?;
            } else {
                print(whole(&input.read_whole(limit)?)?)?;
            }
            total += documents;
            hints.extend(continued.map(|line| Origin { name, line: Some(line) }.to_string()));
        }
        drop(progress);
        for origin in hints {
            output::error(format_args!(
                "{origin} starts a document that is pretty-printed over several lines, and --jsonl takes one on each \
                line: leave out --jsonl, or compact the input with `jq -c`"
            ));
        }
        if !self.json {
            output::status("Validated", format_args!("{}, {invalid} invalid", output::counted(total, "document")));
        }
        Ok(Outcome::fine_if(invalid == 0))
    }

    fn judge_lines(&self, schema: Node<'_>, name: &str, lines: &mut Lines<'_>) -> io::Result<Verdicts> {
        let (mut verdicts, mut cut_off) = (Verdicts::default(), None);
        while verdicts.text.len() < MAX_GATHERED_BYTES
            && let Some((number, line)) = lines.next()
        {
            let text = line.or_else(|bytes| schema.table().text(bytes));
            if cut_off.is_some() && line.is_ok_and(|line| line.starts_with([' ', '\t', '"', '}', ']'])) {
                verdicts.continued = verdicts.continued.or(cut_off);
            } else if line.is_ok_and(|line| matches!(line.trim(), "{" | "[")) {
                verdicts.continued = verdicts.continued.or(Some(number));
            }
            let verdict = self.judge(schema, text);
            let is_cut_off = |rejection: &Rejection| rejection.issues().iter().any(|own| own.code() == Code::CutOff);
            cut_off = verdict.as_ref().is_err_and(is_cut_off).then_some(number);
            self.add(&mut verdicts, Origin { name, line: Some(number) }, &verdict)?;
        }
        Ok(verdicts)
    }

    fn judge_yaml(
        &self,
        schema: Node<'_>,
        name: &str,
        bytes: &[u8],
        mut print: impl FnMut(Verdicts) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut verdicts = Verdicts::default();
        match schema.table().text(bytes) {
            Ok(text) => {
                let mut documents = validate_yaml(schema, text).peekable();
                let mut are_several = false;
                while let Some((line, verdict)) = documents.next() {
                    are_several |= documents.peek().is_some();
                    let origin = Origin { name, line: are_several.then_some(line as u64) };
                    self.add(&mut verdicts, origin, &verdict.map(|()| None))?;
                    if verdicts.text.len() >= MAX_GATHERED_BYTES {
                        print(std::mem::take(&mut verdicts))?;
                    }
                }
            }
            Err(rejection) => self.add(&mut verdicts, Origin { name, line: None }, &Err(rejection))?,
        }
        print(verdicts)
    }

    fn judge(&self, schema: Node<'_>, text: Result<&str, Rejection>) -> Verdict {
        if self.reply {
            driftlock::low_level::read_reply(schema, text?).map(Some)
        } else {
            schema.validate(text?).map(|()| None)
        }
    }

    #[inline]
    fn add(&self, verdicts: &mut Verdicts, origin: Origin<'_>, verdict: &Verdict) -> io::Result<()> {
        verdicts.total += 1;
        verdicts.invalid += usize::from(verdict.is_err());
        let out = &mut verdicts.text;
        match (verdict, self.json) {
            (Ok(None), false) => {}
            (Ok(None), true) => out.push_str("{\"valid\":true,\"issues\":[]}\n"),
            (Ok(Some(reply)), false) => {
                reply.repairs.iter().for_each(|repair| _ = writeln!(out, "{origin}: mended {repair}"));
            }
            (Ok(Some(reply)), true) => out.push_str(&output::printable_json(&reply_as_json(reply)?)),
            (Err(rejection), false) => _ = writeln!(out, "{origin}: {}", rejection.detailed()),
            (Err(rejection), true) => out.push_str(&output::printable_json(&rejection_as_json(rejection, origin)?)),
        }
        Ok(())
    }
}

fn reply_as_json(reply: &Reply<String>) -> io::Result<String> {
    // No string of strict JSON spans lines, so this changes only white space.
    let value: String = reply.value.split(['\n', '\r']).map(str::trim_ascii).collect();
    let repairs = serde_json::to_string(&reply.repairs)?;
    Ok(format!("{{\"valid\":true,\"issues\":[],\"repairs\":{repairs},\"value\":{value}}}\n"))
}

fn rejection_as_json(rejection: &Rejection, origin: Origin<'_>) -> io::Result<String> {
    let issues = serde_json::to_string(&rejection.detailed().issues())?;
    let truncated = if rejection.is_truncated() { ",\"truncated\":true" } else { "" };
    // Blank lines get no verdict, so the number cannot be counted from the output.
    let line = origin.line.map(|line| format!(",\"line\":{line}")).unwrap_or_default();
    Ok(format!("{{\"valid\":false,\"issues\":{issues}{truncated}{line}}}\n"))
}
