//! What `cargo check` says to a program that uses a contract, as the contract changes.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::folder::Folder;

const TICKET: &str = r#"{
    "type": "object",
    "properties": {
        "team": {"enum": ["water", "road"]},
        "priority": {"type": "integer", "minimum": 1, "maximum": 5},
        "place": {"type": "string"}
    },
    "required": ["team", "priority", "place"],
    "additionalProperties": false
}"#;

const CONSUMER: &str = "
    #[derive(driftlock::Consumer)]
    #[contract(ticket::MAJOR::Team)]
    pub enum Team { Water, Road }

    #[derive(driftlock::Consumer)]
    #[contract(ticket::MAJOR::Ticket)]
    pub struct Row { pub team: Team, pub priority: i16, pub place: String }
";

/// Builds the folder and checks `program` against its code. Warnings count as errors.
fn check(name: &str, folder: &Folder, program: &str) -> Result<(), String> {
    let code = folder.build()?;
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("consumers");
    let home = scratch.join(name);
    fs::create_dir_all(home.join("src")).unwrap();
    let runtime = serde_json::Value::from(workspace.join("runtime").to_string_lossy());
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\ndriftlock.path = {runtime}\n[profile.dev]\ndebug = false\n[workspace]\n"
    );
    fs::write(home.join("Cargo.toml"), manifest).unwrap();
    fs::write(home.join("src/lib.rs"), format!("#![deny(warnings)]\n{code}\n{program}")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["check", "--offline", "--quiet", "--color=never", "--target-dir"]).arg(scratch.join("target"));
    let output = cargo.current_dir(home).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

fn released() -> Folder {
    let folder = Folder::new();
    folder.write("ticket/1.0.0.json", TICKET).lock().unwrap();
    folder
}

#[track_caller]
fn assert_stops(outcome: Result<(), String>, words: &str) {
    let errors = outcome.expect_err(words);
    assert!(errors.contains(words), "`{words}` is not in:\n{errors}");
}

#[test]
fn none_of_five_changes_is_silent() {
    let consume = |folder: &Folder, major| check("five_changes", folder, &CONSUMER.replace("MAJOR", major));
    consume(&released(), "v1").unwrap();

    let with_due = TICKET.replace(r#""place": {"#, r#""due": {"type": "string"}, "place": {"#);
    // The changed schema, what stops it as a minor version, and what stops it as a major one.
    for (changed, as_minor, as_major) in [
        (with_due.replace(r#"["team""#, r#"["due", "team""#), "untrue_version", "`due`"),
        (with_due, "`due`", "`due`"),
        (TICKET.replace("place", "site"), "untrue_version", "`site`"),
        (TICKET.replace(r#""road""#, r#""road", "power""#), "Power", "Power"),
        (TICKET.replace('5', "3"), "changed_scale", "changed_scale"),
    ] {
        assert_stops(consume(released().write("ticket/1.0.0.json", &changed), "v1"), "locked_edited");

        let minor = released();
        assert_stops(
            minor.write("ticket/1.1.0.json", &changed).lock().and_then(|folder| consume(folder, "v1")),
            as_minor,
        );

        let major = released();
        assert_stops(
            major.write("ticket/2.0.0.json", &changed).lock().and_then(|folder| consume(folder, "v2")),
            as_major,
        );
        // A program that stays behind is safe: its version is locked, so it takes what it always took.
        if major.build().is_ok() {
            consume(&major, "v1").unwrap();
        }
    }
}

#[test]
fn the_compiler_asks_for_what_is_missing() {
    let folder = released();
    folder
        .write("ticket/2.0.0.json", TICKET.replace("place", "site"))
        .write("ticket/2.0.0.prompt-1.md", "{{text}} {{today}}");
    let check = |program: &str| check("missing_parts", &folder, program);
    check("").unwrap();

    let reader = "pub struct Rules; pub fn read(text: &str) -> bool { ticket::migrate::read(text, &Rules).is_ok() }";
    assert_stops(check(reader), "`Rules` does not say how version 1.0.0 becomes 2.0.0");
    assert_stops(
        check(&format!("{reader} impl ticket::migrate::UpTo2_0_0 for Rules {{}}")),
        "missing: `drop_place`, `site`",
    );
    let prompt = "pub fn ask(text: &str) -> impl driftlock::Prompt { ticket::v2::prompts::Revision1 { text } }";
    assert_stops(check(prompt), "missing field `today`");

    let user = "pub fn place(old: ticket::v1::Ticket) -> String { old.place }";
    folder.settings("[contracts.ticket.versions.\"1.0.0\"]\ndeprecated = \"`place` is now `site`\"");
    check("").unwrap();
    assert_stops(check(user), "`place` is now `site`");
    folder.settings("[contracts.ticket.versions.\"1.0.0\"]\nretired = true");
    assert_stops(check(user), "could not find `v1`");
}
