//! `cargo driftlock init`.

mod checked_in;
mod manifest;
mod origin;
mod rust;
mod schemas;
mod settings;

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use driftlock_build::{Arena, Severity, Survey};
use manifest::Manifest;
use origin::Origin;
use serde_json::json;

use super::generate::checked_in_code;
use super::{Findings, Outcome};
use crate::progress::Progress;
use crate::{files, output};

/// Set a crate up: the two dependencies, build.rs, the `contracts` module, and settings for published schemas
#[derive(Args)]
#[command(after_help = "Without --path or --git, the dependencies come from where this program came from.\n\n\
    Examples:\n  cargo driftlock init\n  cargo driftlock init --checked-in\n  \
    cargo driftlock init --manifest-path api/Cargo.toml --path ../driftlock")]
pub(crate) struct Init {
    /// The crate's manifest [default: the nearest Cargo.toml]
    #[arg(long, value_name = "FILE")]
    manifest_path: Option<PathBuf>,
    /// The schemas folder, from the crate's root [default: the one that build.rs names, or else schemas]
    #[arg(long, value_name = "DIR")]
    schemas: Option<String>,
    /// Check the generated code in, which builds fastest and needs no build dependency
    #[arg(long)]
    checked_in: bool,
    /// Depend on the checkout of driftlock in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depend on driftlock in this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// The commit, tag or branch of that repository
    #[arg(long, requires = "git")]
    rev: Option<String>,
    #[command(flatten)]
    findings: Findings,
}

/// The new content of a file, and what is new about it.
struct Step {
    path: PathBuf,
    text: String,
    addition: String,
}

impl Init {
    /// Works out every step before it takes one, so a crate that cannot be set up stays as it was.
    pub(super) fn run(mut self) -> anyhow::Result<Outcome> {
        let mut manifest = Manifest::open(self.manifest_path.as_deref())?;
        let root = manifest.folder().to_owned();
        let origin = match (self.path, self.git) {
            (Some(checkout), _) => Some(Origin::checkout(&checkout, &root)?),
            (_, Some(url)) => Some(Origin::git(url, self.rev)),
            _ => None,
        };
        let [runtime, builder] = manifest.crate_names(origin.as_ref());

        let crate_root = manifest.crate_root()?;
        let generated = checked_in::existing_file(&crate_root, &root);
        let script = manifest.build_script().and_then(|path| rust::BuildScript::read(path, &builder));
        let has_build_step = script.as_ref().is_ok_and(rust::BuildScript::calls_compile);
        ensure!(!(self.checked_in && has_build_step), "build.rs generates the code already: remove that call first");
        let script = if has_build_step || !(self.checked_in || generated.is_some()) { Some(script?) } else { None };
        let is_folder_known = !script.as_ref().is_some_and(rust::BuildScript::hides_its_folder);
        let named = match &script {
            Some(script) => script.folder(),
            None => generated.as_ref().and_then(|file| checked_in::folder_of(file, &root)),
        };
        let survey = |folder: &str| {
            let path = root.join(folder);
            let survey = is_folder_known.then(|| Progress::during("Reading", folder, || Survey::of(&path)));
            let survey = survey.unwrap_or_default();
            survey.unclear.iter().for_each(|file| settings::explain(&shown(&path), file));
            survey
        };
        let (folder, survey) = match named.or(self.schemas) {
            Some(folder) => (folder.clone(), survey(&folder)),
            None => schemas::free_folder(&root, survey),
        };

        let mut steps =
            Vec::from_iter(manifest.add_dependencies(origin.as_ref(), &survey.features, script.is_some())?);
        steps.extend((is_folder_known && !survey.has_contracts).then(|| schemas::starter(&root.join(&folder))));
        steps.extend(settings::steps(&root.join(&folder), &survey.proposals)?);
        let mut out = None;
        if let Some(script) = script {
            steps.extend(script.call_compile(&folder)?);
            steps.extend(rust::contracts_module(&crate_root, &runtime)?);
        } else if generated.is_none() {
            let (file, module) = checked_in::module(&crate_root, &root)?;
            let free = manifest.build_script().ok().filter(|path| !path.exists());
            steps.extend(free.map(|path| checked_in::watcher(path, &folder)).into_iter().chain(module));
            out = Some(shown(&file));
        }

        files::write_all(steps.iter().map(|step| (step.path.as_path(), step.text.as_str())))?;
        for step in &steps {
            output::status("Added", format_args!("{} to {}", step.addition, shown(&step.path).display()));
        }
        survey.proposals.iter().for_each(settings::warn);
        let added =
            steps.iter().map(|step| json!({"file": shown(&step.path).to_string_lossy(), "addition": step.addition}));
        let result = json!({"added": added.collect::<Vec<_>>()});
        let folder = shown(&root.join(folder));
        let arena = Arena::default();
        let project =
            is_folder_known.then(|| self.findings.checked_project(&arena, &folder, Severity::Warning)).transpose()?;
        if let Some(None) = project {
            output::status(
                "Next",
                format_args!("for what a model writes, run `cargo driftlock fix {}`", folder.display()),
            );
            output::status("", settings::FOR_OTHERS);
            return self.findings.end(Outcome::Findings, result);
        }
        if let Some((project, out)) = project.flatten().zip(out) {
            files::replace(&out, &checked_in_code(&project, &out)?)?;
            let command = format!("cargo driftlock generate {} --out {}", folder.display(), out.display());
            output::status("Ready", format_args!("commit {}, and after a change run `{command}`", out.display()));
        } else {
            output::status(if steps.is_empty() { "Fresh" } else { "Ready" }, "run `cargo check` to generate the types");
        }
        self.findings.end(Outcome::Fine, result)
    }
}

fn read(path: &Path) -> anyhow::Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A path from the current folder, if it lies under that.
fn shown(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}

/// `new` with the byte order mark and the line endings that `old` has.
fn saved_like(old: &str, new: &impl Display) -> String {
    let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    with_line_endings_of(old, &format!("{mark}{new}"))
}

/// `addition` with the line endings that `text` has.
fn with_line_endings_of(text: &str, addition: &str) -> String {
    if text.contains("\r\n") { addition.replace("\r\n", "\n").replace('\n', "\r\n") } else { addition.to_owned() }
}
