//! `cargo driftlock`: thin commands over `driftlock-build` and `driftlock`.

mod commands;
mod comparison;
mod files;
mod git;
mod input;
mod markdown;
mod output;
mod page;
mod progress;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Command, Outcome};

/// Versioned JSON Schemas as strict Rust types.
#[derive(Parser)]
#[command(
    name = "cargo-driftlock",
    bin_name = "cargo driftlock",
    version,
    styles = output::HELP_STYLES,
    after_help = "Examples:\n  cargo driftlock init\n  cargo driftlock check schemas\n  \
        cargo driftlock replay schemas/triage/2.0.0.json traces.jsonl --min-valid 98%\n  \
        cargo driftlock help replay\n\n\
        Exit status: 0 fine, 1 findings, 2 could not run."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    // cargo passes the name of its subcommand first.
    let arguments = std::env::args_os().enumerate().filter(|(index, word)| !(*index == 1 && word == "driftlock"));
    match Arguments::parse_from(arguments.map(|(_, word)| word)).command.run() {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) {
                output::failure(&error);
            }
            ExitCode::from(2)
        }
    }
}
