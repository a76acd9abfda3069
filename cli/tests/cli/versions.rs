//! `lock`, `check --locked` and `diff`, as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// The exit status, and both outputs.
fn run(folder: &Path, line: &str) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_cargo-driftlock")).args(line.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn project() -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir_all(home.path().join("schemas/size")).unwrap();
    fs::write(home.path().join("schemas/size/1.0.0.json"), r#"{"enum": ["s", "m"]}"#).unwrap();
    fs::write(home.path().join("schemas/size/1.1.0.json"), r#"{"enum": ["s", "m", "x|<l>"]}"#).unwrap();
    home
}

#[test]
fn drafts_fail_a_locked_check_until_they_are_released() {
    let home = project();
    assert_eq!(run(home.path(), "check").0, 0);
    let (status, text) = run(home.path(), "check --locked");
    assert!(status == 1 && text.contains("size 1.1.0 is a draft"), "{text}");

    assert!(run(home.path(), "lock").1.contains("Locked size 1.1.0"));
    assert!(run(home.path(), "lock").1.contains("Fresh"));
    assert_eq!(run(&home.path().join("schemas/size"), "check --locked ..").0, 0);
    let mut names: Vec<_> =
        fs::read_dir(home.path().join("schemas")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, [".gitattributes", "driftlock.lock", "size"]);
}

#[test]
fn lock_neither_blesses_an_edit_nor_overwrites_what_it_cannot_read() {
    let home = project();
    let lock = home.path().join("schemas/driftlock.lock");
    run(home.path(), "lock");
    fs::write(home.path().join("schemas/size/1.1.0.json"), r#"{"enum": ["s", "m", "l"]}"#).unwrap();
    for content in [fs::read(&lock).unwrap(), b"\xff\0".to_vec(), br#"{"driftlock_lock":9}"#.to_vec()] {
        fs::write(&lock, &content).unwrap();
        assert_eq!(run(home.path(), "lock").0, 1);
        assert_eq!(fs::read(&lock).unwrap(), content);
    }
}

#[test]
fn a_new_lock_takes_the_old_ones_place_without_writing_into_it() {
    let home = project();
    let (lock, old) = (home.path().join("schemas/driftlock.lock"), home.path().join("old"));
    run(home.path(), "lock");
    let before = fs::read(&lock).unwrap();
    fs::hard_link(&lock, &old).unwrap();
    fs::write(home.path().join("schemas/size/2.0.0.json"), r#"{"enum": ["s"]}"#).unwrap();
    run(home.path(), "lock");
    assert_ne!(fs::read(lock).unwrap(), before);
    assert_eq!(fs::read(old).unwrap(), before);
}

#[test]
fn diff_speaks_text_json_and_markdown() {
    let home = project();
    let diff = |line: &str| run(&home.path().join("schemas/size"), &format!("diff {line}"));
    let (status, text) = diff("1.0.0.json 1.1.0.json --json");
    assert_eq!(
        (status, serde_json::from_str::<Value>(&text).unwrap()),
        (
            0,
            json!({
                "backward": true, "forward": false, "backward_witness": null, "forward_witness": "x|<l>",
                "bump": "minor", "deploy": "readers_first", "changes_meaning": false, "assumptions": [],
                "changes": [{"path": "", "kind": "enum_value_added", "message": "the value \"x|<l>\" was added"}],
            })
        )
    );
    let (status, text) = diff("1.1.0.json 1.0.0.json");
    assert!(status == 1 && text.contains("Bump: major") && text.contains("Deploy: writers first"), "{text}");
    assert!(
        diff("1.0.0.json 1.1.0.json --markdown")
            .1
            .contains(r#"| (root) | enum value added | the value "x\|\<l\>" was added |"#)
    );
    assert_eq!(diff("1.0.0.json 9.0.0.json").0, 2);
}
