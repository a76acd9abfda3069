//! Checked-in code stops `cargo check` when it is stale, and only then.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::tree::Tree;

const SIZE: &str = r#"{
  "type": "object",
  "properties": { "n": { "$ref": "../../../common/count.json" } },
  "required": ["n"],
  "additionalProperties": false
}"#;
const COUNT: &str = r#"{ "type": "integer", "maximum": 5 }"#;
const SETTINGS: &str =
    "read_outside = ['../../common']\n[contracts.bom]\nsource = 'service'\nfiles = '_vendor/bom-{version}.json'\n";
const PROMPT: &str = "Count them.\n";
const MANIFEST: &str =
    "[workspace]\n[profile.dev]\ndebug = false\n[package]\nname = 'checked-in'\nversion = '0.1.0'\nedition = '2024'\n";

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// What `cargo check` says, if it fails or warns.
fn complaint(tree: &Tree) -> Option<String> {
    // The workspace's own target folder already holds the dependencies.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut check = Command::new(env!("CARGO"));
    check.args(["check", "--offline", "--target-dir"]).arg(target).current_dir(tree.path("app"));
    let output = check.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).replace('\\', "/");
    (!output.status.success() || said.contains("warning")).then_some(said)
}

#[test]
fn each_input_is_compared() {
    let files = [
        ("app/Cargo.toml", MANIFEST),
        ("app/Cargo.lock", &fs::read_to_string(checkout().join("Cargo.lock")).unwrap()),
        ("app/src/lib.rs", "pub use contracts::size::v1::Size;\n"),
        ("app/schemas/size/1.0.0.json", SIZE),
        ("app/schemas/size/1.0.0.prompt-1.md", PROMPT),
        ("app/schemas/driftlock.toml", SETTINGS),
        ("app/schemas/_vendor/bom-1.4.json", COUNT),
        ("common/count.json", COUNT),
    ];
    let tree = Tree::new(&files);
    tree.run_in("app", &["init", "--checked-in"], b"", 0);
    assert!(!tree.read("app/Cargo.toml").contains("driftlock-build"));
    assert!(tree.run_in("app", &["init"], b"", 0).stderr.contains("Fresh"));
    assert_eq!(complaint(&tree), None);

    let stops_for = |cause: &str| {
        let said = complaint(&tree).unwrap_or_default();
        assert!(said.contains(&format!("`src/contracts.rs` is out of date: {cause}")), "{cause}: {said}");
        assert!(said.contains("help: run `cargo driftlock generate schemas --out src/contracts.rs`"), "{said}");
    };
    for (path, text) in &files[3..] {
        tree.write(path, &format!("{text} "));
        let shown = path.strip_prefix("app/").map_or(format!("../{path}"), str::to_owned);
        stops_for(&format!("`{shown}` has changed"));
        // The near miss: the same file as Windows saves it.
        tree.write(path, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
        assert_eq!(complaint(&tree), None);
    }
    tree.run_in("app", &["generate", "--out", "src/contracts.rs", "--check"], b"", 0);

    for path in
        ["size/v2.yaml", "size/1.0.0.prompt-2.md", "other/2025-06-18.json", "_vendor/bom-1.5.json", "driftlock.lock"]
    {
        tree.write(&format!("app/schemas/{path}"), "");
        stops_for(&format!("`schemas/{path}` is new"));
        fs::remove_file(tree.path(&format!("app/schemas/{path}"))).unwrap();
    }
    for unread in ["README.md", "size/1.0.0.json~", "_vendor/bom-1.4-strict.json", "_drafts/2.0.0.json"] {
        tree.write(&format!("app/schemas/{unread}"), "");
    }
    assert_eq!(complaint(&tree), None);

    fs::remove_file(tree.path("app/schemas/size/1.0.0.json")).unwrap();
    stops_for("`schemas/size/1.0.0.json` is gone");
    // A published crate may have some of the schemas, or none.
    tree.write("app/Cargo.toml.orig", "");
    assert_eq!(complaint(&tree), None);
    fs::remove_file(tree.path("app/Cargo.toml.orig")).unwrap();
    fs::remove_dir_all(tree.path("app/schemas")).unwrap();
    assert_eq!(complaint(&tree), None);
}
