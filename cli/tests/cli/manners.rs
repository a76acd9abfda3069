//! What every command does alike.

use std::io::Write;

use serde_json::{Value, json};

use crate::tree::Tree;

/// It breaks the model rules in a way that `fix` mends, and has text that a terminal would act on.
const OPEN: &str = r#"{"type": "object", "properties": {"n\u001b[2J\u009b\u202e": {"enum": ["\u001b]0;\u009b"]}}}"#;

fn tree() -> Tree {
    Tree::new(&[
        ("schemas/size/1.json", OPEN),
        ("any.json", "{}"),
        ("bad.json", r#"{"n\u001b[2J\u009b\u202e": "\u009b"}"#),
    ])
}

fn commands(tree: &Tree) -> Vec<String> {
    let help = tree.run("--help", 0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").map(str::to_owned).collect()
}

#[test]
fn every_command_has_examples_and_json() {
    let tree = tree();
    assert!(commands(&tree).len() >= 9);
    for command in commands(&tree) {
        let help = tree.run(&format!("{command} --help"), 0).stdout;
        assert!(help.contains(&format!("Examples:\n  cargo driftlock {command}")) && help.contains("--json"), "{help}");
    }
}

#[test]
fn json_is_one_line_that_says_what_was_found_or_done() {
    let tree = tree();
    let run = |line: &str, status| {
        let said = tree.run(&format!("{line} --json"), status).stdout;
        let result: Value = serde_json::from_str(&said).unwrap();
        assert_eq!((said.lines().count(), &result["ok"]), (1, &json!(status == 0)));
        result
    };
    for line in ["check", "lock", "generate --out a.rs", "report --out a.html"] {
        let first = run(line, 1)["diagnostics"][0].take();
        assert_eq!(
            [&first["severity"], &first["code"], &first["line"]],
            [&json!("error"), &json!("open_object"), &json!(1)]
        );
    }
    assert_eq!(run("fix --dry-run", 1)["fixes"], run("fix", 0)["fixes"]);
    assert_eq!(run("check", 0)["versions"], json!(["size 1.0.0"]));
    assert_eq!(run("lock", 0)["released"], json!(["size 1.0.0"]));
    assert_eq!(
        [run("generate --out a.rs", 0)["fresh"].take(), run("generate --out a.rs", 0)["fresh"].take()],
        [false, true]
    );
    assert_eq!(run("report --out a.html", 0)["contracts"], json!(["size"]));
}

#[test]
fn a_pipe_gets_no_colour_and_nothing_that_a_terminal_acts_on() {
    let (tree, schema) = (tree(), "schemas/size/1.json");
    let lines = [
        ("check".to_owned(), 1),
        ("fix --dry-run".to_owned(), 1),
        (format!("validate {schema} bad.json"), 1),
        (format!("diff any.json {schema}"), 1),
        (format!("export {schema} --provider mcp"), 0),
    ];
    for (line, status) in lines {
        for flag in ["", "--json"] {
            let said = tree.run(&format!("{line} {flag}"), status);
            let text = said.stdout + &said.stderr;
            assert!(text.contains("202e") && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line} {flag}: {text}");
        }
    }
    let forced = tree.command("", &["check"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    assert!(forced.stderr.contains(&0x1b));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let tree = tree();
    // Work that is done keeps its status. Work that was broken off could not run.
    let lines = [
        ("replay any.json -", 0),
        ("diff any.json any.json", 0),
        ("validate any.json --jsonl --json", 2),
        ("--help", 0),
    ];
    for (line, status) in lines {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = tree.command("", &line.split(' ').collect::<Vec<_>>()).stdout(writer).spawn().unwrap();
        // The program may well end without reading.
        let _ = child.stdin.take().unwrap().write_all("{\"data\": 1}\n".repeat(20_000).as_bytes());
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stderr).unwrap()),
            (Some(status), String::new()),
            "{line}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    let tree = tree();
    tree.write("lines.jsonl", r#"{"data": 1}"#);
    for line in ["replay any.json lines.jsonl", "validate any.json lines.jsonl --jsonl --json"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = tree.command("", &line.split(' ').collect::<Vec<_>>()).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write to standard output"), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let tree = Tree::new(&[("schemas/size/1.json", r#"{"enum": ["s"]}"#)]);
    assert!(std::process::Command::new("mkfifo").arg(tree.path("pipe")).status().unwrap().success());
    for (command, word) in [("report", "<!DOCTYPE html>"), ("generate", "@generated")] {
        let path = tree.path("pipe");
        let reader = std::thread::spawn(|| std::fs::read_to_string(path).unwrap());
        tree.run(&format!("{command} --out pipe"), 0);
        assert!(!tree.path("pipe").is_file());
        assert!(reader.join().unwrap().contains(word));
    }
}

#[test]
fn verdicts_come_in_the_order_of_the_lines_on_any_number_of_threads() {
    let lines: String = (0..6000).map(|at| " ".repeat(200) + if at % 7 == 0 { "[]\n" } else { "{}\n" }).collect();
    let tree = Tree::new(&[("object.json", r#"{"type": "object"}"#), ("lines.jsonl", &lines)]);
    let said = tree.run("validate object.json lines.jsonl --jsonl --json -j5", 1).stdout;
    assert!(said.lines().map(|line| line.starts_with(r#"{"valid":true"#)).eq((0..6000).map(|at| at % 7 != 0)));
    assert!(tree.run("validate object.json lines.jsonl --jsonl -j5", 1).stdout.contains("lines.jsonl:6000: "));
}
