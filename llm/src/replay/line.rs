//! What one line of the input holds.

use std::fmt;

use driftlock::Limits;
use driftlock_core::text::{Decimal, Items, Syntax, Value, View};
use serde::{Serialize, Serializer};

use crate::recovery::UNCHANGED_RULE;
use crate::telemetry::FORMAT as TRACE_FORMAT;

const FINISH_REASONS: &str = "gen_ai.response.finish_reasons";
const PROVIDER: &str = "gen_ai.provider.name";
const REQUEST_MODEL: &str = "gen_ai.request.model";
const RESPONSE_MODEL: &str = "gen_ai.response.model";
const INPUT_TOKENS: &str = "gen_ai.usage.input_tokens";
const OUTPUT_TOKENS: &str = "gen_ai.usage.output_tokens";

/// The line that a document comes from. A [`Judge`](super::Judge) can take its rules' context from it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub(super) number: u64,
    pub(super) root: Value<'a>,
}

impl<'a> Line<'a> {
    /// Its number in the file, from 1.
    #[must_use]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The whole line, which is a JSON object.
    #[must_use]
    pub fn json(&self) -> &'a str {
        self.root.source()
    }

    /// The string under one of its keys, such as the letter that a reply answers.
    #[must_use]
    pub fn text_of(&self, key: &str) -> Option<&'a str> {
        self.root.get(key)?.as_str()
    }
}

/// Why a line could not be used. It holds nothing of the line's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Damage {
    /// It is not UTF-8.
    NotUtf8,
    /// It ends before its JSON does.
    CutOff,
    /// It is not JSON from this byte on, counted from 1.
    NotJson(usize),
    /// It repeats a key at this byte.
    RepeatedKey(usize),
    /// It has half of a surrogate pair at this byte.
    LoneSurrogate(usize),
    /// It is nested deeper than any contract can allow.
    TooDeep,
    /// It is longer than this many bytes.
    TooLong(usize),
    /// It is JSON, but no trace record, sample or reply.
    UnknownKind,
    /// It is a trace record of this later format.
    NewerFormat(u64),
    /// A key is missing, or has a value that it cannot have.
    BadKey {
        /// The name of the key.
        key: &'static str,
        /// What it has to be, such as "a string".
        expected: &'static str,
    },
}

impl Damage {
    pub(super) fn of_syntax(syntax: Syntax, offset: usize) -> Self {
        match syntax {
            Syntax::CutOff => Self::CutOff,
            Syntax::TooDeep => Self::TooDeep,
            Syntax::DuplicateKey => Self::RepeatedKey(offset + 1),
            Syntax::LoneSurrogate => Self::LoneSurrogate(offset + 1),
            _ => Self::NotJson(offset + 1),
        }
    }

    /// The damage of a line which could not be taken as text.
    pub(super) fn of_bytes(line: &[u8], limit: usize) -> Self {
        if line.len() > limit {
            Self::TooLong(limit)
        } else if str::from_utf8(line).is_err_and(|error| error.error_len().is_none()) {
            Self::CutOff
        } else {
            Self::NotUtf8
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUtf8 => f.write_str("not UTF-8"),
            Self::CutOff => f.write_str("cut off"),
            Self::NotJson(byte) => write!(f, "not strict JSON at byte {byte}"),
            Self::RepeatedKey(byte) => write!(f, "a key is repeated at byte {byte}"),
            Self::LoneSurrogate(byte) => write!(f, "half of a surrogate pair at byte {byte}"),
            Self::TooDeep => write!(f, "nested deeper than {} levels", Limits::DEPTH_CEILING),
            Self::TooLong(limit) => write!(f, "longer than {limit} bytes"),
            Self::UnknownKind => f.write_str("not an object with `driftlock_trace`, `reply` or `data`"),
            Self::NewerFormat(format) => {
                write!(f, "trace format {format} is newer than this driftlock, which reads format {TRACE_FORMAT}")
            }
            Self::BadKey { key, expected } => write!(f, "`{key}` is not {expected}"),
        }
    }
}

