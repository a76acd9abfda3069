//! One module for each command, and the arguments that several of them share.

mod bundle;
mod check;
mod diff;
mod export;
mod findings;
mod fix;
mod generate;
mod init;
mod lock;
mod replay;
mod report;
mod sample;
mod validate;

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{Args, Subcommand, ValueEnum};
use driftlock_build::{Arena, Formats, Schema, SchemaOptions, Severity};

use self::findings::Findings;
use crate::output;

#[derive(Subcommand)]
pub(crate) enum Command {
    Init(init::Init),
    Bundle(bundle::Bundle),
    Check(check::Check),
    Diff(diff::Diff),
    Export(export::Export),
    Fix(fix::Fix),
    Generate(generate::Generate),
    Lock(lock::Lock),
    Replay(replay::Replay),
    Report(report::Report),
    Sample(sample::Sample),
    Validate(validate::Validate),
}

/// How a command ended, if it could run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Fine,
    Findings,
}

impl Outcome {
    fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Findings }
    }
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Init(command) => command.run(),
            Self::Bundle(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Fix(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Lock(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Sample(command) => command.run(),
            Self::Validate(command) => command.run(),
        }
    }
}

/// How a schema file is read.
#[derive(Args)]
struct SchemaArguments {
    /// What `format` does [default: that of driftlock.toml, or else assert]
    #[arg(long, value_enum)]
    formats: Option<FormatsArgument>,
    /// Serve references to URLs that start with PREFIX from FOLDER
    #[arg(long = "url", value_name = "PREFIX=FOLDER", value_parser = url_and_folder)]
    urls: Vec<(String, PathBuf)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatsArgument {
    Assert,
    Annotate,
}

fn url_and_folder(text: &str) -> Result<(String, PathBuf), &'static str> {
    text.split_once('=').map(|(url, folder)| (url.to_owned(), folder.into())).ok_or("write it as PREFIX=FOLDER")
}

impl SchemaArguments {
    fn options(&self) -> SchemaOptions {
        let mut options = SchemaOptions::default();
        options.urls.clone_from(&self.urls);
        options.formats = self.formats.map(|formats| match formats {
            FormatsArgument::Assert => Formats::Assert,
            FormatsArgument::Annotate => Formats::Annotate,
        });
        options
    }

    fn load<'a>(&self, arena: &'a Arena, path: &Path) -> anyhow::Result<Schema<'a>> {
        let checked = Schema::load(arena, path, &self.options());
        output::diagnostics(&checked.diagnostics, Severity::Warning);
        let Some(schema) = checked.value else { bail!("cannot use the schema {}", path.display()) };
        Ok(schema)
    }
}
