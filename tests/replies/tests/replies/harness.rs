//! Tables of replies. In them `$A` and the like stand for the documents below.

use std::fmt::Debug;

use driftlock::{Code, PartialView};
use reply_tests::laws::{chunking_changes_nothing, readings_agree};

/// `$HEAD` is a visit up to its last value, and `$REST` is one without its first member.
const PIECES: [(&str, &str); 11] = [
    ("$A", r#"$HEAD "Gate sticks"}"#),
    ("$B", r#"{"kind": "survey", "urgency": 1, "days": 9, "paid": false, "place": null, "note": "Damp wall"}"#),
    ("$OPEN", r#"$HEAD "Gate sticks""#),
    ("$HEAD", r#"{"kind": "repair", "urgency": 3, "days": null, "paid": true, "place": "Yard 2", "note":"#),
    ("$REST", r#""urgency": 3, "days": null, "paid": true, "place": "Yard 2", "note": "Gate sticks"}"#),
    ("$LIST", "[$ONE, $TWO]"),
    ("$ONE", r#"{"what": "Oil the hinge", "done": false, "tags": ["gate"]}"#),
    ("$TWO", r#"{"what": "Sweep", "done": true, "tags": []}"#),
    ("$ORDER", r#"$SALE, "buyer": {"name": "Depot", "phone": null}}"#),
    ("$SALE", r#"{"id": "K-7", "lines": [{"name": "Bolt", "count": 12}], "total": 8.4, "labels": ["trade"]"#),
    ("$SCHEMA", <reply_tests::Visit as driftlock::Contract>::SCHEMA),
];

pub(crate) const REASONING_TAGS: [[&str; 2]; 10] = [
    ["<thinking_process>", "</thinking_process>"],
    ["<chain-of-thought>", "</chain-of-thought>"],
    ["<internalReasoning>", "</internalReasoning>"],
    ["<cot>", "</cot>"],
    ["<思考>", "</思考>"],
    ["[THOUGHT]", "[/THOUGHT]"],
    ["[REASONING]", "[/REASONING]"],
    ["<|think|>", "<|/think|>"],
    ["<|begin_of_thinking|>", "<|end_of_thinking|>"],
    ["<|START_THINKING|>", "<|END_THINKING|>"],
];

pub(crate) fn expand(template: &str) -> String {
    PIECES.iter().fold(template.to_owned(), |text, (name, piece)| text.replace(name, piece))
}

pub(crate) trait Tested: PartialView<Partial: Debug> + Debug + PartialEq {}

impl<T: PartialView<Partial: Debug> + Debug + PartialEq> Tested for T {}

/// Reads each reply whole and a byte at a time, and lists every one whose outcome is another.
fn assert_outcomes<T: Tested>(replies: &[&str], expected: Result<&T, Code>) {
    let surprises = replies.iter().filter_map(|template| {
        let raw = expand(template);
        readings_agree::<T>(&raw);
        chunking_changes_nothing::<T>(raw.as_bytes(), || 1);
        let outcome = T::from_reply(&raw);
        let found = outcome.as_ref().map(|reply| &reply.value).map_err(|rejection| rejection.issues()[0].code());
        (found != expected).then(|| format!("{template:?}\n    gave {found:?}"))
    });
    let surprises: Vec<_> = surprises.collect();
    assert!(surprises.is_empty(), "expected {expected:?}, but\n{}", surprises.join("\n"));
}

/// Each reply must give the value of the strict document `expected`.
pub(crate) fn accepts<T: Tested>(expected: &str, replies: &[&str]) {
    assert_outcomes(replies, Ok(&T::from_json(&expand(expected)).unwrap()));
}

pub(crate) fn refuses<T: Tested>(code: Code, replies: &[&str]) {
    assert_outcomes::<T>(replies, Err(code));
}
