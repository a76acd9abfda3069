//! Reads and edits an answer as JSON text, so that every number and the order of keys stay as they were written.

use std::fmt::Write;

use driftlock::low_level::{is_angle_bracket, is_unseen};
use driftlock_core::text::{Step, Value, View};

use crate::object::quoted;

/// The new JSON text at a path, or `None` to take the value out.
pub(crate) type Edit<'e> = (&'e [Step], Option<&'e str>);

/// The value at a path.
pub(crate) fn value_at<'d>(root: Value<'d>, path: &[Step]) -> Option<Value<'d>> {
    path.iter().try_fold(root, |value, step| match (step, value.view()) {
        (Step::Key(key), _) => value.get(key),
        (Step::Index(index), View::Array(mut items)) => items.nth(*index),
        (Step::Index(_), _) => None,
    })
}

/// The members or items of a value, each with the step that leads to it.
pub(crate) fn entries(value: Value<'_>) -> Vec<(Step<&str>, Value<'_>)> {
    match value.view() {
        View::Object(members) => members.map(|(key, member)| (Step::Key(key), member)).collect(),
        View::Array(items) => items.enumerate().map(|(index, item)| (Step::Index(index), item)).collect(),
        _ => Vec::new(),
    }
}

/// A value with edits made. A path that leads to no value adds one to the object or list above it, which has to exist.
pub(crate) fn edited(value: Value<'_>, edits: &[Edit<'_>]) -> Option<String> {
    match edits.iter().find(|(path, _)| path.is_empty()) {
        Some((_, json)) => return json.map(str::to_owned),
        None if edits.is_empty() => return Some(value.source().to_owned()),
        None => {}
    }
    let entry = |step: Step<&str>, json: &str| match step {
        Step::Key(key) => format!("{}:{json}", quoted(key)),
        Step::Index(_) => json.to_owned(),
    };
    let (old, mut new) = (entries(value), Vec::new());
    for &(step, inner) in &old {
        let own = edits.iter().filter(|(path, _)| path[0].borrowed() == step).map(|&(path, json)| (&path[1..], json));
        new.extend(edited(inner, &own.collect::<Vec<_>>()).map(|json| entry(step, &json)));
    }
    let added = edits.iter().filter(|(path, _)| old.iter().all(|&(step, _)| step != path[0].borrowed()));
    new.extend(added.filter_map(|&(path, json)| Some(entry(path[0].borrowed(), json?))));
    let [open, close] = if matches!(value.view(), View::Array(_)) { ['[', ']'] } else { ['{', '}'] };
    Some(format!("{open}{}{close}", new.join(",")))
}

/// JSON without the white space between its tokens, and so on one line.
fn compact(json: &str) -> String {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let is_kept = |&letter: &char| {
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_in_string || !letter.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}

/// The same JSON, fit to stand in a turn: no string can pass for a tag or a chat template's token, or hide any text.
pub(crate) fn inert(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in compact(json).chars() {
        if is_angle_bracket(letter) || is_unseen(letter) {
            for unit in letter.encode_utf16(&mut [0; 2]) {
                let _ = write!(text, "\\u{unit:04x}");
            }
        } else {
            text.push(letter);
        }
    }
    text
}
