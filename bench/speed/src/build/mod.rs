//! Times `cargo check` of a user's crate, side by side with typify in `build.rs` and `#[jsonschema::validator]`.

mod sample;
mod stack;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use self::stack::{MANY, SMALL, Stack, Workspace};
use crate::process::Run;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to time
    #[arg(required = true)]
    rows: Vec<Row>,
    /// The folder for the workspaces. They are kept, so that later runs start warm
    #[arg(long)]
    work: PathBuf,
    /// For `many`: a `.jsonl.gz` file of {"id", "schema", "tests"}
    #[arg(long)]
    set: Option<PathBuf>,
    /// How many edits to time. The best counts
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Leave the peer out
    #[arg(long)]
    alone: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Row {
    /// A new user's crate, from an empty target folder
    Cold,
    /// An edit of its one small schema, and no edit
    Small,
    /// An edit of one of 200 real schemas, and no edit
    Many,
}

/// Each stack gets a workspace of its own with cargo's standard profile, so build scripts run unoptimised.
pub(crate) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let create = |stack| Workspace::create(stack, &arguments.work);
    let (peer, ours) = (create(Stack::Peer)?, create(Stack::BuildScript)?);
    let timed = &[&peer, &ours][usize::from(arguments.alone)..];
    for row in &arguments.rows {
        match row {
            Row::Cold => {
                let checked_in = [&create(Stack::PeerCheckedIn)?, &create(Stack::CheckedIn)?];
                print("cold", &cold(timed)?);
                print("cold, with checked-in code", &cold(&checked_in[usize::from(arguments.alone)..])?);
            }
            Row::Small => print("edit of one schema", &edit(timed, SMALL, "triage", arguments.rounds)?),
            Row::Many => {
                let sample = sample::choose(arguments.set.as_deref().context("pass --set")?, &arguments.work, &peer)?;
                timed.iter().try_for_each(|workspace| sample::install(workspace, &sample))?;
                let is_object =
                    |text| serde_json::from_str::<Value>(text).is_ok_and(|root| root["properties"].is_object());
                let (edited, _) =
                    sample.iter().find(|(_, text)| is_object(text)).context("no schema has properties")?;
                let bytes: usize = sample.iter().map(|(_, text)| text.len()).sum();
                let title = format!("edit of one of {} schemas, {bytes} bytes in all", sample.len());
                print(&title, &edit(timed, MANY, edited, arguments.rounds)?);
            }
        }
    }
    Ok(())
}

fn cold(workspaces: &[&Workspace]) -> anyhow::Result<Vec<(Stack, Run)>> {
    let run = |workspace: &&Workspace| {
        let target = workspace.files.path("target");
        if target.exists() {
            fs::remove_dir_all(target)?;
        }
        Ok((workspace.stack, workspace.check(SMALL)?))
    };
    workspaces.iter().map(run).collect()
}

/// The stacks take turns, and each round adds a property to one schema.
fn edit(workspaces: &[&Workspace], name: &str, contract: &str, rounds: usize) -> anyhow::Result<Vec<(Stack, Run)>> {
    for workspace in workspaces {
        workspace.check(name)?;
        let (stack, Run { log, cpu, .. }) = (workspace.stack, workspace.check(name)?);
        ensure!(!log.contains("Running"), "{stack:?} ran again without a change:\n{log}");
        println!("without a change nothing runs on {stack:?}, in {cpu:.2} s of CPU");
    }
    let file = format!("{name}/schemas/{contract}/1.0.0.json");
    let mut runs = Vec::new();
    for round in 0..rounds {
        for workspace in workspaces {
            let mut schema: Value = serde_json::from_str(&fs::read_to_string(workspace.files.path(&file))?)?;
            let key = format!("added_{round}");
            schema["properties"][&key] = json!({"type": "string"});
            schema.get_mut("required").and_then(Value::as_array_mut).into_iter().for_each(|keys| keys.push(json!(key)));
            workspace.files.write(&file, &schema.to_string())?;
            let run = workspace.check(name)?;
            ensure!(run.log.contains("--crate-name"), "{:?} did not notice the edit", workspace.stack);
            runs.push((workspace.stack, run));
        }
    }
    runs.sort_by(|(_, left), (_, right)| left.cpu.total_cmp(&right.cpu));
    let mut best = |stack| Some(runs.remove(runs.iter().position(|(own, _)| *own == stack)?));
    Ok(workspaces.iter().filter_map(|workspace| best(workspace.stack)).collect())
}

fn print(title: &str, runs: &[(Stack, Run)]) {
    println!("{title}");
    let peer = runs.iter().find(|(stack, _)| matches!(stack, Stack::Peer | Stack::PeerCheckedIn)).map(|(_, run)| run);
    for (stack, Run { cpu, wall, memory, .. }) in runs {
        let ratio = peer.map(|peer| format!("  {:.2}x by CPU, {:.2}x by wall", peer.cpu / cpu, peer.wall / wall));
        let stack = format!("{stack:?}");
        println!("  {stack:13} {cpu:7.2} s CPU {wall:7.2} s wall {:5} MiB{}", memory >> 20, ratio.unwrap_or_default());
    }
}
