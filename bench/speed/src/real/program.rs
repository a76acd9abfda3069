//! Writes the program that times the subjects, as a crate in the target folder.

use std::fmt::Write;

use anyhow::{Context, ensure};
use conformance::Case;

use crate::scratch::{Scratch, dependency, in_repository};

/// What this crate's library needs. The program compiles that for itself, and so needs none of the other dependencies.
const DEPENDENCIES: &str = "driftlock.features = ['idn']
cpu-time = '1'
fastrand = '2'
jsonschema = { version = '0.65', default-features = false, features = ['json-text', 'macros'] }
serde = '1'
serde_json = '1'
";

/// The body of a subject's module.
const MODULE: &str = r#"
pub fn time(table: &mut speed::Table) {
    let (name, valid, invalid) = serde_json::from_str(include_str!("documents.txt")).unwrap();
    let peers = speed::Peers::without_types(include_str!("case/1.0.0.json"), Validator::is_valid);
    table.row::<contracts::case::v1::Case>(speed::Workload { name, valid, invalid, borrow: None }, &peers);
}
mod contracts;
"#;

pub(crate) fn build_and_run(subjects: &[Case]) -> anyhow::Result<()> {
    let workspace = Scratch::create(in_repository("target/speed-real"), &["subjects"], "")?;
    let (mut modules, mut calls) = (String::new(), String::new());
    for (index, subject) in subjects.iter().enumerate() {
        write_module(subject, &workspace, &format!("src/s{index}")).with_context(|| subject.id.clone())?;
        writeln!(modules, "mod s{index};")?;
        writeln!(calls, "s{index}::time(&mut table);")?;
    }
    let main = format!("fn main() {{\nlet mut table = speed::Table::start();\n{calls}table.finish();\n}}");
    let ours = dependency("driftlock", "runtime") + &dependency("driftlock-core", "runtime/core");
    let library = serde_json::json!(in_repository("bench/speed/src/lib.rs"));
    let dependencies = format!("{ours}{DEPENDENCIES}[lib]\nname = 'speed'\npath = {library}\n");
    workspace.package("subjects", &dependencies, "main.rs", &format!("#![allow(warnings)]\n{modules}{main}"))?;

    let status = workspace.cargo(&["run", "--release", "--quiet"]).status()?;
    ensure!(status.success(), "the program in {} failed", workspace.path("subjects").display());
    Ok(())
}

fn write_module(subject: &Case, workspace: &Scratch, module: &str) -> anyhow::Result<()> {
    let (folder, schema) = (format!("subjects/{module}"), subject.schema.get());
    let tests = |valid| subject.tests.iter().filter(move |test| test.valid == valid);
    let documents = |valid| tests(valid).map(|test| test.data.get()).collect::<Vec<_>>();
    let write = |file, text: &str| workspace.write(&format!("{folder}/{file}"), text);
    conformance::write_contract(&workspace.path(&folder), schema, "source = 'service'")?;
    let validator = format!("#[jsonschema::validator(path = \"{module}/case/1.0.0.json\", validate_formats = true)]");
    write("contracts.rs", &workspace.generate(&folder)?)?;
    write("documents.txt", &serde_json::to_string(&(&subject.id, documents(true), documents(false)))?)?;
    Ok(write("mod.rs", &format!("{validator}\nstruct Validator;{MODULE}"))?)
}
