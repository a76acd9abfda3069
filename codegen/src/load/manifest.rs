//! What the user's crate calls the `driftlock` dependency.

use std::path::Path;

/// The name of the runtime crate in the nearest `Cargo.toml` above a schemas folder.
pub(crate) fn runtime_name(folder: &Path) -> String {
    renamed(folder).unwrap_or_else(|| "driftlock".to_owned())
}

fn renamed(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder).ok()?;
    let manifest = folder.ancestors().find_map(|folder| std::fs::read_to_string(folder.join("Cargo.toml")).ok())?;
    let manifest: toml::Table = toml::from_str(&manifest).ok()?;
    let is_runtime =
        |dependency: &toml::Value| dependency.get("package").and_then(toml::Value::as_str) == Some("driftlock");
    let (name, _) = manifest.get("dependencies")?.as_table()?.iter().find(|(_, dependency)| is_runtime(dependency))?;
    Some(name.replace('-', "_"))
}
