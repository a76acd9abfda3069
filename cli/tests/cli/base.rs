//! `check --base` and `lock --only`: what a team needs around the lock.

use std::fs;
use std::process::Command;

use crate::tree::Tree;

const ORDER: &str = r#"{"type": "object", "properties": {"iban": {"type": "string", "x-sensitive": true},
    "n": {"type": "integer", "maximum": 500}}, "required": ["iban", "n"], "additionalProperties": false}"#;
const FILE: &str = "api/schemas/order/1.0.0.json";
const CHECK: &str = "check api/schemas --locked --base main";

impl Tree {
    #[track_caller]
    fn git(&self, line: &str) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        let output =
            Command::new("git").args(identity).args(line.split(' ')).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    fn relock(&self) {
        fs::remove_file(self.path("api/schemas/driftlock.lock")).unwrap();
        self.run("lock api/schemas", 0);
    }
}

/// A repository whose branch `main` has released these files, and two contracts.
fn released(files: &[(&str, &str)]) -> Tree {
    let tree = Tree::new(&[&[(FILE, ORDER), ("api/schemas/quote/1.0.0.json", ORDER)], files].concat());
    tree.run("lock api/schemas", 0);
    for line in ["init -q -b main", "add -A", "commit -qm release"] {
        tree.git(line);
    }
    tree
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part} in:\n{text}");
    }
}

