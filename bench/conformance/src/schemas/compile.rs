//! Compiles the generated code of several cases into one program, and runs their documents through it.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use conformance::Case;
use driftlock::Json;

use super::outcome::{Outcome, Stage};

/// Prints one line for each document: `+` and the value written back, `-` and the rejection, or `!` and why it could not be written.
const DRIVER: &str = r#"
fn run<C: driftlock::Contract>(folder: &str, documents: usize) {
    for index in 0..documents {
        let text = std::fs::read_to_string(format!("{folder}/{index}.txt")).unwrap();
        let read = C::from_json(&text);
        match read.as_ref().map(C::to_json) {
            _ if C::check_json(&text).err().as_ref() != read.as_ref().err() => println!("!`check_json` has another verdict"),
            Ok(Ok(text)) => println!("+{text}"),
            Ok(Err(rejection)) => println!("!{rejection}"),
            Err(rejection) => println!("-{rejection}"),
        }
    }
}
"#;

/// A case whose schemas folder has been prepared.
pub(crate) struct Job<'j> {
    pub(crate) case: &'j Case,
    pub(crate) folder: &'j Path,
    pub(crate) outcome: &'j mut Outcome,
}

pub(crate) struct Compiler {
    runtime: PathBuf,
    is_pedantic: bool,
}

impl Compiler {
    /// Builds the runtime crate that the programs link to.
    pub(crate) fn new(is_pedantic: bool) -> anyhow::Result<Self> {
        let build = ["build", "--quiet", "--package", "driftlock", "--features", "idn", "--message-format", "json"];
        let output = Command::new(env!("CARGO")).args(build).current_dir(env!("CARGO_MANIFEST_DIR")).output()?;
        ensure!(output.status.success(), "cannot build the runtime: {}", String::from_utf8_lossy(&output.stderr));
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>().flatten();
        let artifact = messages
            .filter(|message| message["target"]["name"] == "driftlock")
            .last()
            .context("cargo built no runtime")?;
        Ok(Self { runtime: artifact["filenames"][0].as_str().context("the runtime has no file")?.into(), is_pedantic })
    }

    /// A batch that does not compile cleanly is halved until the guilty cases stand alone.
    pub(crate) fn run(&self, batch: &mut [Job<'_>]) -> anyhow::Result<()> {
        let Some(first) = batch.first() else { return Ok(()) };
        let program = first.folder.join("program");
        match (self.compile(batch, &program)?, batch) {
            (None, batch) => {
                let output = Command::new(&program).output()?;
                fs::remove_file(program)?;
                let output = String::from_utf8(output.stdout)?;
                let mut lines = output.split('\n');
                for job in batch {
                    judge(job, &mut lines);
                }
            }
            (Some(complaint), [job]) => job.outcome.fail(Stage::Compile, complaint),
            (Some(_), batch) => {
                let (left, right) = batch.split_at_mut(batch.len() / 2);
                self.run(left)?;
                self.run(right)?;
            }
        }
        Ok(())
    }

    /// Gives the compiler's first error or warning, if it has one.
    fn compile(&self, batch: &[Job<'_>], program: &Path) -> anyhow::Result<Option<String>> {
        let (mut modules, mut calls) = (String::new(), String::new());
        for (index, Job { case, folder, .. }) in batch.iter().enumerate() {
            for (number, test) in case.tests.iter().enumerate() {
                fs::write(folder.join(format!("{number}.txt")), test.data.get())?;
            }
            let folder = folder.to_string_lossy();
            writeln!(modules, "pub mod c{index} {{ include!({:?}); }}", format!("{folder}/contracts.rs"))?;
            writeln!(calls, "run::<c{index}::case::v1::Case>({folder:?}, {});", case.tests.len())?;
        }
        let source = program.with_extension("rs");
        fs::write(&source, format!("{modules}{DRIVER}fn main() {{\n{calls}}}"))?;

        let mut compiler = Command::new(if self.is_pedantic { "clippy-driver" } else { "rustc" });
        compiler.args(self.is_pedantic.then_some("-Wclippy::pedantic")).args([
            "--edition=2024",
            "-Dwarnings",
            "--error-format=short",
        ]);
        compiler
            .arg("--extern")
            .arg(format!("driftlock={}", self.runtime.display()))
            .arg("-L")
            .arg(self.runtime.with_file_name("deps"));
        let output = compiler.arg(source).arg("-o").arg(program).output()?;
        Ok((!output.status.success())
            .then(|| String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned()))
    }
}

fn judge<'l>(job: &mut Job<'_>, lines: &mut impl Iterator<Item = &'l str>) {
    for test in &job.case.tests {
        match lines.next().and_then(|line| line.split_at_checked(1)) {
            Some(("+", written)) if test.valid && Json::from_json(written) != Json::from_json(test.data.get()) => {
                job.outcome.fail(Stage::Types, format_args!("came back changed, as {written:.200}"));
            }
            Some(("!", reason)) if test.valid => {
                job.outcome.fail(Stage::Types, format_args!("could not be written back: {reason}"));
            }
            Some((sign, reason)) => {
                let verdict = if sign == "-" { Err(reason.to_owned()) } else { Ok(()) };
                job.outcome.right_by_types += usize::from(job.outcome.judge(Stage::Types, test, verdict));
            }
            None => return job.outcome.fail(Stage::Panic, "the program stopped"),
        }
    }
}
