//! Turns the Rust blocks of each page of the manual into one function, in which each block sees those before it.
//!
//! `pages/NAME.rs` has the statements that come first, for what the page `NAME.md` takes as given.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use driftlock_build::{Arena, Project};

/// The contracts that pages use besides the project's own.
const FOLDERS: [(&str, &str); 3] = [
    ("sketches", "schemas"),
    ("refunds", "../../examples/replies/schemas"),
    ("support_desk", "../../examples/tools/schemas"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    driftlock_build::compile("../../schemas");
    let mut code = String::new();
    for (module, folder) in FOLDERS {
        let arena = Arena::default();
        let project = Project::check(&arena, folder).value.ok_or(format!("{folder} has errors"))?;
        writeln!(code, "mod {module} {{\n{}\n}}", project.generate())?;
    }
    let mut pages = fs::read_dir("../../docs")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    pages.push(PathBuf::from("../../README.md"));
    for page in pages.iter().filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        let given = fs::read_to_string(format!("pages/{name}.rs")).unwrap_or_default();
        let text = fs::read_to_string(page)?.replace('\r', "");
        let blocks: Vec<_> = text.split("\n```rust\n").skip(1).filter_map(|rest| rest.split("\n```").next()).collect();
        let body = blocks.iter().rfold(String::new(), |later, block| format!("{{\n{block}\n{later}}}"));
        writeln!(
            code,
            "async fn {name}_page() -> Result<(), Box<dyn std::error::Error>> {{\n{given}{body};\nOk(())\n}}"
        )?;
    }
    for input in ["../../README.md", "../../docs", "pages"].into_iter().chain(FOLDERS.map(|(_, folder)| folder)) {
        println!("cargo::rerun-if-changed={input}");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("manual.rs"), code)?)
}
