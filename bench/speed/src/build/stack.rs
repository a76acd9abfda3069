//! A user's workspace on one of the stacks, with a crate of one schema and a crate of many.

use std::path::Path;

use crate::process::{Output, Run, measure};
use crate::scratch::{Scratch, dependency};

pub(crate) const SMALL: &str = "small";
pub(crate) const MANY: &str = "many";

const PEER_BUILD: &str =
    "[build-dependencies]\nschemars = '0.8'\nserde_json = '1'\ntypify = { version = '0.8', default-features = false }";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stack {
    BuildScript,
    CheckedIn,
    Peer,
    /// typify's output in `src`. The validator is a macro, and cannot be checked in.
    PeerCheckedIn,
}

pub(crate) struct Workspace {
    pub(crate) stack: Stack,
    pub(crate) files: Scratch,
}

impl Workspace {
    pub(crate) fn create(stack: Stack, work: &Path) -> anyhow::Result<Self> {
        // Cargo compiles a dependency by path incrementally, and one from a registry not.
        let profile = "[profile.dev.package.'*']\nincremental = false";
        let files = Scratch::create(work.join(format!("{stack:?}")), &[SMALL, MANY], profile)?;
        let triage = include_str!("../../../../schemas/triage/2.0.0.json");
        files.write(&format!("{SMALL}/schemas/triage/1.0.0.json"), triage)?;
        files.write(&format!("{MANY}/schemas/driftlock.toml"), "source = 'service'")?;
        for name in [SMALL, MANY] {
            match stack {
                Stack::BuildScript => files.contracts_package(name)?,
                Stack::CheckedIn => {
                    let code = if name == SMALL { files.generate(&format!("{name}/schemas"))? } else { String::new() };
                    files.package(name, &dependency("driftlock", "runtime"), "lib.rs", &code)?;
                }
                Stack::Peer => {
                    let source = "#![allow(warnings)]\ninclude!(concat!(env!(\"OUT_DIR\"), \"/contracts.rs\"));";
                    files.package(name, &(peer_dependencies(name) + PEER_BUILD), "lib.rs", source)?;
                    files.write(&format!("{name}/build.rs"), include_str!("../../peer/build.rs"))?;
                }
                Stack::PeerCheckedIn => {
                    let code = if name == SMALL { peer_code(triage)? } else { String::new() };
                    files.package(name, &peer_dependencies(name), "lib.rs", &code)?;
                }
            }
        }
        files.run(&["fetch"])?;
        Ok(Self { stack, files })
    }

    pub(crate) fn try_check(&self, name: &str) -> std::io::Result<Run> {
        measure(&mut self.files.cargo(&check(name)), Output::Stderr)
    }

    pub(crate) fn check(&self, name: &str) -> anyhow::Result<Run> {
        self.files.run(&check(name))
    }
}

fn check(package: &str) -> [&str; 6] {
    ["check", "--offline", "--verbose", "--message-format=short", "--package", package]
}

/// What the peer's build script writes for the small crate.
fn peer_code(schema: &str) -> anyhow::Result<String> {
    let mut schema: serde_json::Value = serde_json::from_str(schema)?;
    schema["title"] = "Document".into();
    let mut space = typify::TypeSpace::default();
    space.add_root_schema(serde_json::from_value(schema)?)?;
    let validator = r#"#[jsonschema::validator(path = "schemas/triage/1.0.0.json", validate_formats = true)]"#;
    Ok(format!("#![allow(warnings)]\n{validator}\npub struct Check;\n{}", space.to_stream()))
}

/// Only what the generated code needs: the small schema has no format.
fn peer_dependencies(name: &str) -> String {
    let formats = "chrono = { version = '0.4', default-features = false, features = ['serde'] }\n\
        uuid = { version = '1', features = ['serde'] }";
    format!(
        "jsonschema = {{ version = '0.65', default-features = false, features = ['macros'] }}\n\
        regress = '0.12'\nserde = {{ version = '1', features = ['derive'] }}\nserde_json = '1'\n{}\n",
        if name == MANY { formats } else { "" }
    )
}
