//! Times the command line against a loop of `serde_json` and `jsonschema`, each as a process of its own.

mod files;
pub(crate) mod peer;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use speed::real;

use self::files::Form;
use crate::process::{Output, Run, measure};
use crate::scratch::in_repository;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Further workloads, each a folder with a `schema.json` and an `instances.jsonl` of valid documents
    folders: Vec<PathBuf>,
    /// The size of each file
    #[arg(long, default_value_t = 100)]
    megabytes: u64,
    /// How often each program runs. The best counts
    #[arg(long, default_value_t = 5)]
    rounds: usize,
}

pub(crate) fn run(&Arguments { ref folders, megabytes, rounds }: &Arguments) -> anyhow::Result<()> {
    let triage = in_repository("schemas/triage/2.0.0.json");
    println!(
        "| Input | Command | MB/s | Faster peer, wall | Faster peer, CPU | Peak memory |\n|---|---|--:|--:|--:|--:|"
    );
    for &form in Form::value_variants() {
        let mut rng = fastrand::Rng::with_seed(9);
        let file = files::write(form, megabytes << 20, std::iter::repeat_with(|| files::ticket(&mut rng)))?;
        race(&format!("Triage {}", form.name()), form, &triage, file.path(), rounds)?;
    }
    for folder in folders {
        let case = conformance::workload(folder)?;
        for form in [Form::Documents, Form::Replies] {
            let file =
                files::write(form, megabytes << 20, case.tests.iter().cycle().map(|test| test.data.to_string()))?;
            race(&format!("{} {}", case.id, form.name()), form, &folder.join("schema.json"), file.path(), rounds)?;
        }
    }
    Ok(())
}

/// Prints one row. The contenders take turns, and have to find the same number of invalid documents.
fn race(name: &str, form: Form, schema: &Path, file: &Path, rounds: usize) -> anyhow::Result<()> {
    let program = std::env::current_exe()?;
    let (cli, peer) = (program.with_file_name("cargo-driftlock"), ["lines-peer", &form.name()]);
    let (words, summary) = match form {
        Form::Documents => (["validate", "--jsonl"], Output::Stderr),
        _ => (["replay", "--json"], Output::Stdout),
    };
    let on_text = [peer[0], peer[1], "--text"];
    let contenders =
        [(&cli, &words[..], summary), (&program, &peer, Output::Stdout), (&program, &on_text, Output::Stdout)];

    let mut runs: Vec<Vec<Run>> = contenders.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        for (&(program, words, summary), runs) in contenders.iter().zip(&mut runs) {
            let run = measure(Command::new(program).args(words).args([schema, file]), summary);
            runs.push(run.with_context(|| format!("cannot run {}", program.display()))?);
        }
    }
    let invalid: Vec<_> = runs.iter().flatten().map(|run| invalid_in(&run.log)).collect();
    ensure!(invalid.iter().all(|count| count.is_some() && *count == invalid[0]), "{name}: {invalid:?} are invalid");

    let best = |of: fn(&Run) -> f64| -> Vec<_> {
        runs.iter().map(|runs| runs.iter().map(of).fold(f64::INFINITY, f64::min)).collect()
    };
    let (wall, cpu) = (best(|run| run.wall), best(|run| run.cpu));
    let speed = real(usize::try_from(file.metadata()?.len())?) / 1e6 / wall[0];
    let memory = runs[0].iter().map(|run| run.memory).max().unwrap_or(0) / 1_000_000;
    let (command, wall, cpu) = (words[0], wall[1].min(wall[2]) / wall[0], cpu[1].min(cpu[2]) / cpu[0]);
    println!("| {name} | `{command}` | {speed:.0} | {wall:.2}x | {cpu:.2}x | {memory} MB |");
    Ok(())
}

fn invalid_in(summary: &str) -> Option<u64> {
    match serde_json::from_str::<serde_json::Value>(summary) {
        Ok(report) => Some(report["total"].as_u64()? - report["valid"].as_u64()?),
        Err(_) => summary.trim_end().strip_suffix(" invalid")?.rsplit(' ').next()?.parse().ok(),
    }
}
