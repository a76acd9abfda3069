//! Times driftlock, side by side with its peers in one run.

mod build;
mod calls;
mod derive;
mod documents;
mod lines;
mod lock;
mod process;
mod real;
mod replies;
mod responses;
mod row;
mod scratch;
mod tools;

mod contracts {
    driftlock::include_contracts!();
}

use std::path::PathBuf;

use clap::Parser;

/// Times driftlock, side by side with its peers. Build it with `--release`, except for `lock`.
#[derive(Parser)]
enum Command {
    /// Each way in and out of a generated type, on seeded documents
    Documents {
        /// Keep only the workloads whose names contain one of these, such as "records 170"
        only: Vec<String>,
    },
    /// Each way in and out of a generated type, on the schemas and documents of a set
    Real(real::Arguments),
    /// Clean, flawed and streamed replies
    Replies,
    /// A whole response to a validated value, and what recording a call adds
    Responses {
        /// A folder of `requests.jsonl` and the body that each request got
        folder: PathBuf,
    },
    /// What runs for each call, small and large: migrations, `build!`, re-asks, conversations, files, quotes and lists
    Calls {
        /// Keep only the rows whose names contain one of these, such as "migrate"
        only: Vec<String>,
    },
    /// The gates of a tool call, against decoding alone
    Gates,
    /// Calls a second through the SQLite ledger, and under `.ci/postgres` through that server's too
    Ledger,
    /// `validate --jsonl` and `replay` of the `cargo-driftlock` that lies beside this program
    Lines(lines::Arguments),
    #[command(hide = true)]
    LinesPeer(lines::peer::Arguments),
    /// `cargo check` of a user's crate, against typify and `#[jsonschema::validator]`
    Build(build::Arguments),
    /// `cargo check` of `#[derive(Consumer)]`, against serde's derive
    Derive,
    /// The lock's share of the build step
    Lock,
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Documents { only } => documents::run(&only),
        Command::Real(arguments) => real::run(&arguments)?,
        Command::Replies => replies::run(),
        Command::Responses { folder } => responses::run(&folder)?,
        Command::Calls { only } => calls::run(only),
        Command::Gates => tools::gates()?,
        Command::Ledger => tools::ledgers()?,
        Command::Lines(arguments) => lines::run(&arguments)?,
        Command::LinesPeer(arguments) => lines::peer::run(&arguments)?,
        Command::Build(arguments) => build::run(&arguments)?,
        Command::Derive => derive::run()?,
        Command::Lock => lock::run()?,
    }
    Ok(())
}
