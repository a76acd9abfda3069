//! Tells a second answer from the other JSON that a reply may hold.

use super::candidate::{Candidate, Lead};
use crate::reply::flaw::Flaw;
use crate::reply::input::narrowed;
use crate::reply::mend::Ending;
use crate::table::{Node, Types};
use crate::text::{Value, View};

/// How a template says what goes in a place.
const TYPE_NAMES: [&str; 12] =
    ["string", "str", "text", "number", "integer", "int", "float", "boolean", "bool", "array", "object", "enum"];

/// The keys by which an attempt at an answer is known: those of the root, or of its items.
pub(super) struct Landmarks<'s> {
    keys: Vec<&'s str>,
    types: Types,
}

impl<'s> Landmarks<'s> {
    pub(super) fn of(root: Node<'s>) -> Self {
        Self { keys: root.outermost_keys(), types: root.types() }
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
            let has_the_type = value.is_none_or(|value| self.types.admits(&value.view()));
            let is_a_list_with_gaps = other.ending == Ending::Broken(Flaw::Ellipsis) && other.lead != Lead::Words;
            return has_the_type && (is_a_list_with_gaps || (!other.is_false_start() && other.is_offered(text)));
        }
        if other.is_false_start() {
            // Nothing tells where it ends, so a stretch up to the first closer stands for it.
            let stretch = &text[other.span.start..text.floor_char_boundary(other.span.start + 1024)];
            return is_later
                && other.is_an_attempt(text)
                && stretch.split(['}', ']']).next().is_some_and(|inside| self.count_in(inside) > 0);
        }
        if !other.is_broken() && value.is_some_and(|part| is_part_of(part, answer_value)) {
            return false;
        }
        // Before the answer, a few keys are a remark. After it, even one may be a correction.
        let count = self.count_in(&text[other.span.clone()]);
        count > 0 && (is_later || count * 2 >= self.keys.len() || !answer.is_plainly_data(text))
    }
}

fn is_a_subschema(value: Value<'_>) -> bool {
    matches!(value.view(), View::Object(_) | View::Bool(_))
}

/// Whether an object only repeats members of the answer, or of one of its items.
fn is_part_of(part: Value<'_>, answer: Value<'_>) -> bool {
    let View::Object(members) = part.view() else { return false };
    let is_in = |whole: Value<'_>| members.clone().all(|(key, value)| whole.get(key) == Some(value));
    if let View::Array(mut items) = answer.view() { items.any(is_in) } else { is_in(answer) }
}

/// Whether a value has the form of a JSON Schema, of its `properties`, or of a request that holds one.
fn is_a_schema(value: Value<'_>) -> bool {
    let View::Object(mut members) = value.view() else { return false };
    let are_schemas =
        |value: Value<'_>| matches!(value.view(), View::Object(all) if all.clone().all(|(_, one)| is_a_subschema(one)));
    let names_a_type = |value: Value<'_>| match value.get("type").map(Value::view) {
        Some(View::String(name)) => Types::NAMED.iter().any(|(known, _)| *known == name),
        Some(View::Array(_)) => true,
        _ => ["enum", "$ref", "anyOf"].iter().any(|keyword| value.get(keyword).is_some()),
    };
    let has_subschemas =
        value.get("properties").is_some_and(are_schemas) || value.get("items").is_some_and(is_a_subschema);
    ((value.get("$schema").is_some() || names_a_type(value)) && has_subschemas)
        || ["schema", "json_schema", "parameters", "input_schema"]
            .iter()
            .filter_map(|key| value.get(key))
            .any(is_a_schema)
        || (members.len() > 0 && members.all(|(_, member)| names_a_type(member)))
}

/// Whether a candidate only shows the form of an answer, as `{"name": "<string>", "age": number}` does.
pub(super) fn is_a_template(text: &str, candidate: &Candidate, value: Value<'_>) -> bool {
    let (mut blanks, mut facts) = (0, 0);
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        match value.view() {
            View::Array(items) => pending.extend(items),
            View::Object(members) => pending.extend(members.map(|(_, member)| member)),
            View::String(content) if content.is_empty() || content.contains('|') || is_a_blank(content) => blanks += 1,
            View::String(_) => facts += 1,
            View::Number(literal) if literal != "0" => facts += 1,
            _ => {}
        }
    }
    if candidate.is_broken() {
        let rest = &text[candidate.mender.at..candidate.span.end];
        rest.starts_with('|') || (facts == 0 && (blanks > 0 || is_a_blank(rest)))
    } else {
        blanks > facts * 2
    }
}

fn is_a_blank(text: &str) -> bool {
    let word = text.split(|character: char| !character.is_ascii_alphabetic()).next().unwrap_or_default();
    ["<", "..", "…", "YYYY"].iter().any(|start| text.starts_with(start)) || TYPE_NAMES.contains(&word)
}
