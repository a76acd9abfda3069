//! The JSON examples in a prompt, which have to agree with the schema.

use std::collections::HashSet;
use std::ops::Range;

use driftlock_core::Rejection;
use serde_json::{Map, Value};

use super::template::Template;
use super::{Prompt, Role};
use crate::Diagnostic;

/// What a stretch of a prompt claims to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    /// A fence marked `json`.
    Valid,
    /// A turn of the model.
    Answer,
    /// A fence marked `json invalid`.
    Invalid,
    /// Prose, or a fence without a language. It may hold examples.
    Unmarked,
    /// Any other fence.
    Other,
}

const MARKS: &str = "mark a counter-example's fence `json invalid`, and that of other JSON `json ignore`";

/// Checks each example with `validate`. `keys` are the properties of the schema's root.
pub(crate) fn check_examples(
    prompt: &Prompt,
    keys: &HashSet<&str>,
    validate: impl Fn(&str) -> Result<(), Rejection>,
) -> Vec<Diagnostic> {
    let text = &prompt.text;
    let leading = prompt.turns.leading.iter().flat_map(|turn| match turn.role {
        Role::Assistant => vec![(Claim::Answer, turn.span.clone())],
        Role::System => stretches(text, turn.span.clone()),
        // What an example gives the model to read may be any JSON.
        Role::User | Role::Cache => Vec::new(),
    });
    let examples = leading.chain(stretches(text, prompt.turns.last.clone())).flat_map(|(claim, span)| match claim {
        Claim::Unmarked => unmarked_examples(text, span, keys).into_iter().map(|span| (Claim::Valid, span)).collect(),
        Claim::Other => Vec::new(),
        // What a variable puts into an example is not known here.
        _ if Template::parse_fixed(text, span.clone()).is_err() => Vec::new(),
        _ => vec![(claim, span)],
    });
    let error = |span, message| Diagnostic::error("wrong_example", &prompt.path, message).at(text, span);
    let findings =
        examples.filter_map(|(claim, span)| match (claim, validate(&text[span.clone()].replace("\\{{", "{{"))) {
            (Claim::Valid | Claim::Answer, Err(rejection)) => {
                let issue = &rejection.issues()[0];
                let start = span.start + issue.position().map_or(0, |position| position.offset);
                let message = format!("this example is {}", crate::checks::samples::first_issue(&rejection));
                let help =
                    if claim == Claim::Answer { "write the turn as nothing but JSON, with no fence" } else { MARKS };
                Some(error(start..start + 1, message).help("correct it: a model copies what it is shown").help(help))
            }
            (Claim::Invalid, Ok(())) => {
                Some(error(span, "this example is marked `invalid`, but the schema accepts it".to_owned()).help(MARKS))
            }
            _ => None,
        });
    findings.collect()
}

/// The stretches of Markdown outside its fences.
pub(super) fn prose(text: &str, body: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
    stretches(text, body).into_iter().step_by(2).map(|(_, span)| span)
}

/// Cuts Markdown into the contents of its fences and the prose between them.
fn stretches(text: &str, body: Range<usize>) -> Vec<(Claim, Range<usize>)> {
    let mut stretches = Vec::new();
    let (mut claim, mut start, mut at) = (Claim::Unmarked, body.start, body.start);
    let mut open_fence = None;
    for line in text[body.clone()].split_inclusive('\n') {
        let trimmed = line.trim();
        let info = trimmed.trim_start_matches(['`', '~']);
        let fence = &trimmed[..trimmed.len() - info.len()];
        let is_boundary = match open_fence {
            Some(open) => info.is_empty() && fence.starts_with(open),
            None => fence.len() >= 3 && !info.contains('`'),
        };
        if is_boundary {
            stretches.push((claim, start..at));
            open_fence = open_fence.is_none().then_some(fence);
            (claim, start) = (claim_of(info), at + line.len());
        }
        at += line.len();
    }
    stretches.push((claim, start..body.end));
    stretches
}

fn claim_of(info: &str) -> Claim {
    let info = info.to_ascii_lowercase();
    match info.split([' ', ',']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        [] => Claim::Unmarked,
        ["json", "invalid", ..] => Claim::Invalid,
        ["json", "ignore", ..] => Claim::Other,
        ["json", ..] => Claim::Valid,
        _ => Claim::Other,
    }
}

/// The objects that have most of the root's keys. One with fewer is a fragment, or is something else.
fn unmarked_examples(text: &str, mut span: Range<usize>, keys: &HashSet<&str>) -> Vec<Range<usize>> {
    let mut examples = Vec::new();
    while let Some(start) = text[span.clone()].find('{').map(|offset| span.start + offset) {
        let mut objects = serde_json::Deserializer::from_str(&text[start..span.end]).into_iter::<Map<String, Value>>();
        span.start = start + 1;
        if let Some(Ok(object)) = objects.next() {
            span.start = start + objects.byte_offset();
            if 2 * object.keys().filter(|key| keys.contains(key.as_str())).count() > keys.len() {
                examples.push(start..span.start);
            }
        }
    }
    examples
}
