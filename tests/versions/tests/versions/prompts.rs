//! Prompts and samples.

use driftlock::{Contract, Prompt};
use versions_tests::order::v3::prompts::{Revision1, Revision2};

use crate::folder::Folder;

const PROMPT: &str = "job/1.0.0.prompt-1.md";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("job/1.0.0.json", r#"{"properties":{"a":{"maximum":5},"b":{},"c":{}},"required":["a","b","c"]}"#);
    folder
}

#[test]
fn a_value_is_never_read_as_template() {
    let prompt = Revision1 { customer: "{{text}}", text: "\\{{customer}}" };
    assert_eq!(prompt.suffix(), "{{text}}\nOrder: \\{{customer}}\nThank {{text}}.");
    assert_eq!(prompt.render(), [Revision1::PREFIX, &prompt.suffix()].concat());
    assert!(Revision1::PREFIX.starts_with("Read the order. Write {{ for") && Revision1::PREFIX.ends_with("Customer: "));
    assert_eq!((Revision1::MODEL, Revision1::SETTINGS), (Some("small"), r#"{"stop":["END"],"temperature":0}"#));

    assert_eq!((Revision2.render().as_str(), Revision2::MODEL, Revision2::REVISION), ("Read the order.", None, 2));
    assert_eq!(<Revision2 as Prompt>::Reply::VERSION, "3.0.0");
    assert_ne!(Revision1::FINGERPRINT, Revision2::FINGERPRINT);
}

#[test]
fn debug_names_the_variables_and_hides_their_text() {
    let prompt = Revision1 { customer: "Ada", text: "My card is 4111" };
    assert_eq!(format!("{prompt:?} {Revision2:?}"), "Revision1 { customer: [masked], text: [masked] } Revision2");
}

#[test]
fn a_released_prompt_keeps_its_text_model_and_settings() {
    let released = || {
        let folder = folder();
        folder.write(PROMPT, "+++\nmodel = \"small\"\nseed = 1\ntop_p = 1.0\n+++\nSort\n{{it}}\n").lock().unwrap();
        folder
    };
    let code = released().build();
    let respelt = "\u{feff}+++\r\ntop_p=1\r\nseed=0x1\r\nmodel='small'\r\n+++\r\n\r\nSort\r\n{{it}}";
    assert_eq!(released().write(PROMPT, respelt).build(), code);

    released().edit(PROMPT, "Sort", "Rank").stops_with(&["its text was changed", "1.0.0.prompt-2.md"]);
    released().edit(PROMPT, "small", "large").stops_with(&["its model went from `small` to `large`"]);
    released().edit(PROMPT, "seed = 1", "seed = 2").stops_with(&["its settings went from"]);
    let folder = released();
    std::fs::rename(folder.path(PROMPT), folder.path("job/1.0.0.prompt-2.md")).unwrap();
    folder.stops_with(&["locked_deleted", "prompt 1 of job 1.0.0"]);
}

#[test]
fn an_example_has_to_agree_with_the_schema() {
    let (right, wrong) = (r#"{"a": 5, "b": 0, "c": 0}"#, r#"{"a": 6, "b": 0, "c": 0}"#);
    for text in [
        format!("Like:\n```json\n{wrong}\n```"),
        format!("Like:\n~~~\n{wrong}\n~~~"),
        format!("Like {right} or {wrong}, please."),
        format!("Not:\n```json invalid\n{right}\n```"),
        "```json\n{\"a\": 1,}\n```".to_owned(),
    ] {
        folder().write(PROMPT, text).stops_with(&["wrong_example"]);
    }
    let fine = format!(
        "Use {{\"a\": 9}} never.\n```json\n{right}\n```\n```json invalid\n{wrong}\n```\n```json ignore\n[]\n```\n```json\n{{{{input}}}}\n```"
    );
    folder().write(PROMPT, fine).build().unwrap();
}

#[test]
fn a_prompt_that_cannot_be_a_template_is_refused() {
    for (text, words) in [
        ("Sort {{the ticket}}", "does not start a variable"),
        ("Sort {{ticket", "does not start a variable"),
        ("Sort {{self}}", "does not start a variable"),
        ("Sort {{}}", "does not start a variable"),
        ("+++\nmodel = \"small\"\nSort", "never closed"),
        ("---\nmodel: small\n---\nSort", "front matter is TOML"),
        ("+++\ntop_p = nan\n+++\nSort", "no JSON form"),
        ("+++\n+++\n", "has no text"),
        (&format!("{{{{ticket}}}} {}", "Instructions. ".repeat(40)), "put the instructions first"),
    ] {
        folder().write(PROMPT, text).stops_with(&["bad_prompt", words]);
    }
    for name in ["job/1.0.0.prompt.md", "job/2.0.0.prompt-1.md", "job/1.0.0.sample.jsonl"] {
        folder().write(name, "Sort").stops_with(&["misnamed_file"]);
    }
}

#[test]
fn samples_keep_their_verdicts_and_are_never_locked() {
    let (folder, samples) = (folder(), "job/1.0.0.samples.jsonl");
    let good = "{\"valid\": true, \"data\": 1}\r\n\r\n{\"valid\": false, \"data\": {}, \"note\": \"no keys\"}\r\n";
    folder.write(samples, good).lock().unwrap();
    folder.write(samples, format!("{good}{good}")).build().unwrap();
    folder.write(samples, good.replace("false", "true")).stops_with(&["marked valid", "samples.jsonl:3:1", "`/a`"]);
    folder.write(samples, good.replace("true", "false")).stops_with(&["marked invalid", "samples.jsonl:1:1"]);
    folder.write(samples, "{\"data\": 1}").stops_with(&["bad_sample"]);
}

const ROLES: &str = "+++\nsize_limit = 900\n+++\n{{@system}}\nSort.\n{{@user}}\n{\"a\": 9, \"b\": 9}\n{{@assistant}}\n\
    {\"a\": 5, \"b\": 0, \"c\": 0}\n{{@cache}}\n{{@user}}\n{{it}}\n";

#[test]
fn roles_and_examples_are_checked() {
    for (from, to, words) in [
        ("\"a\": 5", "\"a\": 6", "wrong_example"),
        ("{\"a\": 5", "Sure: {\"a\": 5", "nothing but JSON"),
        ("Sort.", "Sort {{it}}.", "only the last turn may have a variable"),
        ("\"c\": 0", "\"c\": {{it}}", "only the last turn may have a variable"),
        ("{{@system}}\n", "", "has no role"),
        ("{{@system}}", "{{@developer}}", "no marker"),
        ("{{@system}}\n", "{{@system}}\n{{@user}} ", "a line of its own"),
        ("{{@assistant}}", "{{@system}}", "out of order"),
        ("Sort.", "", "no text"),
        ("{{@user}}\n{{it}}", "", "not the user's"),
        ("{{@cache}}", "{{@cache}}\nMore.", "between two turns"),
        ("900", "9", "over its `size_limit`"),
        ("900", "\"9 kB\"", "a number of bytes"),
    ] {
        folder().write(PROMPT, ROLES.replace(from, to)).stops_with(&[words]);
    }
    let code = folder().write(PROMPT, ROLES).build().unwrap();
    assert_eq!(folder().write(PROMPT, format!("\u{feff}{}", ROLES.replace('\n', "\r\n"))).build().unwrap(), code);
    assert!(!folder().write(PROMPT, "Write\n\\{{@user}}\nhere.").build().unwrap().contains("LEADING_TURNS"));
}

#[test]
fn examples_and_the_size_limit_are_locked() {
    for (from, to, words) in
        [("\"a\": 5", "\"a\": 4", "its text was changed"), ("900", "901", "its settings went from")]
    {
        folder().write(PROMPT, ROLES).lock().unwrap().edit(PROMPT, from, to).stops_with(&[words]);
    }
}

/// A contract whose first version had `urgency`, beside a tool.
fn tickets() -> Folder {
    let folder = Folder::new();
    let ticket = |level: &str| {
        format!(
            r#"{{"type": "object", "properties": {{"category": {{"enum": ["water", "power", "other"]}}, "{level}": {{"type": "integer"}},
            "tone": {{"enum": ["calm", "angry", null]}}, "location": {{"type": "string"}}, "need_onsite": {{"type": "boolean"}},
            "items": {{"type": "array", "items": {{"type": "object", "properties": {{"amount": {{"type": "number"}}}}}}}}}}}}"#
        )
    };
    folder.write("job/1.0.0.json", ticket("urgency")).write("job/2.0.0.json", ticket("priority"));
    let tool = r#"{"type": "object", "properties": {"street": {"type": "string"}}, "additionalProperties": false}"#;
    folder.write("find_crew/1.0.0.json", tool).settings("[tools.find_crew]\nrisk = \"read\"");
    folder
}

