//! The crate's `Cargo.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::origin::{Origin, PACKAGES, Package};
use super::{Step, read, saved_like};

const FILE_NAME: &str = "Cargo.toml";

pub(super) struct Manifest {
    path: PathBuf,
    text: String,
    document: DocumentMut,
    /// The folder and the `[workspace]` table of the workspace around the crate.
    workspace: Option<(PathBuf, Item)>,
}

/// A crate's root source file.
pub(super) struct CrateRoot {
    pub(super) path: PathBuf,
    /// Whether other crates can use its modules.
    pub(super) is_library: bool,
}

impl Manifest {
    /// Reads the manifest at `path`, or else the nearest one.
    pub(super) fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let path = match path {
            Some(path) if path.is_dir() => path.join(FILE_NAME),
            Some(path) => path.to_owned(),
            None => {
                let here = std::env::current_dir()?;
                let nearest = here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
                nearest
                    .context("there is no Cargo.toml here or above: run `cargo new` first, or pass --manifest-path")?
            }
        };
        let text = read(&path)?;
        let document: DocumentMut = text.parse().with_context(|| format!("{} is not valid TOML", path.display()))?;
        ensure!(
            document.contains_key("package"),
            "{} has no `[package]`: run this in the member that is to hold the contracts, or pass --manifest-path",
            path.display()
        );
        let folder = std::path::absolute(&path)?.with_file_name("").canonicalize()?;
        let named = document["package"].get("workspace").and_then(Item::as_str).map(|root| folder.join(root));
        let workspace = named.as_deref().unwrap_or(&folder).ancestors().find_map(|root| {
            let mut manifest: DocumentMut = read(&root.join(FILE_NAME)).ok()?.parse().ok()?;
            Some((root.to_owned(), manifest.remove("workspace")?))
        });
        let manifest = Self { path: folder.join(FILE_NAME), text, document, workspace };
        manifest.check_language()?;
        Ok(manifest)
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn get(&self, table: &str, key: &str) -> Option<&Item> {
        self.document.get(table)?.get(key)
    }

    fn inherited(&self, table: &str) -> Option<&Item> {
        self.workspace.as_ref()?.1.get(table)
    }

    fn check_language(&self) -> anyhow::Result<()> {
        let setting = |key| {
            let own = self.get("package", key)?;
            own.as_str().or_else(|| self.inherited("package")?.get(key)?.as_str())
        };
        ensure!(
            setting("edition").is_some_and(|edition| edition != "2015"),
            "generated code needs edition 2018 or later: set `edition` under `[package]`"
        );
        // Below this, cargo refuses the instructions that the build step prints.
        let minor = setting("rust-version").and_then(|version| version.split('.').nth(1)?.parse::<u32>().ok());
        ensure!(
            minor.is_none_or(|minor| minor >= 77),
            "driftlock needs Rust {}: raise `rust-version` under `[package]`",
            env!("CARGO_PKG_RUST_VERSION")
        );
        Ok(())
    }

    /// The crate's dependency on `package`, by the name that it has there.
    fn own(&self, package: Package) -> Option<(&str, &Item)> {
        let shared = self.shared(package).map(|(name, _)| name);
        let table = self.document.get(package.table)?.as_table_like()?;
        find(table, package).or_else(|| table.iter().find(|&(name, _)| Some(name) == shared))
    }

    /// The same under `[workspace.dependencies]`.
    fn shared(&self, package: Package) -> Option<(&str, &Item)> {
        find(self.inherited("dependencies")?.as_table_like()?, package)
    }

    /// What Rust code calls the runtime and the build step, once [`add_dependencies`](Self::add_dependencies) has run.
    pub(super) fn crate_names(&self, chosen: Option<&Origin>) -> [String; 2] {
        PACKAGES.map(|package| {
            let dependency = self.own(package).or_else(|| self.shared(package).filter(|_| chosen.is_none()));
            dependency.map_or(package.name, |(name, _)| name).replace('-', "_")
        })
    }

    /// The origin of either package, if the crate or its workspace has one. The two have to match.
    fn present_origin(&self) -> Option<Origin> {
        let mut own = PACKAGES.into_iter().filter_map(|package| self.own(package));
        if let Some((_, dependency)) = own.find(|(_, dependency)| dependency.get("workspace").is_none()) {
            return Some(Origin::of(dependency, Path::new("")));
        }
        let (_, dependency) = PACKAGES.into_iter().find_map(|package| self.shared(package))?;
        let root = &self.workspace.as_ref()?.0;
        let way_up = self.folder().strip_prefix(root).map(|inner| inner.iter().map(|_| "..").collect());
        Some(Origin::of(dependency, &way_up.unwrap_or_else(|_| root.clone())))
    }

