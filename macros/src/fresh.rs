//! Holds checked-in code against the files that it was generated from.
//!
//! This runs unoptimised in every `cargo check`, so it parses no schema and leaves the work on bytes to `std`.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Token};

/// What `cargo driftlock generate` has recorded: `folder "../schemas"; watch "*/{version}.json"; file "a/1.json" "…";`.
pub(crate) struct Inputs {
    /// From the generated file. The other paths are from this folder.
    folder: LitStr,
    /// Where a new file would be read too.
    patterns: Vec<String>,
    /// Each with its digest.
    files: Vec<(String, String)>,
}

impl Parse for Inputs {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (mut folder, mut patterns, mut files) = (None, Vec::new(), Vec::new());
        while !input.is_empty() {
            let (word, text): (Ident, LitStr) = (input.parse()?, input.parse()?);
            match word.to_string().as_str() {
                "folder" => folder = Some(text),
                "watch" => patterns.push(text.value()),
                _ => files.push((text.value(), input.parse::<LitStr>()?.value())),
            }
            input.parse::<Token![;]>()?;
        }
        Ok(Self { folder: folder.ok_or_else(|| input.error("expected `folder`"))?, patterns, files })
    }
}

impl Inputs {
    /// An error if the code is stale, and items that make cargo compile it again when one of the files changes.
    pub(crate) fn check(&self) -> TokenStream {
        let Some(code) = self.folder.span().unwrap().local_file() else { return TokenStream::new() };
        let Some(folder) = self.folder_of(&code) else { return TokenStream::new() };
        let (mut known, mut changes) = (HashSet::new(), Vec::new());
        for (name, recorded) in &self.files {
            let path = folder.join(name);
            match fs::read(&path) {
                Ok(bytes) if format!("{:016x}", digest(&bytes)) == *recorded => {}
                Ok(_) => changes.push((path.clone(), "has changed")),
                // Another folder may be left out as a whole, as this one may.
                Err(_) if name.starts_with("..") && path.parent().is_some_and(is_empty) => {}
                Err(_) => changes.push((path.clone(), "is gone")),
            }
            known.extend(path.canonicalize());
        }
        let matches = self.patterns.iter().flat_map(|pattern| find(&folder, pattern));
        changes.extend(
            matches
                .filter(|path| path.canonicalize().is_ok_and(|own| !known.contains(&own)))
                .map(|path| (path, "is new")),
        );

        let mut tracked: Vec<_> = known.iter().filter_map(|path| path.to_str()).collect();
        tracked.sort_unstable();
        let error = changes.first().map(|(path, change)| {
            let [code, folder, path] = [&code, &folder, path].map(|path| tidy(path).display().to_string());
            let others = if changes.len() > 1 { format!(" (and {} more)", changes.len() - 1) } else { String::new() };
            let [quoted_folder, quoted_code] =
                [&folder, &code].map(|path| if path.contains(' ') { format!("\"{path}\"") } else { path.clone() });
            let message = format!(
                "`{code}` is out of date: `{path}` {change}{others}\n  \
                help: run `cargo driftlock generate {quoted_folder} --out {quoted_code}`"
            );
            Error::new(self.folder.span(), message).to_compile_error()
        });
        // The bytes of a constant would go into the crate's metadata. Those of a function that nothing calls do not.
        quote!(#error const _: () = { fn _inputs() { #(_ = ::core::include_bytes!(#tracked);)* } };)
    }

    /// The folder to compare with, if there is one: at its recorded place, or else nearby, since it or the code has moved.
    fn folder_of(&self, code: &Path) -> Option<PathBuf> {
        let (way, full) = (self.folder.value(), tidy(&std::path::absolute(code).ok()?));
        let has_manifest = |folder: &&Path| folder.join("Cargo.toml").is_file();
        let (root, recorded) = (full.ancestors().find(has_manifest), code.with_file_name(&way));
        if root.is_some_and(is_packaged) {
            return None;
        } else if !is_empty(&recorded) {
            return Some(recorded);
        }
        let mut places: Vec<_> = subfolders(root?).flat_map(|own| subfolders(&own).chain([own])).collect();
        for outer in root?.ancestors() {
            let is_repository = outer.join(".git").exists();
            if is_repository || has_manifest(&outer) {
                places.extend(subfolders(outer).chain([outer.join(way.trim_start_matches("../"))]));
            }
            if is_repository {
                break;
            }
        }
        let found = places.iter().find(|place| self.files.iter().all(|(name, _)| place.join(name).is_file()))?;
        Some(found.strip_prefix(std::env::current_dir().ok()?).unwrap_or(found).to_owned())
    }
}

/// Whether a crate was published or vendored. It may have any part of the schemas, and cannot be mended.
fn is_packaged(root: &Path) -> bool {
    // `Cargo.toml.orig` is no sign of it, since `git mergetool` and `patch` leave such a file too.
    let is_rewritten = |manifest: Vec<u8>| manifest.starts_with(b"# THIS FILE IS AUTOMATICALLY GENERATED BY CARGO");
    root.join(".cargo-checksum.json").exists() || fs::read(root.join("Cargo.toml")).is_ok_and(is_rewritten)
}

/// The folders in a folder, in order, but for output and what is hidden or put aside, such as `schemas.bak`.
fn subfolders(folder: &Path) -> std::vec::IntoIter<PathBuf> {
    let is_in_use = |name: &str| name != "target" && !name.contains('.') && !name.starts_with('_');
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_in_use));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    paths.sort_unstable();
    paths.into_iter()
}

