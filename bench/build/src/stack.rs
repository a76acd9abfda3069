//! A user's workspace on one of the stacks, with a crate of one schema and a crate of many.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use driftlock_build::{Arena, Project};
use serde_json::json;
use wait4::Wait4;

pub(crate) const SMALL: &str = "small";
pub(crate) const MANY: &str = "many";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stack {
    BuildScript,
    CheckedIn,
    Peer,
}

pub(crate) struct Workspace {
    pub(crate) stack: Stack,
    root: PathBuf,
}

/// One `cargo check`.
pub(crate) struct Run {
    pub(crate) is_success: bool,
    pub(crate) log: String,
    /// In seconds, of cargo and all that it starts.
    pub(crate) cpu: f64,
    pub(crate) wall: f64,
    /// In bytes, of the largest process.
    pub(crate) memory: u64,
}

impl Workspace {
    pub(crate) fn create(stack: Stack, work: &Path) -> anyhow::Result<Self> {
        let workspace = Self { stack, root: work.join(format!("{stack:?}")) };
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
        // Cargo compiles a dependency by path incrementally, and one from a registry not.
        let profile = "[profile.dev.package.'*']\nincremental = false";
        workspace
            .write("Cargo.toml", &format!("[workspace]\nresolver = '3'\nmembers = ['{SMALL}', '{MANY}']\n{profile}"))?;
        fs::copy(project.join("Cargo.lock"), workspace.root.join("Cargo.lock"))?;
        workspace
            .write(&format!("{SMALL}/schemas/triage/1.0.0.json"), include_str!("../../../schemas/triage/2.0.0.json"))?;
        workspace.write(&format!("{MANY}/schemas/driftlock.toml"), "source = 'service'")?;

        let runtime = format!("driftlock.path = {}", json!(project.join("runtime")));
        for name in [SMALL, MANY] {
            let (dependencies, script, source) = match stack {
                Stack::BuildScript => (
                    format!(
                        "{runtime}\n[build-dependencies]\ndriftlock-build.path = {}",
                        json!(project.join("codegen"))
                    ),
                    Some(r#"fn main() { driftlock_build::compile("schemas"); }"#),
                    "driftlock::include_contracts!();".to_owned(),
                ),
                Stack::CheckedIn if name == SMALL => (runtime.clone(), None, workspace.generate(name)?),
                Stack::CheckedIn => (runtime.clone(), None, String::new()),
                Stack::Peer => (
                    peer_dependencies(name),
                    Some(include_str!("../peer/build.rs")),
                    "#![allow(warnings)]\ninclude!(concat!(env!(\"OUT_DIR\"), \"/contracts.rs\"));".to_owned(),
                ),
            };
            let manifest = format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n{dependencies}");
            workspace.write(&format!("{name}/Cargo.toml"), &manifest)?;
            workspace.write(&format!("{name}/src/lib.rs"), &source)?;
            script.map_or(Ok(()), |script| workspace.write(&format!("{name}/build.rs"), script))?;
        }
        ensure!(workspace.cargo().args(["fetch", "--quiet"]).status()?.success(), "cannot fetch the dependencies");
        Ok(workspace)
    }

    fn generate(&self, name: &str) -> anyhow::Result<String> {
        let arena = Arena::default();
        Ok(Project::check(&arena, self.path(&format!("{name}/schemas")))
            .value
            .context("a schema is refused")?
            .generate())
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// Leaves a file alone that already has this text, so that cargo sees no change.
    pub(crate) fn write(&self, file: &str, text: &str) -> std::io::Result<()> {
        let file = self.path(file);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        if fs::read_to_string(&file).is_ok_and(|old| old == text) { Ok(()) } else { fs::write(file, text) }
    }

    fn cargo(&self) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", "target").env_remove("CARGO_INCREMENTAL");
        command
    }

    pub(crate) fn try_check(&self, name: &str) -> anyhow::Result<Run> {
        let start = Instant::now();
        let arguments = ["check", "--offline", "--verbose", "--message-format=short", "--package", name];
        let mut child = self.cargo().args(arguments).stderr(Stdio::piped()).spawn()?;
        let mut log = String::new();
        child.stderr.take().context("cargo has no standard error")?.read_to_string(&mut log)?;
        let outcome = child.wait4()?;
        let cpu = (outcome.rusage.utime + outcome.rusage.stime).as_secs_f64();
        let (wall, memory) = (start.elapsed().as_secs_f64(), outcome.rusage.maxrss);
        Ok(Run { is_success: outcome.status.success(), log, cpu, wall, memory })
    }

    pub(crate) fn check(&self, name: &str) -> anyhow::Result<Run> {
        let run = self.try_check(name)?;
        ensure!(run.is_success, "`cargo check` of {name} failed on {:?}:\n{}", self.stack, run.log);
        Ok(run)
    }
}

/// Only what the generated code needs: the small schema has no format.
fn peer_dependencies(name: &str) -> String {
    let formats = "chrono = { version = '0.4', default-features = false, features = ['serde'] }\n\
        uuid = { version = '1', features = ['serde'] }";
    format!(
        "jsonschema = {{ version = '0.65', default-features = false, features = ['macros'] }}\n\
        regress = '0.12'\nserde = {{ version = '1', features = ['derive'] }}\nserde_json = '1'\n{}\n\
        [build-dependencies]\nschemars = '0.8'\nserde_json = '1'\ntypify = {{ version = '0.8', default-features = false }}",
        if name == MANY { formats } else { "" }
    )
}