fn unknown_names(folder: &Folder, text: &str) -> Vec<String> {
    let warnings = folder.write("job/2.0.0.prompt-1.md", text).warnings();
    let lines = warnings.lines().filter(|line| line.contains("[unknown_in_prompt]"));
    lines.map(|line| line.split('`').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn a_field_or_value_that_the_schema_lacks_is_reported() {
    let folder = tickets();
    for (text, name) in [
        ("Think about `urgency` first.", "urgency"),
        ("Set `severity` to 5 for a fire. Set `severity` to 1 otherwise.", "severity"),
        ("Put the street in `address`.", "address"),
        ("The `deadline` field is a date.", "deadline"),
        ("Think about `needOnsite`.", "needOnsite"),
        ("Think about `catagory`.", "catagory"),
        ("It is `water`, `power` or `roads`.", "roads"),
        ("Set `category` to `gas` if it is not water.", "gas"),
        ("`category` must be one of `water` (pipes), `angry`.", "angry"),
        ("Write `\"category\": \"Water\"`.", "Water"),
        ("For a leak of gas, use `gas`.", "gas"),
        ("Sum `items[].price`.", "price"),
        ("Fields:\n- `location`: where it is\n- `reporter`: who wrote", "reporter"),
    ] {
        assert_eq!(unknown_names(&folder, text), [name], "{text}");
    }
    assert!(!folder.lock().unwrap().warnings().contains("unknown_in_prompt"));
}

#[test]
fn backticks_around_other_things_are_left_alone() {
    let folder = tickets();
    for text in [
        "Set `category` to `water`, `tone` to `null`, and `need_onsite` to `true`. Sum `items[].amount`.",
        "Use `find_crew` with the `street` field.",
        "The text is in `letter`, the date in `today`. <letter>{{text}}</letter> {{today}}",
        "The input has a `subject` field.",
        "Set `location` to `unknown`. Use `nowhere` for an empty `location`.",
        "Give dates as `YYYY-MM-DD` and money in `EUR`. Answer in `JSON`.",
        "Never use `misc`. Mind words such as `asap`, e.g. in `urgent`.",
        "People paste the output of `ping -c 3`, `dmesg` or `notes.txt`.",
        "The rules are in `rules.yaml`, under `https://intranet`.",
        "Copy `subject` to `location`.",
        "```text\nSet `severity`.\n```\nA lone ` and `` é `",
        "{{@user}}\nSet `severity`.\n{{@assistant}}\n{}\n{{@user}}\n{{it}}",
    ] {
        assert_eq!(unknown_names(&folder, text), [""; 0], "{text}");
    }
}
