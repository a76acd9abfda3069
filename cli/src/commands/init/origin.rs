//! Where a crate gets driftlock from.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Value};

/// What cargo calls crates.io, whichever protocol or mirror it uses.
const CRATES_IO: &str = "registry+https://github.com/rust-lang/crates.io-index";

/// One of the two crates that users depend on.
#[derive(Clone, Copy)]
pub(super) struct Package {
    pub(super) name: &'static str,
    /// The table of the manifest that it goes in.
    pub(super) table: &'static str,
    /// Its folder in a checkout.
    folder: &'static str,
}

pub(super) const PACKAGES: [Package; 2] = [
    Package { name: "driftlock", table: "dependencies", folder: "runtime" },
    Package { name: "driftlock-build", table: "build-dependencies", folder: "codegen" },
];

#[derive(Clone)]
pub(super) enum Origin {
    /// The root of a checkout, as the manifest is to name it.
    Checkout(PathBuf),
    /// The keys of a dependency that are the same for both packages, such as `git` or `version`.
    Remote(Vec<(&'static str, String)>),
}

impl Origin {
    pub(super) fn git(url: String, rev: Option<String>) -> Self {
        Self::Remote([("git", url)].into_iter().chain(rev.map(|rev| ("rev", rev))).collect())
    }

    /// A checkout that the user names. A relative path stays relative, so that the two can move together.
    pub(super) fn checkout(written: &Path, crate_folder: &Path) -> anyhow::Result<Self> {
        ensure!(is_checkout(written), "{} is not the root of a checkout of driftlock", written.display());
        let absolute = written.canonicalize()?;
        let shared =
            absolute.components().zip(crate_folder.components()).take_while(|(left, right)| left == right).count();
        if written.is_absolute() || shared == 0 {
            return Ok(Self::Checkout(absolute));
        }
        let up = crate_folder.components().skip(shared).map(|_| Component::ParentDir);
        Ok(Self::Checkout(up.chain(absolute.components().skip(shared)).collect()))
    }

    /// The origin of a dependency that is already there. Its `path` counts from `base`.
    pub(super) fn of(dependency: &Item, base: &Path) -> Self {
        let text = |key| dependency.get(key).and_then(Item::as_str);
        if let Some(path) = text("path").map(|path| base.join(path)) {
            let root = path.parent().filter(|_| path.file_name().is_some());
            return Self::Checkout(root.map_or_else(|| path.join(".."), Path::to_owned));
        }
        let keys = ["version", "registry", "git", "branch", "tag", "rev"].into_iter();
        let written =
            keys.filter_map(|key| Some((key, text(key)?))).chain(dependency.as_str().map(|bare| ("version", bare)));
        Self::Remote(written.map(|(key, value)| (key, value.to_owned())).collect())
    }

    /// Where this program came from, so that it and the build step agree.
    pub(super) fn of_this_program() -> anyhow::Result<Self> {
        let source = installed_from().unwrap_or_default();
        if let Some(origin) = source.strip_prefix("git+").and_then(Self::commit) {
            return Ok(origin);
        }
        // A bare version would take whatever has these names on crates.io.
        ensure!(
            source == CRATES_IO || !(source.starts_with("registry+") || source.starts_with("sparse+")),
            "this program came from another registry than crates.io: run `cargo add driftlock --registry NAME` first"
        );
        // Packaging for a registry writes out what a manifest inherits.
        if source == CRATES_IO || !include_str!("../../../Cargo.toml").contains("version.workspace") {
            return Ok(Self::Remote(vec![("version", env!("CARGO_PKG_VERSION").to_owned())]));
        }
        // A checkout with this mark is cargo's own, which it deletes when it likes.
        let is_lasting = |root: &&Path| is_checkout(root) && !root.join(".cargo-ok").exists();
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().filter(is_lasting);
        let checkout = checkout
            .context("cannot tell where this program came from: say where driftlock is, with --path or --git")?;
        Ok(Self::Checkout(checkout.to_owned()))
    }

    /// From `URL?QUERY#COMMIT`. A token in the URL stays out of a manifest that others will read.
    fn commit(source: &str) -> Option<Self> {
        let (url, commit) = source.rsplit_once('#')?;
        let (scheme, rest) = url.split('?').next()?.split_once("://")?;
        let login = rest.split('/').next()?.rfind('@').filter(|_| scheme.starts_with("http"));
        let url = format!("{scheme}://{}", &rest[login.map_or(0, |at| at + 1)..]);
        Some(Self::git(url, Some(commit.to_owned())))
    }

    pub(super) fn dependency(&self, package: Package) -> Value {
        match self {
            Self::Checkout(root) => {
                let path = root.join(package.folder).to_string_lossy().into_owned();
                let path =
                    if Path::new(&path).is_relative() { path.replace(std::path::MAIN_SEPARATOR, "/") } else { path };
                InlineTable::from_iter([("path", path)]).into()
            }
            Self::Remote(keys) => match &keys[..] {
                [("version", version)] => version.into(),
                _ => keys.iter().cloned().collect::<InlineTable>().into(),
            },
        }
    }
}

fn is_checkout(root: &Path) -> bool {
    PACKAGES.iter().all(|package| root.join(package.folder).join("Cargo.toml").is_file())
}

/// `cargo install` lists what it installs beside `bin/`, as `name version (source)`.
fn installed_from() -> Option<String> {
    let list = fs::read_to_string(env::current_exe().ok()?.parent()?.with_file_name(".crates.toml")).ok()?;
    let list: DocumentMut = list.parse().ok()?;
    let prefix = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
    let source = list.get("v1")?.as_table()?.iter().find_map(|(entry, _)| entry.strip_prefix(prefix))?;
    source.strip_suffix(')').map(str::to_owned)
}
