//! What the model is told about a reply that it may put right.

use std::fmt::Write;

use driftlock::{Contract, Export, Rejection};
use driftlock_core::limits::WIDEST;
use driftlock_core::provider::WRAPPER_KEY;
use driftlock_core::text::{Document, Step, Value, pointer};

use super::parts;
use crate::json_text::{inert, value_at};
use crate::object::quoted;
use crate::request::part_key;
use crate::{Failure, Request, ToolChoice};

/// More issues than this distract a model, and most follow from the first ones.
const MAX_ISSUES: usize = 8;

/// A path holds keys that the model made up, which can be of any length.
const MAX_PATH_BYTES: usize = 120;

/// Stands for a reply without text, since providers refuse an empty turn.
pub(super) const NO_REPLY: &str = "(no reply)";

const HONESTY: &str = "Do not make up what you were not told.";

/// Asks for the whole answer again.
pub(super) fn for_whole<T: Contract>(failure: &Failure, request: &Request<T>) -> String {
    match request.context().tool_choice {
        ToolChoice::Required => return format!("Your reply was not accepted. Call a tool first. {HONESTY}"),
        ToolChoice::Tool(name) => return format!("Your reply was not accepted. Call only `{name}` first. {HONESTY}"),
        ToolChoice::Auto | ToolChoice::None => {}
    }
    let complaint = complaint(failure, MAX_ISSUES);
    let form =
        if request.export.is_wrapped() { format!(", as {{{}: ...}},", quoted(WRAPPER_KEY)) } else { String::new() };
    // The reply may have been a tool call that went wrong. Told only to answer, the model would make the answer up.
    let order = if request.allows_calls() { "If you need a tool, call it. Otherwise answer" } else { "Answer" };
    let keep = match failure.code() {
        "schema" => " Keep every other value as it is.",
        // A rule may compare fields. Told to keep the others, the model would make the reported one fit a wrong one.
        "rule" => " Change only the values that are wrong.",
        _ => "",
    };
    format!("{complaint}\n{order} again with the whole JSON{form} and nothing else.{keep} {HONESTY}")
}

/// Asks for the parts of `answer` at `paths`. A small part is shown, since models cannot count to the 37th item.
pub(super) fn for_parts(failure: &Failure, answer: &str, paths: &[Vec<Step>]) -> String {
    let mut text = complaint(failure, parts::MAX_ISSUES);
    text.push_str("\nWrite only these parts of your answer again, corrected. Keep every other value in them as it is.");
    let (answer, mut form) = (Document::parse(answer, &WIDEST).ok(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        let key = quoted(&part_key(index));
        let _ = write!(text, "\n- {key} is the value at {}", quoted_path(&pointer(path)));
        let part = answer.as_ref().and_then(|answer| value_at(answer.root(), path)).map(Value::source);
        if let Some(part) = part.filter(|part| part.len() <= parts::SMALL) {
            let _ = write!(text, ", which was {}", inert(part));
        }
        form.push(format!("{key}: ..."));
    }
    format!("{text}\nAnswer with {{{}}} and nothing else. {HONESTY}", form.join(", "))
}

/// An answer as a model would have written it for an export.
pub(super) fn as_reply<T>(json: &str, export: Export<T>) -> String {
    if export.is_wrapped() { format!("{{{}:{json}}}", quoted(WRAPPER_KEY)) } else { json.to_owned() }
}

fn complaint(failure: &Failure, max_issues: usize) -> String {
    match failure {
        Failure::Invalid(rejection) => list(rejection, max_issues),
        Failure::CutOff(_) => "Your reply ends before its JSON does.".to_owned(),
        Failure::Empty => "Your reply is empty.".to_owned(),
        _ => "Your reply could not be read.".to_owned(),
    }
}

fn list(rejection: &Rejection, max_issues: usize) -> String {
    let mut text = "Your reply was not accepted:".to_owned();
    for issue in rejection.issues().iter().take(max_issues) {
        let place = if issue.path().is_empty() { String::new() } else { format!("at {}: ", quoted_path(issue.path())) };
        let _ = write!(text, "\n- {place}{}", issue.message());
    }
    if rejection.issues().len() > max_issues || rejection.is_truncated() {
        text.push_str("\n- and more");
    }
    text
}

/// The path is quoted, so that a made-up key cannot pass for a line of ours.
fn quoted_path(path: &str) -> String {
    let (start, rest) = path.split_at(path.floor_char_boundary(MAX_PATH_BYTES));
    let end = if rest.is_empty() { "" } else { "…" };
    inert(&quoted(&[start, end].concat()))
}