#[test]
fn a_new_lock_does_not_excuse_an_edit() {
    let tree = released(&[]);
    tree.git("config core.autocrlf true");
    for file in [FILE, "api/schemas/driftlock.lock"] {
        tree.write(file, &tree.read(file).replace('\n', "\r\n"));
    }
    assert_has(&tree.run(&format!("{CHECK} --markdown"), 0).stdout, &["No changes."]);
    tree.relock();
    tree.run(CHECK, 0);

    tree.write(FILE, &ORDER.replace("500", "400"));
    tree.relock();
    tree.run("check api/schemas --locked", 0);
    let said = tree.run(&format!("{CHECK} --markdown"), 1);
    assert_has(&said.stderr, &["order 1.0.0 is released at `main`, but its schema was changed"]);
    assert_has(&said.stdout, &["The check fails", "### order 1.0.0: edited after its release", r#""n":401"#]);
    tree.run_in("api/schemas", &["check", ".", "--base", "HEAD"], b"", 1);
    assert_has(&tree.run(&format!("{CHECK} --json"), 1).stdout, &[r#""code":"locked_edited""#]);
}

#[test]
fn nothing_that_is_released_may_be_dropped() {
    let tree = released(&[("api/schemas/order/1.0.0.prompt-1.md", "Read the order.")]);
    for (path, what) in [("order/1.0.0.prompt-1.md", "prompt 1 of order 1.0.0"), ("quote", "quote 1.0.0")] {
        tree.git(&format!("rm -rq api/schemas/{path}"));
        tree.relock();
        assert_has(
            &tree.run(CHECK, 1).stderr,
            &[&format!("{what} is released at `main`, but the lock no longer has it")],
        );
    }
    fs::remove_dir_all(tree.path("api")).unwrap();
    assert_has(&tree.run(&format!("{CHECK} --markdown"), 1).stdout, &["### order 1.0.0: dropped after its release"]);
}

#[test]
fn a_tool_keeps_its_risk() {
    let settings = "[tools.order]\nrisk = 'irreversible'\n";
    let described = ORDER.replacen('{', r#"{"description": "Places an order.","#, 1);
    let tree = released(&[("api/schemas/driftlock.toml", settings), (FILE, &described)]);
    tree.write("api/schemas/driftlock.toml", &settings.replace("irreversible", "read"));
    tree.relock();
    let said = tree.run(&format!("{CHECK} --markdown"), 1).stdout;
    assert_has(&said, &["`locked_edited`", "as a tool, its `risk` went from `irreversible` to `read`"]);
}

#[test]
fn a_tool_ends_only_with_its_version_under_a_lock_of_any_format() {
    let (path, settings) = ("api/schemas/driftlock.toml", "[tools.order]\nrisk = 'irreversible'\n");
    let described = ORDER.replacen('{', r#"{"description": "Places an order.","#, 1);
    let tree = released(&[(path, settings), (FILE, &described)]);
    let holds_the_tool = || {
        tree.run(CHECK, 0);
        tree.write(path, "");
        let said = tree.run(CHECK, 1).stderr;
        assert_has(&said, &["the tool order 1.0.0 is released at `main`, but the settings no longer have it"]);
        tree.write(path, "[contracts.order.versions.'1.0.0']\nretired = true\n");
        tree.run(CHECK, 0);
        tree.write(path, settings);
    };
    holds_the_tool();

    let lock = tree.read("api/schemas/driftlock.lock").replace(r#"_lock":2"#, r#"_lock":1"#);
    let is_old = |line: &&str| !line.contains(r#""kind":"tool""#) && !line.contains(r#""kind":"names""#);
    tree.write("api/schemas/driftlock.lock", &lock.split_inclusive('\n').filter(is_old).collect::<String>());
    tree.git("commit -qam older");
    tree.run("lock api/schemas", 0);
    holds_the_tool();
    tree.write(path, &settings.replace("irreversible", "read"));
    tree.relock();
    assert_has(&tree.run(CHECK, 1).stderr, &["its `risk` went from `irreversible` to `read`"]);
}

#[test]
fn an_old_fingerprint_cannot_stand_for_a_new_shared_definition() {
    let (path, lock) = ("api/schemas/_shared/count.json", "api/schemas/driftlock.lock");
    let shared = r#"{"$defs": {"used": {"type": "integer", "maximum": 500}, "other": {"type": "null"}}}"#;
    let order = ORDER.replace(r#""type": "integer", "maximum": 500"#, r#""$ref": "../_shared/count.json#/$defs/used""#);
    let tree = released(&[(path, shared), (FILE, &order)]);
    tree.write(path, &shared.replace("null", "string"));
    tree.run(CHECK, 0);

    let reach = |text: &str| text.lines().find(|line| line.contains(r#""kind":"reach""#)).unwrap().to_owned();
    let old = tree.read(lock);
    tree.write(path, &shared.replace("500", "400"));
    tree.relock();
    tree.write(lock, &old.replace(&reach(&old), &reach(&tree.read(lock))));
    assert_has(&tree.run(CHECK, 1).stderr, &["what it uses of `_shared/count.json` was changed"]);
}

#[test]
fn settings_that_the_lock_does_not_hold_are_shown() {
    let settings = |roots| format!("[contracts.parts]\nsource = 'service'\nroots = [{roots}]\n");
    let library = format!(r#"{{"$defs": {{"A": {ORDER}, "B": {ORDER}}}}}"#);
    let path = "api/schemas/driftlock.toml";
    let tree = released(&[(path, &settings("'A', 'B'")), ("api/schemas/parts/1.0.0.json", &library)]);
    tree.write(path, &settings("'B', 'A'"));
    assert_has(&tree.run(&format!("{CHECK} --markdown"), 0).stdout, &["No changes."]);
    tree.write(path, &(settings("'A'") + "numbering = 'upstream'\nlimits.max_depth = 9\n"));
    assert_has(
        &tree.run(&format!("{CHECK} --markdown"), 0).stdout,
        &["`roots` went from `A`, `B` to `A`", "`numbering` went from", "`max_depth` went from 128 to 9"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_an_edit() {
    let tree = released(&[]);
    // First the folder becomes a link, and then the link leads elsewhere.
    for (place, old, new) in [("first", "500", "400"), ("second", "400", "300")] {
        fs::rename(tree.path("api/schemas").canonicalize().unwrap(), tree.path(place)).unwrap();
        _ = fs::remove_file(tree.path("api/schemas"));
        std::os::unix::fs::symlink(format!("../{place}"), tree.path("api/schemas")).unwrap();
        assert_has(&tree.run(&format!("{CHECK} --markdown"), 0).stdout, &["No changes."]);
        tree.write(FILE, &tree.read(FILE).replace(old, new));
        tree.relock();
        assert_has(&tree.run(CHECK, 1).stderr, &["its schema was changed"]);
        tree.git("add -A");
        tree.git("commit -qm moved");
    }
}

#[test]
fn a_folder_may_be_new_or_moved() {
    let tree = released(&[]);
    tree.write("other/order/1.0.0.json", &ORDER.replace("500", "400"));
    assert_has(&tree.run("check other --base main --markdown", 0).stdout, &["### order 1.0.0: a draft"]);

    fs::rename(tree.path("api/schemas"), tree.path("contracts")).unwrap();
    assert_has(&tree.run("check contracts --base main --markdown", 0).stdout, &["No changes."]);
    tree.write("contracts/order/1.0.0.json", &ORDER.replace("500", "400"));
    fs::remove_file(tree.path("contracts/driftlock.lock")).unwrap();
    tree.run("lock contracts", 0);
    tree.run("check contracts --base main", 1);
}

#[test]
fn files_outside_the_folder_are_held_too() {
    let settings = "source = 'service'\nread_outside = ['../../common']\n[contracts.bom]\nfiles = '../../vendor/bom-{version}.json'\n";
    let tree = released(&[
        ("api/schemas/driftlock.toml", settings),
        ("vendor/bom-1.4.json", r#"{"$ref": "../common/name.json"}"#),
        ("common/name.json", r#"{"enum": ["a", "b"]}"#),
    ]);
    tree.write("common/name.json", r#"{"enum": ["a"]}"#);
    tree.relock();
    let said = tree.run(&format!("{CHECK} --markdown"), 1).stdout;
    assert_has(&said, &["`../../common/name.json`, which it refers to, was changed", "```json\n  \"b\"\n"]);
}

#[test]
fn a_pull_request_shows_verdicts_and_safeguards_and_keeps_text_as_text() {
    let tree = released(&[]);
    tree.write("api/schemas/order/2.0.0.json", &ORDER.replace(r#", "x-sensitive": true"#, "").replace("500", "900"));
    let reason = "ask @all <b>now</b> | `a|b` [see](https://example.com) #1";
    tree.write(
        "api/schemas/driftlock.toml",
        &format!("[contracts.order.versions.'2.0.0']\nwaived.x-sensitive.'/iban' = '{reason}'"),
    );
    tree.run("lock api/schemas", 0);
    let said = tree.run(&format!("{CHECK} --markdown"), 0).stdout;
    assert_has(
        &said,
        &[
            "### order 1.0.0 → 2.0.0: newly released",
            "**Backward:** yes",
            r#""n":501"#,
            "readers first",
            "| /iban | unmasked |",
        ],
    );
    assert_has(
        &said,
        &[r"ask \@&#8288;all \<b\>now\</b\> \| <code>a\|b</code> \[see\](https\://example.com) \#&#8288;1"],
    );
    assert!(!said.contains("quote"), "{said}");
}

#[test]
fn a_base_that_cannot_be_had_is_no_verdict() {
    let tree = released(&[]);
    assert_has(&tree.run("check api/schemas --base mian", 2).stderr, &["no commit `mian`"]);
    assert_has(&tree.run("check api/schemas --base=--output=x", 2).stderr, &["is not a branch"]);
    tree.git("commit -q --allow-empty -m later");
    tree.git("clone -q --no-local --depth 1 . shallow");
    assert_has(&tree.run("check shallow/api/schemas --base HEAD~1", 2).stderr, &["shallow clone", "fetch-depth"]);

    let without_git = tree.command("", &["check", "api/schemas", "--base", "main"]).env("PATH", "").output().unwrap();
    assert_has(&String::from_utf8_lossy(&without_git.stderr), &["cannot run `git`"]);
    assert_has(&Tree::new(&[(FILE, ORDER)]).run(CHECK, 2).stderr, &["a repository around"]);
}

#[test]
fn one_contract_is_released_and_the_other_drafts_stay() {
    let tree = released(&[]);
    for contract in ["order", "quote"] {
        tree.write(&format!("api/schemas/{contract}/1.1.0.json"), &ORDER.replace("500", "900"));
    }
    assert_has(&tree.run("lock api/schemas --only ordre", 1).stderr, &["did you mean `order`"]);
    assert_has(&tree.run("lock api/schemas --only order --json", 0).stdout, &[r#""released":["order 1.1.0"]"#]);
    tree.write("api/schemas/quote/1.1.0.json", &ORDER.replace("500", "800"));
    assert_has(&tree.run(CHECK, 1).stderr, &["quote 1.1.0 is a draft"]);

    tree.run("lock api/schemas --only quote", 0);
    let in_two_steps = tree.read("api/schemas/driftlock.lock");
    tree.relock();
    assert_eq!(in_two_steps, tree.read("api/schemas/driftlock.lock"));
}

#[test]
fn diff_assumes_once_and_keeps_its_own_backticks() {
    let new = r#"{"type": "object", "properties": {"a": {"type": "string"}, "b": {"type": "string"}}}"#;
    let tree = Tree::new(&[("old.json", r#"{"type": "object"}"#), ("new.json", new)]);
    assert_eq!(tree.run("diff old.json new.json", 0).stdout.matches("Assuming").count(), 1);
    assert_has(&tree.run("diff old.json new.json --markdown", 0).stdout, &["undeclared keys `/a`, `/b` for"]);
}