impl Serialize for Damage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(super) enum Entry<'a> {
    Trace(Trace<'a>),
    Sample(Submission<'a>, Option<Author<'a>>),
    /// The record of a confirmation, a refusal or an effect, which has nothing to judge.
    Audit,
}

/// One document to judge.
#[derive(Clone, Copy)]
pub(super) struct Submission<'a> {
    pub(super) answer: Answer<'a>,
    pub(super) expected: Option<Value<'a>>,
    pub(super) recorded: Option<Recorded>,
    /// Whether no later answer took its place, as after a fallback. If one did, its label counts only for its author.
    pub(super) is_final: bool,
}

/// What produced an answer.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Author<'a> {
    pub(super) version: &'a str,
    pub(super) prompt: Option<u64>,
    pub(super) model: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(super) enum Answer<'a> {
    /// A sample's data, known to be no deeper than any judge allows.
    Parsed(Value<'a>),
    Json(&'a str),
    Reply(&'a str),
    WrappedReply(&'a str),
    /// The provider gave no whole answer. Holds the attempt's code.
    Withheld(&'static str),
}

/// The verdict that a document had when it was recorded, or that a sample is marked with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Recorded {
    Valid,
    Invalid,
    BrokeARule,
    /// It changed valid values of the answer before it, which no judge of one document can see.
    ChangedValidValues,
}

pub(super) struct Trace<'a> {
    /// A call that only offered tools has none.
    pub(super) contract: Option<&'a str>,
    pub(super) version: &'a str,
    pub(super) prompt: Option<u64>,
    pub(super) state: Option<&'a str>,
    pub(super) expected: Option<Value<'a>>,
    model: Option<&'a str>,
    is_wrapped: bool,
    attempts: Items<'a>,
}

pub(super) struct Attempt<'a> {
    pub(super) outcome: Outcome<'a>,
    pub(super) model: Option<&'a str>,
    /// The list of its issues, if it broke a rule.
    pub(super) rule_issues: Option<Value<'a>>,
    /// Whether the record has its text.
    pub(super) has_text: bool,
    pub(super) input_tokens: u64,
    pub(super) output_tokens: u64,
}

pub(super) enum Outcome<'a> {
    Answered(Submission<'a>),
    /// There was a reply to judge, and it was not kept.
    NotCaptured,
    /// The request failed, the model called tools, or the reply was paused and resumed.
    NoAnswer,
}

/// The values under some keys of an object, found in one pass.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pick<'a, const N: usize>(object: Value<'a>, keys: [&str; N]) -> [Option<Value<'a>>; N] {
    let mut found = [None; N];
    if let View::Object(members) = object.view() {
        for (key, value) in members {
            if let Some(index) = keys.iter().position(|&wanted| wanted == key) {
                found[index] = Some(value);
            }
        }
    }
    found
}

