//! The loop that is compared with: each thread takes its own part of the file, so none waits for another.
//!
//! It counts failures by path. It keeps no order, mends nothing, and counts no nulls or enum values.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

use jsonschema_newest::json::JsonText;
use jsonschema_newest::{ValidationError, Validator};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::files::Form;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    form: Form,
    schema: PathBuf,
    path: PathBuf,
    /// Validate each document as `JsonText`, and not as a `Value`
    #[arg(long)]
    text: bool,
}

/// A line with no more than the keys that are needed.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    reply: Option<Cow<'a, str>>,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(default)]
    attempts: Vec<Self>,
}

#[derive(Default)]
struct Counts {
    total: u64,
    valid: u64,
    failures: HashMap<String, u64>,
}

/// The validator, in the form that is being raced.
enum Peer {
    Value(Validator),
    Text(Validator<JsonText>),
}

impl Counts {
    fn add(&mut self, is_valid: bool, failures: impl FnOnce() -> Vec<String>) {
        self.total += 1;
        if is_valid {
            self.valid += 1;
        } else {
            for path in failures() {
                *self.failures.entry(path).or_default() += 1;
            }
        }
    }

    fn add_document(&mut self, peer: &Peer, text: &str) -> anyhow::Result<()> {
        let path = |error: ValidationError<'_>| error.instance_path().to_string();
        match peer {
            Peer::Value(validator) => {
                let value = serde_json::from_str(text)?;
                self.add(validator.is_valid(&value), || validator.iter_errors(&value).map(path).collect());
            }
            Peer::Text(validator) => {
                let document = JsonText::parse(text.as_bytes())?;
                self.add(validator.is_valid(document.root()), || {
                    validator.iter_errors(document.root()).map(path).collect()
                });
            }
        }
        Ok(())
    }

    fn add_line(&mut self, peer: &Peer, form: Form, line: &str) -> anyhow::Result<()> {
        if form == Form::Documents {
            return self.add_document(peer, line);
        }
        let line: Envelope<'_> = serde_json::from_str(line)?;
        let replies = line.attempts.iter().chain([&line]).filter_map(|attempt| attempt.reply.as_deref());
        line.data.map(RawValue::get).into_iter().chain(replies).try_for_each(|text| self.add_document(peer, text))
    }
}

pub(crate) fn run(Arguments { form, schema, path, text }: &Arguments) -> anyhow::Result<()> {
    let schema: Value = serde_json::from_slice(&std::fs::read(schema)?)?;
    let peer = if *text {
        Peer::Text(jsonschema_newest::options_for::<JsonText>().should_validate_formats(true).build(&schema)?)
    } else {
        Peer::Value(jsonschema_newest::options().should_validate_formats(true).build(&schema)?)
    };
    let read = |part: Range<u64>| {
        let (mut input, mut counts, mut line) =
            (BufReader::with_capacity(1 << 18, File::open(path)?), Counts::default(), String::new());
        // A line belongs to the part that it starts in.
        let mut at = input.seek(SeekFrom::Start(part.start.saturating_sub(1)))?;
        at += if part.start > 0 { input.skip_until(b'\n')? as u64 } else { 0 };
        while at < part.end {
            line.clear();
            at += input.read_line(&mut line)? as u64;
            counts.add_line(&peer, *form, &line)?;
        }
        anyhow::Ok(counts)
    };
    let (length, threads) = (std::fs::metadata(path)?.len(), std::thread::available_parallelism()?.get() as u64);
    let parts = std::thread::scope(|scope| {
        let spawn = |part| scope.spawn(move || read(length * part / threads..length * (part + 1) / threads));
        let workers: Vec<_> = (0..threads).map(spawn).collect();
        workers.into_iter().map(|worker| worker.join().expect("no thread panics")).collect::<anyhow::Result<Vec<_>>>()
    })?;
    let sum = |count: fn(&Counts) -> u64| parts.iter().map(count).sum::<u64>();
    let failures = sum(|part| part.failures.values().sum());
    println!("{}", json!({"total": sum(|part| part.total), "valid": sum(|part| part.valid), "failures": failures}));
    Ok(())
}
