//! Times the command line against a loop of `serde_json` and `jsonschema`, each as a process of its own.
//!
//! `lines [--megabytes N] [--rounds N] [FOLDER...]`. Each folder has a `schema.json` and an
//! `instances.jsonl` of valid documents. The `cargo-driftlock` beside this program is the one that is run.

mod files;
mod peer;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::files::Form;

/// What a process took, at its best.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
    peak_bytes: u64,
}

fn main() -> io::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (mut megabytes, mut rounds, mut folders) = (100, 5, Vec::new());
    while let Some(argument) = arguments.next() {
        let mut number = || arguments.next().and_then(|text| text.parse().ok()).expect("a number follows the option");
        match argument.as_str() {
            "--peer" => return peer::run(&arguments.collect::<Vec<_>>()),
            "--megabytes" => megabytes = number(),
            "--rounds" => rounds = number(),
            _ => folders.push(PathBuf::from(argument)),
        }
    }
    let triage = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas/triage/2.0.0.json");
    println!(
        "| Input | Command | MB/s | Peer, wall | Peer, CPU | Typed peer, CPU | Peak memory |\n|---|---|--:|--:|--:|--:|--:|"
    );
    for form in Form::ALL {
        let mut rng = fastrand::Rng::with_seed(9);
        let file = files::write(form, megabytes << 20, std::iter::repeat_with(|| files::ticket(&mut rng)))?;
        race(&format!("Triage {}", form.name()), form, &triage, file.path(), rounds)?;
    }
    for folder in folders {
        let documents = std::fs::read_to_string(folder.join("instances.jsonl"))?;
        for form in [Form::Documents, Form::Replies] {
            let file = files::write(form, megabytes << 20, documents.lines().cycle().map(str::to_owned))?;
            let name = format!("{} {}", folder.file_name().unwrap_or_default().display(), form.name());
            race(&name, form, &folder.join("schema.json"), file.path(), rounds)?;
        }
    }
    Ok(())
}

/// Prints one row. The contenders take turns, and have to find the same number of invalid documents.
fn race(name: &str, form: Form, schema: &Path, file: &Path, rounds: u64) -> io::Result<()> {
    let program = std::env::current_exe()?;
    let words: &[_] = if form == Form::Documents { &["validate", "--jsonl"] } else { &["replay", "--json"] };
    let mut ours = Command::new(program.with_file_name("cargo-driftlock"));
    ours.args(words).args([schema, file]);
    let mut commands = vec![ours];
    for envelope in ["value", "typed"].into_iter().take(if form == Form::Documents { 1 } else { 2 }) {
        commands.push(Command::new(&program));
        commands.last_mut().expect("one was pushed").args(["--peer", form.name(), envelope]).args([schema, file]);
    }

    let mut best = vec![Cost { wall: f64::INFINITY, cpu: f64::INFINITY, peak_bytes: 0 }; commands.len()];
    for _ in 0..rounds {
        let mut invalid = Vec::new();
        for (command, best) in commands.iter_mut().zip(&mut best) {
            let (cost, said) = measure(command)?;
            *best = Cost {
                wall: best.wall.min(cost.wall),
                cpu: best.cpu.min(cost.cpu),
                peak_bytes: best.peak_bytes.max(cost.peak_bytes),
            };
            invalid.push(invalid_in(&said));
        }
        assert!(invalid.iter().all(|count| count.is_some() && *count == invalid[0]), "{name}: {invalid:?} are invalid");
    }
    let (own, megabytes) = (best[0], f64::from(u32::try_from(file.metadata()?.len() / 1_000_000).unwrap_or(u32::MAX)));
    let typed = best.get(2).map_or(String::new(), |typed| format!("{:.2}x", typed.cpu / own.cpu));
    let (speed, wall, cpu) = (megabytes / own.wall, best[1].wall / own.wall, best[1].cpu / own.cpu);
    println!(
        "| {name} | `{}` | {speed:.0} | {wall:.2}x | {cpu:.2}x | {typed} | {} MB |",
        words[0],
        own.peak_bytes / 1_000_000
    );
    Ok(())
}

/// Runs a command, and gives the summary that it prints: `validate` has it on standard error.
fn measure(command: &mut Command) -> io::Result<(Cost, String)> {
    let ((mut reader, writer), start) = (io::pipe()?, Instant::now());
    let is_validate = command.get_args().next().is_some_and(|word| word == "validate");
    let [stdout, stderr] = if is_validate { [Stdio::null(), writer.into()] } else { [writer.into(), Stdio::null()] };
    let mut child = command.stdout(stdout).stderr(stderr).spawn()?;
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut said = String::new();
    reader.read_to_string(&mut said)?;
    let usage = child.wait4()?.rusage;
    let (wall, cpu) = (start.elapsed().as_secs_f64(), (usage.utime + usage.stime).as_secs_f64());
    Ok((Cost { wall, cpu, peak_bytes: usage.maxrss }, said))
}

fn invalid_in(summary: &str) -> Option<u64> {
    match serde_json::from_str::<serde_json::Value>(summary) {
        Ok(report) => Some(report["total"].as_u64()? - report["valid"].as_u64()?),
        Err(_) => summary.trim_end().strip_suffix(" invalid")?.rsplit(' ').next()?.parse().ok(),
    }
}
