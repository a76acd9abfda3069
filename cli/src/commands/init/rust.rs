//! Adds to Rust files as text, so that comments and layout stay. Parsing the result proves that the place was right.

use std::path::{Path, PathBuf};
use std::{fs, iter};

use anyhow::{Context, ensure};
use proc_macro2::{TokenStream, TokenTree};
use syn::{Item, UseTree};

use super::manifest::CrateRoot;
use super::{Step, read, with_line_endings_of};
use crate::output;

const MODULE: &str = "contracts";

pub(super) struct BuildScript {
    path: PathBuf,
    /// What it calls `driftlock-build`.
    builder: String,
    /// `None` if there is no such file yet.
    text: Option<String>,
    tokens: Vec<TokenTree>,
}

impl BuildScript {
    pub(super) fn read(path: PathBuf, builder: &str) -> anyhow::Result<Self> {
        let text = path.exists().then(|| read(&path)).transpose()?;
        let tokens = tokens(text.as_deref().unwrap_or_default());
        Ok(Self { path, builder: builder.to_owned(), text, tokens })
    }

    pub(super) fn calls_compile(&self) -> bool {
        mentions(&self.tokens, &self.builder)
    }

    /// The schemas folder, if it already names one.
    pub(super) fn folder(&self) -> Option<String> {
        self.tokens.windows(3).filter(|_| self.calls_compile()).find_map(|window| match window {
            [before, TokenTree::Ident(name), TokenTree::Group(arguments)]
                if name == "compile" && before.to_string() != "." =>
            {
                syn::parse2::<syn::LitStr>(arguments.stream()).ok().map(|folder| folder.value())
            }
            _ => None,
        })
    }

    /// Whether it works its folder out when it runs.
    pub(super) fn hides_its_folder(&self) -> bool {
        self.calls_compile() && self.folder().is_none()
    }

    /// Makes the call the first statement of `main`, where no early return can skip it.
    pub(super) fn call_compile(self, folder: &str) -> anyhow::Result<Option<Step>> {
        if self.calls_compile() {
            return Ok(None);
        }
        let call = format!("{}::compile({folder:?});", self.builder);
        let text = match &self.text {
            None => format!("//! Checks the schemas and generates their Rust types.\n\nfn main() {{\n    {call}\n}}\n"),
            Some(old) => {
                let by_hand = || {
                    format!(
                        "cannot tell where `main` starts in {}: add `{call}` to it, and run this again",
                        self.path.display()
                    )
                };
                let text = start_main_with(old, &call, &self.builder).with_context(by_hand)?;
                if !old.contains("rerun_if") && !old.contains("rerun-if") {
                    output::status(
                        "Note",
                        "the build script now names its inputs, so it no longer reruns on every change: \
                        print `cargo::rerun-if-changed` for any other file that it reads",
                    );
                }
                text
            }
        };
        Ok(Some(Step { path: self.path, text, addition: "the build step".to_owned() }))
    }
}

fn start_main_with(text: &str, call: &str, builder: &str) -> Option<String> {
    let starts_every_main = |text: &String| {
        let items = syn::parse_file(text).map(|file| file.items).unwrap_or_default();
        let mains: Vec<_> = items
            .iter()
            .filter_map(|item| match item {
                Item::Fn(function) if function.sig.ident == "main" => Some(function.block.stmts.first()),
                _ => None,
            })
            .collect();
        matches!(mains[..], [Some(syn::Stmt::Expr(syn::Expr::Call(first), _))]
            if matches!(&*first.func, syn::Expr::Path(callee) if callee.path.segments[0].ident == builder))
    };
    // The body starts after a brace, or after an inner attribute.
    let places = text.match_indices("fn main").flat_map(|(start, _)| {
        text[start..].match_indices(['{', ']']).take(8).map(move |(offset, _)| start + offset + 1)
    });
    let with_call = |place: usize| {
        let (before, after) = text.split_at(place);
        let addition = match after.trim_start_matches([' ', '\t']).chars().next() {
            Some('\r' | '\n') => format!("\n    {call}"),
            Some('}') => format!("\n    {call}\n"),
            _ => format!(" {call}"),
        };
        [before, &with_line_endings_of(text, &addition), after].concat()
    };
    places.map(with_call).find(starts_every_main)
}

