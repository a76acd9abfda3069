//! The build step's sources import one way: each phase from those before it.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of the crate, in the order of the pipeline.
const PHASES: [&str; 10] =
    ["components", "diagnostic", "schema", "types", "checks", "versions", "providers", "emit", "project", "tooling"];

/// The entry points, which may use every phase and which no phase uses.
const ENTRY_POINTS: [&str; 7] = ["lib", "argument", "build_script", "bundle", "review", "standalone", "diff"];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The first segment of each path from `crate::` in some code. A name that `lib.rs` exports counts as its module.
fn imports<'t>(code: &'t str, lib: &'t str) -> Vec<&'t str> {
    let words = |text: &'t str| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let exporter = |name| {
        let mut exports = lib.split("pub use ").skip(1).filter_map(|export| export.split(';').next());
        words(exports.find(|export| words(export).any(|word| word == name))?).next()
    };
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.match_indices("crate::").map(move |(start, _)| line.split_at(start)));
    let own = paths.filter(|(before, _)| !before.ends_with(['_', '$'])).map(|(_, path)| &path["crate::".len()..]);
    let firsts =
        own.flat_map(
            |path| if let Some(group) = path.strip_prefix('{') { group.split(", ").collect() } else { vec![path] },
        );
    let names = firsts.filter_map(|path| words(path).next());
    names.map(|name| if PHASES.contains(&name) { name } else { exporter(name).unwrap_or(name) }).collect()
}

#[test]
fn a_phase_imports_only_from_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(root.join("lib.rs")).unwrap();
    let mut wrong = Vec::new();
    for path in sources(root.clone()) {
        let file = path.strip_prefix(&root).unwrap();
        let module = file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let Some(rank) = PHASES.iter().position(|&phase| phase == module) else {
            assert!(ENTRY_POINTS.contains(&module), "`{module}` is neither a phase nor an entry point");
            continue;
        };
        let code = fs::read_to_string(&path).unwrap();
        let later = imports(&code, &lib).into_iter().filter(|import| !PHASES[..=rank].contains(import));
        wrong.extend(later.map(|import| format!("{} imports `{import}`", file.display())));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_import_is_found_however_it_is_written() {
    let code = "use crate::emit::Printer;\nuse crate::{Project, types::model};\n// crate::tooling\nmy_crate::Name";
    assert_eq!(imports(code, "pub use project::{Arena, Project};"), ["emit", "project", "types"]);
}
