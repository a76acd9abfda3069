//! `cargo driftlock init`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tree::Tree;

const PROGRAM: &str = env!("CARGO_BIN_EXE_cargo-driftlock");
const PACKAGE: &str = "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
const MAIN: &str = "fn main() {}\n";
const CONTRACT: &str = r#"{"type": "object", "properties": {}, "additionalProperties": false}"#;

impl Tree {
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut pending) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => drop(files.insert(path.clone(), fs::read(path).unwrap())),
            }
        }
        files
    }

    #[track_caller]
    fn run_init(&self, folder: &str, arguments: &[&str], status: i32) -> String {
        self.run_in(folder, &[&["init"], arguments].concat(), b"", status).stderr
    }

    /// Sets a crate up. Every byte that was there stays, in order, and a second run changes nothing.
    #[track_caller]
    fn init(&self, folder: &str, arguments: &[&str]) {
        let before = self.files();
        self.run_init(folder, arguments, 0);
        let after = self.files();
        for (path, old) in before {
            let mut new = after[&path].iter();
            assert!(old.iter().all(|byte| new.any(|other| other == byte)), "{} lost something", path.display());
        }
        assert!(self.run_init(folder, arguments, 0).contains("Fresh"));
        assert_eq!(self.files(), after);
    }
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[test]
fn crates_of_every_kind_pass_cargo_check() {
    let package = |name: &str, rest: &str| PACKAGE.replace("app", name) + rest;
    let user =
        "use driftlock::Contract;\n\nfn main() {\n    println!(\"{}\", contracts::ticket::v1::Ticket::NAME);\n}\n";
    let tree = Tree::new(&[
        (
            "Cargo.toml",
            "[workspace]\nresolver = \"3\"\nmembers = [\"*\"]\n\n[workspace.package]\nedition = \"2018\"\n\n[profile.dev]\ndebug = false\n",
        ),
        ("Cargo.lock", &fs::read_to_string(checkout().join("Cargo.lock")).unwrap()),
        ("bare/Cargo.toml", &package("bare", "")),
        ("bare/src/main.rs", user),
        ("old/Cargo.toml", "[package]\nname = \"old\"\nedition.workspace = true\nbuild = \"make.rs\"\n"),
        (
            "old/make.rs",
            "// fn main() {\nfn main() -> Result<(), String> {\n    #![allow(unused)]\n    println!(\"cargo:rustc-env=MINE=1\");\n    Ok(())\n}\n",
        ),
        ("old/schemas/ping/1.0.0.json", CONTRACT),
        (
            "old/src/lib.rs",
            "pub const MINE: &str = env!(\"MINE\");\npub use contracts::ping::v1::Ping;\n\n#[cfg(test)]\nmod tests {}\n",
        ),
        (
            "busy/Cargo.toml",
            &package(
                "busy",
                &format!(
                    "\n[dependencies]\ndl = {{ package = \"driftlock\", path = {:?} }}\n",
                    checkout().join("runtime").to_str().unwrap()
                ),
            ),
        ),
        ("busy/schemas/tables/users.sql", ""),
        (
            "busy/src/bin/tool.rs",
            "mod contracts {}\nfn main() { let _: Option<driftlock_contracts::ticket::v1::Ticket> = None; }",
        ),
    ]);
    tree.init("bare/src", &[]);
    tree.init("old", &[]);
    tree.init("", &["--manifest-path", "busy/Cargo.toml"]);
    assert!(!tree.path("old/schemas/ticket").exists() && tree.path("busy/contracts/ticket/1.0.0.json").exists());
    assert!(tree.read("old/src/lib.rs").ends_with("}\n\n#[cfg(test)]\nmod tests {}\n"));

    // The workspace's own target folder already holds the dependencies.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut check = Command::new(env!("CARGO"));
    let output =
        check.args(["check", "--offline", "--target-dir"]).arg(target).current_dir(tree.path("")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("warning"), "{said}");
}

#[test]
fn a_missing_dependency_comes_from_where_the_other_does() {
    for (present, added) in [
        ("\"0.1\"", "\"0.1\""),
        ("{ version = \"0.1\", features = [\"uuid\"] }", "\"0.1\""),
        ("{ git = \"https://example.com/d\", tag = \"v1\" }", "{ git = \"https://example.com/d\", tag = \"v1\" }"),
        ("{ path = \"../vendor/runtime\" }", "{ path = \"../vendor/codegen\" }"),
    ] {
        let manifest = format!("{PACKAGE}\n[dependencies] # mine\ndriftlock   = {present}\n");
        let tree = Tree::new(&[("Cargo.toml", &manifest), ("src/main.rs", MAIN)]);
        tree.init("", &[]);
        assert_eq!(tree.read("Cargo.toml"), format!("{manifest}\n[build-dependencies]\ndriftlock-build = {added}\n"));
    }
}

#[test]
fn a_member_inherits_what_its_workspace_has() {
    let root = "[workspace]\n[workspace.dependencies]\ndriftlock = { path = \"vendor/runtime\" }\n";
    let tree = Tree::new(&[("Cargo.toml", root), ("crates/app/Cargo.toml", PACKAGE), ("crates/app/src/lib.rs", "")]);
    assert!(tree.run_init("", &[], 2).contains("has no `[package]`"));
    tree.init("crates/app", &[]);
    let manifest = tree.read("crates/app/Cargo.toml");
    assert!(manifest.contains("driftlock = { workspace = true }"), "{manifest}");
    assert!(manifest.contains("driftlock-build = { path = \"../../vendor/codegen\" }"), "{manifest}");
}