fn is_empty(folder: &Path) -> bool {
    !folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// The same as `digest` in `driftlock-build`, which this crate cannot depend on. It notices edits, not attacks.
fn digest(bytes: &[u8]) -> u64 {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}').split('\r').collect::<String>();
    let (words, rest) = text.as_bytes().as_chunks();
    let mix = |state: u64, word: u64| (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut state = text.len() as u64;
    for &word in words {
        state = mix(state, u64::from_le_bytes(word));
    }
    rest.iter().fold(state, |state, &byte| mix(state, byte.into()))
}

/// The files that match a pattern. `*` is a contract's name, `{version}` a version and `{revision}` a number.
fn find(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    if first.is_empty() {
        return Vec::from_iter(folder.is_file().then(|| folder.to_owned()));
    } else if !first.contains(['*', '{']) {
        return find(&folder.join(first), rest);
    }
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_unstable();
    let below = |name: &String| {
        let version =
            if first == "*" { (!name.starts_with(['.', '_'])).then_some("{version}") } else { version_in(name, first) };
        Some(find(&folder.join(name), &rest.replace("{version}", version?)))
    };
    names.iter().filter_map(below).flatten().collect()
}

/// What stands for `{version}` in a name that matches a pattern.
fn version_in<'n>(name: &'n str, pattern: &str) -> Option<&'n str> {
    let is_number = |text: &str| !text.starts_with('+') && text.parse::<u32>().is_ok();
    let is_version = |label: &&str| {
        let label = label.strip_prefix(['v', 'V']).unwrap_or(label);
        let has = |separator, counts: &[usize]| {
            label.split(separator).all(is_number) && counts.contains(&label.split(separator).count())
        };
        has('.', &[1, 2, 3]) || has('-', &[3])
    };
    let rest = name.strip_prefix(pattern.split_once("{version}")?.0)?;
    (1..=rest.len()).filter_map(|end| rest.get(..end)).filter(is_version).find(|version| {
        let filled = pattern.replace("{version}", version);
        filled.split_once("{revision}").map_or(filled == name, |(before, after)| {
            name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).is_some_and(is_number)
        })
    })
}

/// Drops each `name/..`.
fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        if part == Component::ParentDir && tidy.file_name().is_some() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
        tidy
    })
}