    /// Adds the dependencies that are missing, from `chosen` if the user chose, and the runtime's `features`.
    pub(super) fn add_dependencies(
        &mut self,
        chosen: Option<&Origin>,
        features: &[&str],
        has_build_step: bool,
    ) -> anyhow::Result<Option<Step>> {
        let origin = chosen.cloned().or_else(|| self.present_origin());
        let mut added = Vec::new();
        for &package in if has_build_step { &PACKAGES[..] } else { &PACKAGES[..1] } {
            if self.own(package).is_some() {
                continue;
            }
            let (name, dependency) = match self.shared(package).filter(|_| chosen.is_none()) {
                Some((name, _)) => (name.to_owned(), InlineTable::from_iter([("workspace", true)]).into()),
                None => (
                    package.name.to_owned(),
                    origin.clone().map_or_else(Origin::of_this_program, Ok)?.dependency(package),
                ),
            };
            let table = self.document.entry(package.table).or_insert_with(|| Table::new().into());
            let table = table.as_table_like_mut().with_context(|| format!("`{}` is not a table", package.table))?;
            ensure!(!table.contains_key(&name), "another package already goes by the name `{name}` in Cargo.toml");
            table.insert(&name, Item::Value(dependency));
            added.push(format!("`{name}`"));
        }
        for feature in features {
            if self.add_feature(PACKAGES[0], feature) {
                added.push(format!("the feature `{feature}`"));
            }
        }
        let text = saved_like(&self.text, &self.document);
        Ok((!added.is_empty()).then(|| Step { path: self.path.clone(), text, addition: added.join(" and ") }))
    }

    /// Says whether the dependency lacked the feature.
    fn add_feature(&mut self, package: Package, feature: &str) -> bool {
        let Some((name, own)) = self.own(package) else { return false };
        let inherited = self.shared(package).map(|(_, shared)| shared).filter(|_| own.get("workspace").is_some());
        let lists = inherited.into_iter().chain([own]).filter_map(|dependency| dependency.get("features")?.as_array());
        if lists.flatten().any(|listed| listed.as_str() == Some(feature)) {
            return false;
        }
        let name = name.to_owned();
        let dependency = &mut self.document[package.table][&name];
        if let Item::Value(value @ Value::String(_)) = dependency {
            let decor = value.decor().clone();
            *value = InlineTable::from_iter([("version", value.clone().decorated(" ", ""))]).into();
            *value.decor_mut() = decor;
        }
        let Some(table) = dependency.as_table_like_mut() else { return false };
        let Some(features) = table.entry("features").or_insert(Array::new().into()).as_array_mut() else {
            return false;
        };
        features.push(feature);
        if let Some(inline) = dependency.as_inline_table_mut() {
            inline.fmt();
        }
        true
    }

    pub(super) fn build_script(&self) -> anyhow::Result<PathBuf> {
        let setting = self.get("package", "build");
        if setting.and_then(Item::as_bool) == Some(false) {
            bail!("the crate has `build = false`: remove that, or pass --checked-in");
        }
        Ok(self.folder().join(setting.and_then(Item::as_str).unwrap_or("build.rs")))
    }

    /// The library if there is one, since the binaries can use it, and else the first binary.
    pub(super) fn crate_root(&self) -> anyhow::Result<CrateRoot> {
        let existing = |path: &str| Some(self.folder().join(path)).filter(|path| path.is_file());
        if let Some(path) = existing(self.get("lib", "path").and_then(Item::as_str).unwrap_or("src/lib.rs")) {
            let is_macro = self.get("lib", "proc-macro").and_then(Item::as_bool) == Some(true);
            return Ok(CrateRoot { path, is_library: !is_macro });
        }
        let declared = || existing(self.document.get("bin")?.get(0)?.get("path")?.as_str()?);
        let discovered = || {
            let entries = self.folder().join("src/bin").read_dir().ok()?.flatten().map(|entry| entry.path());
            let roots = entries.map(|path| if path.is_dir() { path.join("main.rs") } else { path });
            roots.filter(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "rs")).min()
        };
        let path = existing("src/main.rs").or_else(declared).or_else(discovered);
        Ok(CrateRoot { path: path.context("the crate has neither a library nor a binary")?, is_library: false })
    }
}

fn find(dependencies: &dyn TableLike, package: Package) -> Option<(&str, &Item)> {
    dependencies
        .iter()
        .find(|(name, dependency)| dependency.get("package").and_then(Item::as_str).unwrap_or(name) == package.name)
}