/// Adds the module that includes the generated code, unless some file of the crate has one.
pub(super) fn contracts_module(root: &CrateRoot, runtime: &str) -> anyhow::Result<Option<Step>> {
    let includes_contracts = |text: &str| mentions(&tokens(text), "include_contracts");
    let is_missing = find_rust_file(root.path.parent().unwrap_or(&root.path), &includes_contracts).is_none();
    is_missing.then(|| add_module(root, &format!("{runtime}::include_contracts!();"))).transpose()
}

/// Adds the module of the contracts, with one line of content.
pub(super) fn add_module(root: &CrateRoot, content: &str) -> anyhow::Result<Step> {
    let (text, shown) = (read(&root.path)?, root.path.display());
    let file = syn::parse_file(&text).with_context(|| format!("{shown} is not valid Rust"))?;
    ensure!(
        !file.attrs.iter().any(|attribute| attribute.path().is_ident("no_std")),
        "{shown} is `no_std`, and generated code needs the standard library"
    );
    let is_taken = file.items.iter().any(|item| match item {
        Item::Mod(module) => module.ident == MODULE,
        Item::Use(import) => imports_module(&import.tree),
        Item::ExternCrate(import) => *import.rename.as_ref().map_or(&import.ident, |(_, name)| name) == MODULE,
        _ => false,
    });
    let name = if is_taken { "driftlock_contracts" } else { MODULE };
    let visibility = if root.is_library { "pub " } else { "" };
    let module = format!(
        "/// The types of the contracts, generated from their schemas.\n\
        {visibility}mod {name} {{\n    {content}\n}}\n"
    );

    // Tests come last in a file, by custom and by clippy.
    let before_tests = text.match_indices("\n#[cfg(test)]").map(|(offset, _)| text.split_at(offset + 1));
    let before_tests = before_tests.filter(|(before, _)| before.ends_with("\n\n") || before.ends_with("\n\r\n"));
    let before_tests = before_tests
        .map(|(before, after)| [before, &with_line_endings_of(&text, &format!("{module}\n")), after].concat());
    let gap = if text.is_empty() {
        ""
    } else if text.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let at_the_end = text.clone() + &with_line_endings_of(&text, &format!("{gap}{module}"));
    let is_top_level = |text: &String| {
        let items = syn::parse_file(text).map(|file| file.items).unwrap_or_default();
        items.iter().any(|item| matches!(item, Item::Mod(module) if module.ident == name && module.attrs.len() == 1))
    };
    let text = before_tests.chain(iter::once(at_the_end)).find(is_top_level);
    let text = text.with_context(|| format!("cannot add a module to {shown}"))?;
    Ok(Step { path: root.path.clone(), text, addition: format!("`mod {name}`") })
}

fn imports_module(tree: &UseTree) -> bool {
    match tree {
        UseTree::Path(path) => imports_module(&path.tree),
        UseTree::Name(import) => import.ident == MODULE,
        UseTree::Rename(import) => import.rename == MODULE,
        UseTree::Group(group) => group.items.iter().any(imports_module),
        UseTree::Glob(_) => false,
    }
}

/// A Rust file of the crate, in or under a folder, whose text `is_wanted`.
pub(super) fn find_rust_file(folder: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Option<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).find_map(|path| {
        if path.is_dir() {
            let is_another_crate = path.join("Cargo.toml").exists() || path.join("CACHEDIR.TAG").exists();
            return if path.is_symlink() || is_another_crate { None } else { find_rust_file(&path, is_wanted) };
        }
        let is_rust = path.extension().is_some_and(|extension| extension == "rs");
        (is_rust && fs::read_to_string(&path).is_ok_and(|text| is_wanted(&text))).then_some(path)
    })
}

/// Every token of a file, with each group followed by its content. Comments and strings hold none.
fn tokens(text: &str) -> Vec<TokenTree> {
    flatten(text.parse().unwrap_or_default())
}

fn flatten(stream: TokenStream) -> Vec<TokenTree> {
    let with_content = |token: TokenTree| {
        let content = if let TokenTree::Group(group) = &token { flatten(group.stream()) } else { Vec::new() };
        iter::once(token).chain(content)
    };
    stream.into_iter().flat_map(with_content).collect()
}

fn mentions(tokens: &[TokenTree], name: &str) -> bool {
    tokens.iter().any(|token| matches!(token, TokenTree::Ident(word) if word == name))
}