#[test]
fn options_name_a_checkout_or_a_repository() {
    let files = [
        ("app/Cargo.toml", PACKAGE),
        ("app/src/main.rs", MAIN),
        ("d/runtime/Cargo.toml", ""),
        ("d/codegen/Cargo.toml", ""),
    ];
    for (arguments, dependency) in [
        (&["--path", "d"][..], "driftlock = { path = \"../d/runtime\" }"),
        (
            &["--git", "https://example.com/d", "--rev", "abc"],
            "driftlock = { git = \"https://example.com/d\", rev = \"abc\" }",
        ),
    ] {
        let tree = Tree::new(&files);
        tree.init("", &[&["--manifest-path", "app/Cargo.toml"], arguments].concat());
        assert!(tree.read("app/Cargo.toml").contains(dependency));
    }
    assert!(Tree::new(&files).run_init("app", &["--path", "src"], 2).contains("not the root of a checkout"));
}

/// What `init` writes for `driftlock-build` when cargo has installed the program from `source`, or else its error.
fn dependency_when_installed_from(source: &str) -> String {
    let root = tempfile::TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let entry = format!("cargo-driftlock {} ({source})", env!("CARGO_PKG_VERSION"));
    fs::write(root.path().join(".crates.toml"), format!("[v1]\n\"{entry}\" = [\"cargo-driftlock\"]\n")).unwrap();
    let installed = root.path().join("bin").join(Path::new(PROGRAM).file_name().unwrap());
    fs::create_dir(root.path().join("bin")).unwrap();
    fs::hard_link(PROGRAM, &installed).unwrap();

    let tree = Tree::new(&[("Cargo.toml", PACKAGE), ("src/main.rs", MAIN)]);
    let output = Command::new(installed).arg("init").current_dir(tree.path("")).output().unwrap();
    let written =
        tree.read("Cargo.toml").lines().find_map(|line| Some(line.strip_prefix("driftlock-build = ")?.to_owned()));
    assert_eq!(written.is_some(), output.status.success());
    written.unwrap_or_else(|| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn an_installed_program_names_its_own_source() {
    for (source, expected) in [
        ("git+https://example.com/d?branch=main#abc123", r#"{ git = "https://example.com/d", rev = "abc123" }"#),
        ("git+https://me:token@example.com/@d#abc123", r#"{ git = "https://example.com/@d", rev = "abc123" }"#),
        ("git+ssh://git@example.com/d#abc123", r#"{ git = "ssh://git@example.com/d", rev = "abc123" }"#),
        ("registry+https://github.com/rust-lang/crates.io-index", concat!('"', env!("CARGO_PKG_VERSION"), '"')),
    ] {
        assert_eq!(dependency_when_installed_from(source), expected);
    }
    assert!(dependency_when_installed_from("sparse+https://example.com/index/").contains("--registry NAME"));
}

#[test]
fn what_is_already_set_up_is_used() {
    let script = "use driftlock_build::compile;\nfn main() { cc().compile(\"c\"); compile(\"api\"); }";
    let module = ("src/api.rs", "driftlock::include_contracts!();");
    let tree = Tree::new(&[("Cargo.toml", PACKAGE), ("build.rs", script), ("src/lib.rs", "mod api;"), module]);
    tree.init("", &[]);
    assert_eq!([tree.read("build.rs"), tree.read("src/lib.rs")], [script, "mod api;"]);
    assert!(tree.path("api/ticket/1.0.0.json").exists());
}

#[test]
fn line_endings_and_byte_order_marks_stay() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let files = [("Cargo.toml", &*windows(PACKAGE)), ("build.rs", &windows(MAIN)), ("src/main.rs", &windows(MAIN))];
    let tree = Tree::new(&files);
    tree.init("", &[]);
    for (path, _) in files {
        let text = tree.read(path);
        assert!(text.contains("driftlock") && !text.replace("\r\n", "").contains('\n'), "{text:?}");
    }
}

#[test]
fn ordinary_schemas_are_kept_and_pointed_to_fix() {
    let open = r#"{"type": "object", "properties": {"a": {}}}"#;
    let tree = Tree::new(&[("Cargo.toml", PACKAGE), ("src/main.rs", MAIN), ("schemas/ping/1.0.0.json", open)]);
    assert!(tree.run_init("", &[], 1).contains("run `cargo driftlock fix schemas`"));
    assert_eq!(tree.read("schemas/ping/1.0.0.json"), open);
    assert!(tree.path("build.rs").exists());
}

#[test]
fn a_crate_that_cannot_be_set_up_stays_as_it_was() {
    for (file, reason) in [
        (("Cargo.toml", &*format!("{PACKAGE}build = false\n")), "`build = false`"),
        (("Cargo.toml", &format!("{PACKAGE}rust-version = \"1.70\"\n")), "raise `rust-version`"),
        (("Cargo.toml", "[package]\nname = \"app\"\n"), "edition 2018"),
        (("Cargo.toml", "[package"), "not valid TOML"),
        (("build.rs", "include!(\"elsewhere.rs\");"), "cannot tell where `main` starts"),
        (("src/main.rs", "fn main( {"), "not valid Rust"),
        (("src/lib.rs", "#![no_std]"), "needs the standard library"),
    ] {
        let tree = Tree::new(&[("Cargo.toml", PACKAGE), ("src/main.rs", MAIN), file]);
        let before = tree.files();
        let said = tree.run_init("", &[], 2);
        assert!(said.contains(reason), "{said}");
        assert_eq!(tree.files(), before);
    }
}
