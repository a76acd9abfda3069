//! Writes the program that times the subjects, as a crate in the target folder.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use driftlock_build::{Arena, Project};

use crate::{Subject, plain};

const MANIFEST: &str = r#"
[workspace]

[package]
name = "subjects"
edition = "2024"

[dependencies]
driftlock.path = "../../runtime"
speed.path = "../../bench/speed"

jsonschema = { version = "0.65", default-features = false }
serde = "1"
serde_json = "1"
"#;

/// The body of a subject's module. Where typify's types refuse a valid document, `Value` stands in.
const MODULE: &str = r#"
pub fn time(table: &mut speed::Table) {
    let (mut name, valid, invalid): (String, Vec<String>, _) =
        serde_json::from_str(include_str!("documents.txt")).unwrap();
    let schema = include_str!("case/1.0.0.json");
    let mut peers = speed::Peers::new::<plain::Root>(schema, Validator::is_valid);
    if !std::any::type_name::<plain::Root>().ends_with("Root") || !valid.iter().all(|text| (peers.plain)(text)) {
        peers = speed::Peers::untyped(schema, Validator::is_valid);
        name.push_str(" (`Value`)");
    }
    table.row::<contracts::case::v1::Case>(speed::Workload { name, valid, invalid }, &peers);
}
mod contracts;
mod plain;
"#;

const UNTYPED: &str = "pub type Root = serde_json::Value;";

pub(crate) fn build_and_run(subjects: &[Subject]) -> anyhow::Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let root = workspace.join("target/real-speed");
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, subject) in subjects.iter().enumerate() {
        write_module(subject, &root, &format!("src/s{index}")).with_context(|| subject.name.clone())?;
        writeln!(modules, "mod s{index};")?;
        writeln!(calls, "s{index}::time(&mut table);")?;
    }
    let main = format!("fn main() {{\nlet mut table = speed::Table::start();\n{calls}table.finish();\n}}");
    fs::write(root.join("src/main.rs"), format!("#![allow(warnings)]\n{modules}{main}"))?;
    fs::write(root.join("Cargo.toml"), MANIFEST)?;
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock"))?;

    let cargo = |verb| {
        let mut command = Command::new(env!("CARGO"));
        command.args([verb, "--release", "--quiet", "--message-format=short", "--target-dir=.."]).current_dir(&root);
        command
    };
    // Some of typify's code does not compile.
    loop {
        let errors = String::from_utf8(cargo("build").output()?.stderr)?;
        let files = errors.lines().filter_map(|line| Some(root.join(line.split_once(':')?.0)));
        let broken: Vec<_> = files
            .filter(|file| file.ends_with("plain.rs") && fs::read_to_string(file).is_ok_and(|code| code != UNTYPED))
            .collect();
        if broken.is_empty() {
            break;
        }
        broken.iter().try_for_each(|file| fs::write(file, UNTYPED))?;
    }
    ensure!(cargo("run").status()?.success(), "the program in {} failed", root.display());
    Ok(())
}

fn write_module(subject: &Subject, root: &Path, module: &str) -> anyhow::Result<()> {
    let (folder, Subject { name, schema, valid, invalid }) = (root.join(module), subject);
    fs::create_dir_all(folder.join("case"))?;
    fs::write(folder.join("case/1.0.0.json"), schema)?;
    fs::write(folder.join("driftlock.toml"), "source = \"service\"")?;
    let arena = Arena::default();
    let ours = Project::check(&arena, &folder).value.context("the schema has errors")?.generate();
    let validator = format!("#[jsonschema::validator(path = \"{module}/case/1.0.0.json\", validate_formats = true)]");
    fs::write(folder.join("contracts.rs"), ours)?;
    fs::write(folder.join("plain.rs"), plain::types(schema).as_deref().unwrap_or(UNTYPED))?;
    fs::write(folder.join("documents.txt"), serde_json::to_string(&(name, valid, invalid))?)?;
    Ok(fs::write(folder.join("mod.rs"), format!("{validator}\nstruct Validator;{MODULE}"))?)
}
