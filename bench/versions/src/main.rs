//! The measurements behind `docs/versions.md`.

mod lock;
mod pairs;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Compare labelled pairs of schemas, and confirm each witness with the `jsonschema` crate
    Pairs {
        /// JSON Lines files of {"id", "old", "new", "backward", "forward"}, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Time the check of the lock against the whole build step
    Lock,
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Pairs { paths } => pairs::run(&paths),
        Command::Lock => lock::run(),
    }
}