/// A data frame writes null for each key that only other lines have.
fn given(value: Option<Value<'_>>) -> Option<Value<'_>> {
    value.filter(|value| !value.is_null())
}

/// A whole number, also as `310.0`, which is how a data frame writes it back.
fn count(value: Option<Value<'_>>, key: &'static str) -> Result<Option<u64>, Damage> {
    let spelt = |literal| Some(Decimal::new(literal)).filter(Decimal::is_integer)?.floor().try_into().ok();
    let read =
        |value| if let View::Number(literal) = value { literal.parse().ok().or_else(|| spelt(literal)) } else { None };
    given(value).map(|value| read(value.view()).ok_or(Damage::BadKey { key, expected: "a count" })).transpose()
}

fn text<'a>(value: Option<Value<'a>>, key: &'static str) -> Result<Option<&'a str>, Damage> {
    given(value).map(|value| value.as_str().ok_or(Damage::BadKey { key, expected: "a string" })).transpose()
}

fn flag(value: Option<Value<'_>>, key: &'static str) -> Result<Option<bool>, Damage> {
    match given(value).map(Value::view) {
        None => Ok(None),
        Some(View::Bool(flag)) => Ok(Some(flag)),
        Some(_) => Err(Damage::BadKey { key, expected: "true or false" }),
    }
}

fn has_changed_valid_values(attempt: Value<'_>) -> bool {
    let Some(View::Array(mut issues)) = attempt.get("issues").map(Value::view) else { return false };
    issues.any(|issue| issue.get("rule").and_then(Value::as_str) == Some(UNCHANGED_RULE))
}

fn is_paused(attempt: Value<'_>) -> bool {
    let Some(View::Array(mut reasons)) = attempt.get(FINISH_REASONS).map(Value::view) else { return false };
    reasons.any(|reason| reason.as_str() == Some("CONTINUATION"))
}

impl<'a> Entry<'a> {
    pub(super) fn of(line: Value<'a>) -> Result<Self, Damage> {
        let [format, reply, data, expected, valid, wrapped, model, prompt] =
            pick(line, ["driftlock_trace", "reply", "data", "expected", "valid", "wrapped", "model", "prompt"]);
        let is_wrapped = || Ok(flag(wrapped, "wrapped")? == Some(true));
        match count(format, "driftlock_trace")? {
            Some(2..=TRACE_FORMAT) if given(line.get("event")).is_some() => return Ok(Self::Audit),
            Some(1..=TRACE_FORMAT) => return Trace::of(line, is_wrapped()?).map(Self::Trace),
            Some(format @ 1..) => return Err(Damage::NewerFormat(format)),
            Some(0) => return Err(Damage::BadKey { key: "driftlock_trace", expected: "the number of a format" }),
            None => {}
        }
        let recorded = flag(valid, "valid")?.map(|is_valid| if is_valid { Recorded::Valid } else { Recorded::Invalid });
        let (answer, expected) = match (text(reply, "reply")?, data) {
            // Beside a reply, a valid sample's data is what the reply has to give.
            (Some(reply), _) => (
                Answer::of_reply(reply, is_wrapped()?),
                expected.or(data.filter(|_| recorded != Some(Recorded::Invalid))),
            ),
            (None, Some(data)) => (Answer::Parsed(data), expected),
            (None, None) if reply.is_some() => return Err(Damage::BadKey { key: "reply", expected: "a string" }),
            (None, None) => return Err(Damage::UnknownKind),
        };
        // Other tools keep the prompt's text under the same key, which is no damage.
        let revision = prompt.map(|prompt| prompt.get("revision").unwrap_or(prompt));
        let (prompt, model) = (count(revision, "prompt").unwrap_or_default(), model.and_then(Value::as_str));
        let author = (prompt.is_some() || model.is_some()).then_some(Author { version: "", prompt, model });
        Ok(Self::Sample(Submission { answer, expected, recorded, is_final: true }, author))
    }
}

impl<'a> Answer<'a> {
    fn of_reply(reply: &'a str, is_wrapped: bool) -> Self {
        if is_wrapped { Self::WrappedReply(reply) } else { Self::Reply(reply) }
    }
}

impl<'a> Trace<'a> {
    fn of(record: Value<'a>, is_wrapped: bool) -> Result<Self, Damage> {
        let [contract, version, prompt, model, attempts, state, expected] =
            pick(record, ["contract", "version", "prompt", REQUEST_MODEL, "attempts", "state", "expected"]);
        let Some(View::Array(attempts)) = attempts.map(Value::view) else {
            return Err(Damage::BadKey { key: "attempts", expected: "a list" });
        };
        Ok(Self {
            contract: text(contract, "contract")?,
            version: text(version, "version")?.unwrap_or_default(),
            prompt: count(prompt.and_then(|prompt| prompt.get("revision")), "revision")?,
            state: state.and_then(Value::as_str),
            expected: given(expected),
            model: model.and_then(Value::as_str),
            is_wrapped,
            attempts,
        })
    }

    pub(super) fn attempts(&self) -> Result<Vec<Attempt<'a>>, Damage> {
        let count = self.attempts.clone().count();
        let read = |(index, recorded)| {
            let attempt = self.attempt(recorded)?;
            // A later attempt has the whole reply, of which this is only the start.
            let is_resumed = index + 1 < count && is_paused(recorded);
            Ok(if is_resumed { Attempt { outcome: Outcome::NoAnswer, ..attempt } } else { attempt })
        };
        let mut attempts = self.attempts.clone().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        self.label(&mut attempts);
        Ok(attempts)
    }

    /// Gives the call's label to each model's last answer. An answer that was asked for again never reached the program.
    fn label(&self, attempts: &mut [Attempt<'a>]) {
        let mut later_model = None;
        for attempt in attempts.iter_mut().rev() {
            if let Outcome::Answered(submission) = &mut attempt.outcome {
                submission.expected = self.expected.filter(|_| later_model != Some(attempt.model));
                submission.is_final = later_model.replace(attempt.model).is_none();
            }
        }
    }

    /// What to judge of an attempt. For a reply that had only parts, it is the whole answer with those in place.
    fn answer(&self, attempt: Value<'a>, reply: Option<&'a str>) -> Result<Option<Answer<'a>>, Damage> {
        let [code, parts, merged, wrapped] = pick(attempt, ["code", "parts", "merged", "wrapped"]);
        let is_wrapped = flag(wrapped, "wrapped")?.unwrap_or(self.is_wrapped);
        Ok(match (text(merged, "merged")?, given(parts)) {
            (Some(json), _) => Some(Answer::Json(json)),
            (None, Some(_)) if code.and_then(Value::as_str) == Some("syntax") => {
                reply.and(Some(Answer::Withheld("syntax")))
            }
            (None, Some(_)) => reply.and(Some(Answer::Withheld("schema"))),
            (None, None) => reply.map(|reply| Answer::of_reply(reply, is_wrapped)),
        })
    }

    fn attempt(&self, attempt: Value<'a>) -> Result<Attempt<'a>, Damage> {
        let [code, reply, input, output, issues, provider, asked, answering] = pick(
            attempt,
            ["code", "reply", INPUT_TOKENS, OUTPUT_TOKENS, "issues", PROVIDER, REQUEST_MODEL, RESPONSE_MODEL],
        );
        // An attempt names its provider only after a fallback, when the record's model is no longer its own.
        let first_model = self.model.filter(|_| given(provider).is_none());
        let model = asked.and_then(Value::as_str).or(first_model).or_else(|| answering?.as_str());
        let rule_issues = issues.filter(|_| code.and_then(Value::as_str) == Some("rule"));
        let reply = text(reply, "reply")?;
        let submission = |answer, recorded| {
            Outcome::Answered(Submission { answer, expected: None, recorded: Some(recorded), is_final: true })
        };
        let answer = self.answer(attempt, reply)?;
        let judged = |recorded| answer.map_or(Outcome::NotCaptured, |answer| submission(answer, recorded));
        let outcome = match code.and_then(Value::as_str).unwrap_or_default() {
            "accepted" => judged(Recorded::Valid),
            "syntax" | "schema" => judged(Recorded::Invalid),
            "rule" if has_changed_valid_values(attempt) => judged(Recorded::ChangedValidValues),
            "rule" => judged(Recorded::BrokeARule),
            "tool_calls" | "text" | "transient_error" | "provider_error" => Outcome::NoAnswer,
            code => {
                let withheld = ["refusal", "blocked", "cut_off", "empty"].into_iter().find(|&known| known == code);
                let unknown = Damage::BadKey { key: "code", expected: "the code of an attempt" };
                submission(Answer::Withheld(withheld.ok_or(unknown)?), Recorded::Invalid)
            }
        };
        let [input_tokens, output_tokens] =
            [count(input, INPUT_TOKENS)?, count(output, OUTPUT_TOKENS)?].map(Option::unwrap_or_default);
        Ok(Attempt { outcome, model, rule_issues, has_text: reply.is_some(), input_tokens, output_tokens })
    }
}
