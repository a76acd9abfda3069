//! Turns the Rust blocks of each page of the manual into one function, in which each block sees those before it.
//!
//! `pages/NAME.rs` has the statements that come first, for what the page `NAME.md` takes as given. On a page that shows
//! a schema file, `include_contracts!` stands for that contract, under the settings in `pages/NAME.toml` if there
//! are any. The tutorial is left to `.ci/tutorial`, which runs it.

use std::error::Error;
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

fn main() -> Result<(), Box<dyn Error>> {
    driftlock_build::compile("../../schemas");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut code = String::new();
    for (module, folder) in FOLDERS {
        writeln!(code, "mod {module} {{\n{}\n}}", generate(Path::new(folder))?)?;
    }
    let mut pages = fs::read_dir("../../docs")?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    pages.push(PathBuf::from("../../README.md"));
    for page in pages.iter().filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        let text = fs::read_to_string(page)?.replace('\r', "");
        let blocks: Vec<_> = text.split("\n```rust\n").skip(1).filter_map(|rest| rest.split("\n```").next()).collect();
        if blocks.is_empty() || name == "tutorial" {
            continue;
        }
        let mut body = fs::read_to_string(format!("pages/{name}.rs")).unwrap_or_default();
        body += &blocks.iter().rfold(String::new(), |later, block| format!("{{\n{block}\n{later}}}"));
        if let Some((path, schema)) = shown_schema(&text) {
            let folder = out.join(&name);
            fs::remove_dir_all(&folder).ok();
            fs::create_dir_all(folder.join(path).with_file_name(""))?;
            fs::write(folder.join(path), schema)?;
            if let Ok(settings) = fs::read(format!("pages/{name}.toml")) {
                fs::write(folder.join("schemas/driftlock.toml"), settings)?;
            }
            body = body.replace("driftlock::include_contracts!();", &generate(&folder.join("schemas"))?);
        }
        writeln!(code, "async fn {name}_page() -> Result<(), Box<dyn std::error::Error>> {{\n{body};\nOk(())\n}}")?;
    }
    for input in ["../../README.md", "../../docs", "pages"].into_iter().chain(FOLDERS.map(|(_, folder)| folder)) {
        println!("cargo::rerun-if-changed={input}");
    }
    Ok(fs::write(out.join("manual.rs"), code)?)
}

fn generate(folder: &Path) -> Result<String, String> {
    let arena = Arena::default();
    let project = Project::check(&arena, folder).value.ok_or(format!("{} has errors", folder.display()))?;
    Ok(project.generate())
}

/// The path and text of the first JSON or YAML block that is introduced by its path in the schemas folder.
fn shown_schema(page: &str) -> Option<(&str, &str)> {
    let (before, after) = page.split_once("`:\n\n```json\n").or_else(|| page.split_once("`:\n\n```yaml\n"))?;
    let path = before.rsplit('`').next().filter(|path| path.starts_with("schemas/"))?;
    Some((path, after.split("\n```").next()?))
}
