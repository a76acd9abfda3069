//! Tells a reply in plain words from a failed attempt at the contract.
//!
//! A mistake one way costs a re-ask. The other way, a broken answer would reach the user as a message and skip its
//! review. So any sign of data counts against plain text.

use driftlock::low_level::schema_of;
use driftlock::{Code, Contract};

use super::{Attempt, Outcome, Recovery};
use crate::object::Object;
use crate::{Failure, Response};

/// The code of such an attempt, and the state of its call in a trace. Only a conversation's request allows one.
pub(super) const CODE: &str = "text";

/// What JSON, XML and the markers of chat templates are made of, also in the full-width forms.
const BRACKETS: [char; 10] = ['{', '}', '[', ']', '<', '｛', '｝', '［', '］', '＜'];

/// What stands between a key and its value in YAML, TOML, a form or a table.
const SEPARATORS: [char; 4] = [':', '：', '=', '|'];

const QUESTION_MARKS: [char; 4] = ['?', '？', '؟', '\u{37e}'];

/// How many words before a separator may spell one key.
const MAX_KEY_WORDS: usize = 4;

impl<T: Contract> Recovery<'_, T> {
    /// Whether a reply that the contract has refused is only words, and may be.
    pub(super) fn is_plain_text(&self, response: &Response, failure: &Failure) -> bool {
        let Some(rejection) = failure.rejection().filter(|_| self.request.allows_plain_text()) else { return false };
        let (text, export) = (response.raw_text().trim(), self.request.export);
        // An answer without keys, such as a label or a number, reads like any other statement.
        let has_keys = !export.is_wrapped() && schema_has_keys(export.schema());
        let was_refused =
            |attempt: &Attempt| attempt.reask.is_some() || matches!(attempt.failure, Some(Failure::Invalid(_)));
        response.is_surely_whole()
            && !self.attempts.iter().any(was_refused)
            && rejection.issues().iter().all(|issue| issue.code() == Code::NoJson)
            && (has_keys || text.contains(QUESTION_MARKS))
            && is_prose(text, |key| schema_of::<T>().table().mentions(key))
    }
}

impl<T> Outcome<T> {
    /// The last reply, if it was taken as plain text.
    pub(crate) fn plain_text(&self) -> Option<&str> {
        self.attempts.last().filter(|last| last.code == CODE).map(|last| last.response.raw_text().trim())
    }

    /// The name of its state in a trace.
    pub(crate) fn state_name(&self) -> &'static str {
        if self.plain_text().is_some() { CODE } else { self.state.as_str() }
    }
}

fn schema_has_keys(schema: &str) -> bool {
    Object::parse(schema).is_some_and(|schema| schema.has("properties"))
}

fn is_prose(text: &str, is_key: impl Fn(&str) -> bool) -> bool {
    let is_value = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() || !text.contains(char::is_alphabetic);
    let mut labels = text.split_inclusive(SEPARATORS).filter_map(|piece| piece.strip_suffix(SEPARATORS));
    !is_value
        && has_a_sentence(text)
        && !text.contains(BRACKETS)
        && !text.contains("```")
        && !text.contains("~~~")
        // It announces an answer that never comes.
        && !text.ends_with(SEPARATORS)
        && !labels.any(|label| ends_in_a_key(label, &is_key) || opens_a_call(label))
}

/// Tells sentences from a label, a row of values or a phrase that breaks off. Other scripts may mark no end.
fn has_a_sentence(text: &str) -> bool {
    let is_end = |word: &str| word.trim_end_matches(['"', '”', ')', '*', '_']).ends_with(['.', '?', '!']);
    text.split_whitespace().any(is_end)
        || text.contains(['。', '！', '।'])
        || text.contains(QUESTION_MARKS)
        || !text.contains(|letter: char| letter.is_ascii_alphabetic())
}

/// Whether the text before a separator ends as in `pay(cents`: a tool call that the server did not take for one.
fn opens_a_call(label: &str) -> bool {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let before = label.trim_end().trim_end_matches(is_in_name).trim_end().strip_suffix('(');
    before.is_some_and(|name| name.ends_with(is_in_name))
}

/// Whether the text before a separator ends in a quoted word, or in a key such as `total_cents` or `**Total cents**`.
fn ends_in_a_key(label: &str, is_key: impl Fn(&str) -> bool) -> bool {
    let line = label.rsplit('\n').next().unwrap_or_default().trim_end();
    let mut words: Vec<_> = line
        .rsplit(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_KEY_WORDS)
        .collect();
    words.reverse();
    let spellings = |words: &[&str]| {
        let (snake, joined) = (words.join("_"), words.concat());
        let rest = words[1..].iter().flat_map(|word| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
        });
        let camel = words[0].to_lowercase() + &rest.collect::<String>();
        [snake.to_lowercase(), words.join("-").to_lowercase(), words.join(" "), camel, snake, joined]
    };
    line.ends_with(['"', '\'', '”', '’'])
        || (0..words.len()).flat_map(|start| spellings(&words[start..])).any(|key| is_key(&key))
}
