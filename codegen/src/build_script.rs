//! The pipeline as `build.rs` runs it.

use std::path::Path;
use std::{env, fs, io};

use driftlock::__private::Printable;

use crate::emit::FOLDER_VARIABLE;
use crate::{Arena, Project, Severity};

/// The file in `OUT_DIR` that `driftlock::include_contracts!` includes.
const OUTPUT_FILE: &str = "driftlock_contracts.rs";

/// Checks a schemas folder and generates its Rust types. Call it from `build.rs`.
///
/// Every problem is reported through cargo, and stops the build. The step runs again when a file
/// that it read is added, edited or deleted.
///
/// ```no_run
/// driftlock_build::compile("schemas");
/// ```
pub fn compile(folder: impl AsRef<Path>) {
    let arena = Arena::default();
    let checked = Project::check(&arena, &folder);
    for input in &checked.inputs {
        // A line break in a file's name must not start an instruction of its own.
        println!("cargo::rerun-if-changed={}", input.to_string_lossy().replace(['\n', '\r'], " "));
    }
    for diagnostic in &checked.diagnostics {
        match diagnostic.severity {
            Severity::Error => tell_cargo("error", &diagnostic.to_string()),
            Severity::Warning => tell_cargo("warning", &diagnostic.to_string()),
            Severity::Advice => {}
        }
    }
    let Some(project) = checked.value else { return };
    let Some(out_dir) = env::var_os("OUT_DIR") else {
        return tell_cargo("error", "`driftlock_build::compile` has to be called from a build script");
    };
    if let Some(name) = folder.as_ref().file_name() {
        println!("cargo::rustc-env={FOLDER_VARIABLE}={}", Printable(&name.to_string_lossy()));
    }
    let path = Path::new(&out_dir).join(OUTPUT_FILE);
    if let Err(error) = write_if_changed(&path, &project.generate()) {
        tell_cargo("error", &format!("cannot write {}: {error}", path.display()));
    }
}

fn tell_cargo(level: &str, text: &str) {
    // cargo puts the level before each line itself.
    for line in text.strip_prefix(level).unwrap_or(text).lines() {
        println!("cargo::{level}={line}");
    }
}

fn write_if_changed(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) { Ok(()) } else { fs::write(path, text) }
}
