//! `cargo driftlock replay`.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use driftlock_build::{Arena, Schema};
use driftlock_llm::replay::{self, Judge, Limit, Report};
use serde_json::json;

use super::{Outcome, SchemaArguments};
use crate::input::{Input, name_of};
use crate::output;
use crate::progress::Progress;

/// Judge recorded replies or samples again, against one version or two
#[derive(Args)]
#[command(after_help = "Examples:\n  cargo driftlock replay schemas/triage/2.0.0.json traces.jsonl\n  \
    cargo driftlock replay schemas/triage/2.1.0.json traces.jsonl --against schemas/triage/2.0.0.json --max-changed 0\n  \
    cargo driftlock replay schemas/triage/2.0.0.json today.jsonl --baseline last-week.jsonl --max-shift 5%\n  \
    cargo driftlock replay schemas/claim/1.0.0.json labelled.jsonl --min-accuracy /total=98%\n\n\
    Exit status 1 means a threshold that is not kept, a damaged line, or nothing to replay.")]
#[command(group = ArgGroup::new("other_side").args(["against", "baseline"]).multiple(true))]
pub(crate) struct Replay {
    /// The schema file, or FILE#Name for one of its definitions
    schema: PathBuf,
    /// JSON Lines of trace records, samples or {"reply": "..."}; `-` is standard input
    file: PathBuf,
    /// Judge by this schema file too, usually the version in use, and compare
    #[arg(long, value_name = "SCHEMA")]
    against: Option<PathBuf>,
    /// Compare with the figures of this earlier traffic, judged by --against if that is given
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Take the trace records of this contract [default: the one whose folder SCHEMA is in]
    #[arg(long, value_name = "NAME")]
    contract: Option<String>,
    /// Print one line of JSON: {"total", "parsed", "mended", "valid", "failures", ...}
    #[arg(long)]
    json: bool,
    /// How many threads work [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    reading: SchemaArguments,
    #[command(flatten)]
    thresholds: Thresholds,
}

#[derive(Args)]
#[command(next_help_heading = "Thresholds, with rates as 98% or 0.98")]
struct Thresholds {
    /// The least share of replies that hold one whole JSON answer
    #[arg(long, value_name = "RATE", value_parser = rate)]
    min_parsed: Option<f64>,
    /// The greatest share that is valid only once mended
    #[arg(long, value_name = "RATE", value_parser = rate)]
    max_mended: Option<f64>,
    /// The least share that is valid
    #[arg(long, value_name = "RATE", value_parser = rate)]
    min_valid: Option<f64>,
    /// The least share of those with an expected value that have it
    #[arg(long, value_name = "RATE", value_parser = rate)]
    min_correct: Option<f64>,
    /// The least share of the labels at one path that is right, such as /total=98%. May be given several times
    #[arg(long, value_name = "PATH=RATE", value_parser = accuracy)]
    min_accuracy: Vec<Limit>,
    /// The most verdicts that differ from those of --against, or else from the recorded ones
    #[arg(long, value_name = "N")]
    max_changed: Option<u64>,
    /// The greatest move of any null rate or enum share, from --against or --baseline
    #[arg(long, value_name = "RATE", value_parser = rate, requires = "other_side")]
    max_shift: Option<f64>,
    /// The greatest share of tokens that went into asking again
    #[arg(long, value_name = "RATE", value_parser = rate)]
    max_reask_tokens: Option<f64>,
    /// The most damaged lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    max_damaged: u64,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    // Moving the point in the text keeps 7.3% equal to 0.073.
    let fraction = text.strip_suffix('%').map_or_else(|| text.parse(), |percent| format!("{percent}e-2").parse());
    fraction.ok().filter(|fraction| (0.0..=1.0).contains(fraction)).ok_or("write a rate as 98% or as 0.98")
}

fn accuracy(text: &str) -> Result<Limit, &'static str> {
    let (path, least) = text
        .rsplit_once('=')
        .filter(|(path, _)| path.is_empty() || path.starts_with('/'))
        .ok_or("write a path and a rate, as in /total=98% or /lines/*/price=0.9")?;
    // A limit is `Copy`, and the arguments last as long as the program.
    Ok(Limit::MinAccuracy(path.to_owned().leak(), rate(least)?))
}

impl Thresholds {
    fn limits(&self) -> Vec<Limit> {
        let limits = [
            self.min_parsed.map(Limit::MinParsed),
            self.max_mended.map(Limit::MaxMended),
            self.min_valid.map(Limit::MinValid),
            self.min_correct.map(Limit::MinCorrect),
            self.max_changed.map(Limit::MaxChanged),
            self.max_shift.map(Limit::MaxShift),
            self.max_reask_tokens.map(Limit::MaxReaskTokens),
            Some(Limit::MaxDamaged(self.max_damaged)),
        ];
        limits.into_iter().flatten().chain(self.min_accuracy.iter().copied()).collect()
    }
}

