//! Tells a second answer from the other JSON that a reply may hold.

use std::collections::HashSet;

use super::candidate::{Candidate, Lead};
use super::echo::{is_a_blank, is_a_schema, is_a_subschema, parts};
use crate::reply::flaw::Flaw;
use crate::reply::input::{is_space, narrowed};
use crate::reply::mend::{Ending, Mender};
use crate::table::Node;
use crate::text::{Document, Value, View};

/// How far a piece of JSON with no clear end is looked at, in bytes.
const STRETCH: usize = 1024;

/// The keys by which an attempt at an answer is known: those of the root, or of its items.
pub(super) struct Landmarks<'s> {
    keys: Vec<&'s str>,
    root: Node<'s>,
}

impl<'s> Landmarks<'s> {
    pub(super) fn of(root: Node<'s>) -> Self {
        Self { keys: root.outermost_keys(), root }
    }

    fn has(&self, key: &str) -> bool {
        self.keys.contains(&key)
    }

    /// How many of the keys stand in a text, in either case, each before a colon.
    pub(super) fn count_in(&self, text: &str) -> usize {
        let text = text.to_ascii_lowercase();
        let is_key = |key: &str, at: usize| {
            let mut after = text[at + key.len()..].chars().take(4).map(narrowed);
            !text[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_')
                && after.find(|&next| next.is_alphanumeric() || matches!(next, '_' | ':' | ',')) == Some(':')
        };
        self.keys
            .iter()
            .map(|key| key.to_ascii_lowercase())
            .filter(|key| text.match_indices(key).any(|(at, _)| is_key(key, at)))
            .count()
    }

    /// Whether a value is this very schema. Such a value is no answer even if the schema accepts it.
    pub(super) fn is_own_schema(&self, value: Value<'_>) -> bool {
        let Some(View::Object(mut members)) = value.get("properties").map(Value::view) else { return false };
        !self.has("properties")
            && members.len() > 0
            && members.all(|(key, schema)| self.has(key) && is_a_subschema(schema))
    }

    /// Whether a value is a schema of any kind, unless an answer could look like one.
    pub(super) fn is_some_schema(&self, value: Value<'_>) -> bool {
        !self.has("type") && is_a_schema(value)
    }

    /// Whether a candidate that the schema does not accept is an attempt at an answer other than `answer`.
    pub(super) fn is_rival(
        &self,
        text: &str,
        other: (&Candidate, Option<Value<'_>>),
        answer: (&Candidate, Value<'_>),
    ) -> bool {
        let ((other, value), (answer, answer_value)) = (other, answer);
        let is_later = other.span.start > answer.span.start;
        if is_later && other.is_cut_off(text) {
            return !other.is_false_start() || other.is_an_attempt(text);
        }
        if self.keys.is_empty() {
            let has_the_type = value.is_none_or(|value| self.root.types().admits(&value.view()));
            let is_a_list_with_gaps = other.ending == Ending::Broken(Flaw::Ellipsis) && other.lead != Lead::Words;
            return has_the_type && (is_a_list_with_gaps || (!other.is_false_start() && other.is_offered(text)));
        }
        if other.is_false_start() {
            // Nothing tells where it ends, so a stretch up to the first closer stands for it.
            return is_later
                && other.is_an_attempt(text)
                && stretch(text, other.span.start)
                    .split(['}', ']'])
                    .next()
                    .is_some_and(|inside| self.count_in(inside) > 0);
        }
        if !other.is_broken() && value.is_some_and(|part| is_part_of(part, answer_value)) {
            return false;
        }
        let between = text.get(other.span.end.min(answer.span.end)..other.span.start.max(answer.span.start));
        let is_other_half = self.root.takes_other_keys()
            && value.is_some_and(|value| matches!(value.view(), View::Object(_)))
            && between.is_some_and(|gap| gap.chars().all(|character| is_space(character) || character == ','));
        if is_other_half || (is_later && value.is_some_and(|fragment| shares_a_key(fragment, answer_value))) {
            return true;
        }
        // Before the answer, a few keys are a remark. After it, even one may be a correction.
        let count = self.count_in(&text[other.span.clone()]);
        count > 0 && (is_later || count * 2 >= self.keys.len() || !answer.is_plainly_data(text))
    }

    /// Whether a value is an object that the schema accepts only because it has none of the keys.
    pub(super) fn is_unrelated(&self, value: Value<'_>) -> bool {
        !self.keys.is_empty()
            && matches!(value.view(), View::Object(members) if !members.clone().any(|(key, _)| self.has(key)))
    }

    /// Where the `"key": value` with its colon at an offset starts, if it says something else than `answer` does.
    pub(super) fn contradiction(&self, text: &str, colon: usize, answer: Value<'_>) -> Option<usize> {
        let before = &text[text.floor_char_boundary(colon.saturating_sub(STRETCH))..colon];
        let quote = before.chars().next_back()?;
        let (_, key) = before.strip_suffix(quote)?.rsplit_once(quote)?;
        let written = stretch(text, colon + 1).trim_ascii().lines().next()?.trim_end_matches('.');
        let limits = &self.root.table.limits;
        let mut mender = Mender::new(0, limits.max_depth());
        if mender.read_whole(written) != Ending::Complete {
            return None;
        }
        let document = Document::parse(mender.json(written), limits).ok()?;
        let mut stated = parts(answer).filter(|&(name, _)| name == Some(key)).peekable();
        let is_about_the_answer = self.has(key) || stated.peek().is_some();
        let differs =
            !document.root().as_str().is_some_and(is_a_blank) && stated.all(|(_, value)| value != document.root());
        (is_about_the_answer && differs).then_some(colon - key.len() - 2)
    }
}

fn stretch(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + STRETCH)]
}

/// Whether an object only repeats members of one object in the answer.
fn is_part_of(part: Value<'_>, answer: Value<'_>) -> bool {
    let View::Object(members) = part.view() else { return false };
    parts(answer).any(|(_, whole)| members.clone().all(|(key, value)| whole.get(key) == Some(value)))
}

/// Whether an object has a key that the answer has too, at any depth.
fn shares_a_key(fragment: Value<'_>, answer: Value<'_>) -> bool {
    let View::Object(members) = fragment.view() else { return false };
    let keys: HashSet<_> = members.map(|(key, _)| key).collect();
    parts(answer).any(|(key, _)| key.is_some_and(|key| keys.contains(key)))
}
