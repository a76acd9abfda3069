//! `cargo check` of the same 100 structs with no derive, with serde's and with ours.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::ensure;
use serde_json::{Value, json};
use wait4::Wait4;

use crate::row::FIELDS;

const CONSUMERS: usize = 100;
const ROUNDS: usize = 5;

/// The name of each crate, and its attributes for a type that stands for the contract `{}`.
const CRATES: [(&str, &str); 3] = [
    ("plain", ""),
    ("deserialize", "#[derive(serde::Deserialize)]"),
    ("consumer", "#[derive(driftlock::Consumer)] #[contract(contracts::{})]"),
];

pub(crate) fn report() -> anyhow::Result<()> {
    let workspace = Workspace::create()?;
    workspace.cargo(&["check"])?;
    let mut best = [Duration::MAX; CRATES.len()];
    for _ in 0..ROUNDS {
        for ((name, _), best) in CRATES.iter().zip(&mut best) {
            workspace.cargo(&["clean", "--package", name])?;
            *best = workspace.cargo(&["check", "--package", name])?.min(*best);
        }
    }
    let [plain, serde, ours] = best.map(|time| time.as_secs_f64());
    println!("cargo check of {CONSUMERS} structs of {} fields, CPU time, best of {ROUNDS}", FIELDS.len());
    println!("  no derive            {plain:5.2} s");
    println!("  derive(Deserialize)  {serde:5.2} s");
    println!("  derive(Consumer)     {ours:5.2} s, {:.2}x", ours / serde);
    Ok(())
}

struct Workspace {
    root: PathBuf,
}

impl Workspace {
    /// Writes the contracts' crate and the three that are timed, beside this program so that builds are kept.
    fn create() -> anyhow::Result<Self> {
        let workspace = Self { root: std::env::current_exe()?.with_file_name("drift-bench-workspace") };
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let manifest = |name: &str, rest: &str| {
            let runtime = json!(project.join("runtime"));
            format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\ndriftlock.path = {runtime}\n{rest}")
        };
        let names = json!(CRATES.map(|(name, _)| name));
        workspace.write("Cargo.toml", &format!("[workspace]\nresolver = '3'\nmembers = {names}"))?;
        fs::copy(project.join("Cargo.lock"), workspace.root.join("Cargo.lock"))?;

        let build = format!("[build-dependencies]\ndriftlock-build.path = {}", json!(project.join("codegen")));
        workspace.write("contracts/Cargo.toml", &manifest("contracts", &build))?;
        workspace.write("contracts/build.rs", include_str!("../build.rs"))?;
        workspace.write("contracts/src/lib.rs", "driftlock::include_contracts!();")?;
        workspace.write("contracts/schemas/_shared/parts.json", include_str!("../schemas/_shared/parts.json"))?;
        let record = serde_json::from_str(include_str!("../schemas/record/1.0.0.json"))?;
        for index in 0..CONSUMERS {
            workspace.write(&format!("contracts/schemas/record{index}/1.0.0.json"), &schema(&record, index))?;
        }

        let dependencies = "contracts.path = '../contracts'\nserde = { version = '1', features = ['derive'] }";
        for (name, attributes) in CRATES {
            workspace.write(&format!("{name}/Cargo.toml"), &manifest(name, dependencies))?;
            workspace.write(&format!("{name}/src/lib.rs"), &source(attributes)?)?;
        }
        Ok(workspace)
    }

    fn write(&self, file: &str, text: &str) -> std::io::Result<()> {
        let file = self.root.join(file);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(file, text)
    }

    /// Gives the CPU time of cargo and the compiler.
    fn cargo(&self, arguments: &[&str]) -> anyhow::Result<Duration> {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).arg("--quiet").current_dir(&self.root).env("CARGO_TARGET_DIR", "target");
        let outcome = command.spawn()?.wait4()?;
        ensure!(outcome.status.success(), "`cargo {}` failed", arguments.join(" "));
        Ok(outcome.rusage.utime + outcome.rusage.stime)
    }
}

/// The fields in an order of their own for each contract, so that the compiler cannot reuse its work.
fn fields(contract: usize) -> Vec<(&'static str, &'static str)> {
    let mut fields = FIELDS.to_vec();
    fastrand::Rng::with_seed(contract as u64).shuffle(&mut fields);
    fields
}

fn schema(record: &Value, contract: usize) -> String {
    let properties =
        fields(contract).into_iter().map(|(name, _)| format!("\"{name}\": {}", record["properties"][name]));
    let (properties, required) = (properties.collect::<Vec<_>>().join(",\n"), &record["required"]);
    format!(
        r#"{{"type": "object", "properties": {{{properties}}}, "required": {required}, "additionalProperties": false}}"#
    )
}

fn source(attributes: &str) -> Result<String, std::fmt::Error> {
    let of = |contract: &str| attributes.replace("{}", contract);
    let mut source = String::new();
    writeln!(source, "{} pub enum Team {{ Water, Road, Power, Other }}", of("shared::parts::Category"))?;
    writeln!(source, "{} pub struct Site {{ pub city: String, pub floor: u8 }}", of("shared::parts::Address"))?;
    for index in 0..CONSUMERS {
        writeln!(source, "{} pub struct Row{index} {{", of(&format!("record{index}::v1::Record{index}")))?;
        fields(index).into_iter().try_for_each(|(name, ty)| writeln!(source, "    pub {name}: {ty},"))?;
        writeln!(source, "}}")?;
    }
    Ok(source)
}