/// A loaded schema, and the path that it was given as.
pub(super) type Version<'v> = (&'v Schema<'v>, &'v Path);

impl Replay {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let arena = Arena::default();
        let schema = self.reading.load(&arena, &self.schema)?;
        let against =
            self.against.as_deref().map(|path| anyhow::Ok((self.reading.load(&arena, path)?, path))).transpose()?;
        let (own, against) = ((&schema, self.schema.as_path()), against.as_ref().map(|(schema, path)| (schema, *path)));

        let mut findings = Vec::new();
        let report = if let Some(earlier) = &self.baseline {
            // Each file gets both schemas, so that both count nulls at the same places.
            let mut today = self.replay(own, against, &self.file)?;
            let mut before = self.replay(against.unwrap_or(own), against.map(|_| own), earlier)?;
            findings.extend(emptiness(&before, earlier));
            let damage = before.breaches(&[Limit::MaxDamaged(self.thresholds.max_damaged)]);
            findings.extend(damage.iter().map(|breach| format!("in the baseline, {breach}")));
            today.figures.schema.extend([", on ", &name_of(&self.file)]);
            before.figures.schema.extend([", on ", &name_of(earlier)]);
            today.against_baseline(before.figures)
        } else {
            self.replay(own, against, &self.file)?
        };
        // The cost of re-asks can be gated on records that have no reply to judge.
        let gates_cost = self.thresholds.max_reask_tokens.is_some() && report.reasks.calls.total > 0;
        findings.extend(emptiness(&report, &self.file).filter(|_| !gates_cost));
        findings.extend(report.breaches(&self.thresholds.limits()).iter().map(ToString::to_string));

        if self.json {
            let mut result = serde_json::to_value(&report)?;
            result["rates"] =
                report.figures.rates().into_iter().map(|(name, rate)| (name, json!(rate.fraction()))).collect();
            result["findings"] = json!(findings);
            output::json(&result)?;
        } else {
            output::result(&report)?;
        }
        findings.iter().for_each(output::error);
        Ok(Outcome::fine_if(findings.is_empty()))
    }

    fn replay(&self, own: Version<'_>, against: Option<Version<'_>>, file: &Path) -> anyhow::Result<Report> {
        with_replay(own, against, |mut replay| {
            if let Some(contract) = &self.contract {
                replay = replay.records_of(contract);
            }
            if let Some(jobs) = self.jobs {
                replay = replay.threads(jobs);
            }
            run_on(&replay, file)
        })
    }
}

/// Lends the replay of one version, or of two.
pub(super) fn with_replay<R>(
    own: Version<'_>,
    against: Option<Version<'_>>,
    run: impl FnOnce(replay::Replay<'_>) -> R,
) -> R {
    // A file that is no version of a contract has only its path for a name, and so have two copies of one version.
    let is_named_alike = against.is_some_and(|(other, _)| {
        other.with_node(|node| own.0.with_node(|own| own.table().title == node.table().title))
    });
    let title = |(schema, path): Version<'_>| match schema.contract() {
        Some(_) if !is_named_alike => schema.with_node(|node| node.table().title.to_owned()),
        _ => path.display().to_string(),
    };
    own.0.with_node(|root| {
        let replay = replay::Replay::new(Judge::schema(root, own.0.contract()).titled(title(own)));
        match against {
            Some(other) => other
                .0
                .with_node(|root| run(replay.against(Judge::schema(root, other.0.contract()).titled(title(other))))),
            None => run(replay),
        }
    })
}

pub(super) fn run_on(replay: &replay::Replay<'_>, file: &Path) -> anyhow::Result<Report> {
    Ok(replay.run(Input::open(file, &Progress::new("Replaying"))?)?)
}

/// Says why a file gave no verdict at all, if it gave none.
fn emptiness(report: &Report, file: &Path) -> Option<String> {
    let reason = match report.passed_over {
        _ if report.figures.total > 0 => return None,
        passed if passed.not_captured > 0 => {
            ": its records have no raw replies, which only `to_file_with_raw_text` keeps"
        }
        passed if passed.other_contracts > 0 => {
            ": its records are of other contracts, and --contract names the one to take"
        }
        _ => "",
    };
    Some(format!("there is nothing to replay in {}{reason}", name_of(file)))
}
