//! What gives a document its verdict: a schema, and perhaps the program's own rules and migrations.

use driftlock::low_level::{read_reply_with, read_wrapped_reply, schema_of};
use driftlock::{Contract, Issue, Limits, Rejection, Repair, VersionError};
use driftlock_core::limits::WIDEST;
use driftlock_core::table::Node;
use driftlock_core::text::{Document, Value};

use super::field_counts::FieldCounter;
use super::line::{Answer, Line, Recorded, Submission};
use crate::recovery::UNCHANGED_RULE;

/// Turns a valid answer into the final value, both as JSON.
type Transform<'a> = Box<dyn Fn(&str, &Line<'_>) -> Result<String, VersionError> + Sync + 'a>;

/// One side of a [`Replay`](super::Replay).
pub struct Judge<'a> {
    pub(super) title: String,
    contract: Option<&'a str>,
    pub(super) root: Node<'a>,
    /// The schema of what the step gives, which is what labels are about.
    pub(super) final_root: Node<'a>,
    step: Option<Transform<'a>>,
    /// Whether the step is the program's own, and so may be what found a recorded reply to break a rule.
    pub(super) has_rules: bool,
    pub(super) counter: FieldCounter<'a>,
}

pub(super) enum Verdict {
    Valid(Vec<Repair>),
    Invalid { is_parsed: bool, failures: Vec<FailureKind> },
}

/// A kind of failure at a path. Nothing in it comes from a document.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FailureKind {
    pub(super) path: String,
    pub(super) code: &'static str,
    pub(super) rule: Option<&'static str>,
}

impl<'a> Judge<'a> {
    /// Reads each document as a `T`. A reply that a rule refused when it was recorded stays invalid.
    #[must_use]
    pub fn contract<T: Contract + 'a>() -> Self {
        Self { has_rules: false, ..Self::with(|value: T, _| Ok::<_, Rejection>(value)) }
    }

    /// Reads each document as a `T`, and hands it to the program's own rules or migrations.
    ///
    /// A document is valid if `step` gives a value. That value is the one that is held against a
    /// sample's expected value, and whose nulls and enum values are counted.
    ///
    /// ```
    /// use driftlock::{Contract, Rules};
    /// use driftlock_llm::replay::Judge;
    ///
    /// /// Each line of the file has the customer's letter beside the reply.
    /// fn judge<T: Contract>(rules: &Rules<T, str>) -> Judge<'_> {
    ///     Judge::with(|value: T, line| rules.check(&value, line.text_of("letter").unwrap_or("")).map(|_| value))
    /// }
    /// ```
    #[must_use]
    pub fn with<T: Contract + 'a, U: Contract + 'a, E: Into<VersionError> + 'a>(
        step: impl Fn(T, &Line<'_>) -> Result<U, E> + Sync + 'a,
    ) -> Self {
        let step =
            move |json: &str, line: &Line<'_>| Ok(step(T::from_json(json)?, line).map_err(E::into)?.to_json()?);
        let [from, to] = [schema_of::<T>().table().title, schema_of::<U>().table().title];
        Self {
            title: if from == to { from.to_owned() } else { format!("{from} as {to}") },
            contract: Some(T::NAME),
            root: schema_of::<T>(),
            final_root: schema_of::<U>(),
            step: Some(Box::new(step)),
            has_rules: true,
            counter: FieldCounter::of(schema_of::<U>()),
        }
    }

    /// Judges by a schema that has no generated type.
    #[doc(hidden)]
    #[must_use]
    pub fn schema(root: Node<'a>, contract: Option<&'a str>) -> Self {
        Self {
            title: root.table().title.to_owned(),
            contract,
            root,
            final_root: root,
            step: None,
            has_rules: false,
            counter: FieldCounter::of(root),
        }
    }

    /// Gives it another name in reports than the contract's name and version.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    pub(super) fn contract_name(&self) -> Option<&'a str> {
        self.contract
    }

    pub(super) fn limits(&self) -> Limits {
        self.root.table().limits
    }

    /// Judges a document, and shows the final value of a valid one to `accept`.
    pub(super) fn judge(
        &self,
        submission: &Submission<'_>,
        line: &Line<'_>,
        accept: impl FnOnce(Value<'_>),
    ) -> Verdict {
        let rule = match submission.recorded {
            // Only rules can overturn what a rule has found.
            Some(Recorded::BrokeARule) if !self.has_rules => None,
            Some(Recorded::ChangedValidValues) => Some(UNCHANGED_RULE),
            _ => return self.judge_answer(submission.answer, line, accept),
        };
        match self.judge_answer(submission.answer, line, |_| {}) {
            Verdict::Valid(_) => {
                Verdict::Invalid { is_parsed: true, failures: vec![FailureKind::at_root("rule", rule)] }
            }
            invalid @ Verdict::Invalid { .. } => invalid,
        }
    }

    fn judge_answer(&self, answer: Answer<'_>, line: &Line<'_>, accept: impl FnOnce(Value<'_>)) -> Verdict {
        let finish = |value: Value<'_>| self.finish(value, line, accept);
        let outcome = match answer {
            Answer::Parsed(value) if value.source().len() <= self.limits().max_bytes() && self.root.accepts(value) => {
                Ok((finish(value), Vec::new()))
            }
            Answer::Parsed(value) => self.root.read_json(value.source(), finish).map(|done| (done, Vec::new())),
            Answer::Json(json) => self.root.read_json(json, finish).map(|done| (done, Vec::new())),
            Answer::Reply(raw) => read_reply_with(self.root, raw, finish).map(|reply| (reply.value, reply.repairs)),
            Answer::WrappedReply(raw) => read_wrapped_reply(self.root, raw)
                .and_then(|reply| Ok((self.root.read_json(&reply.value, finish)?, reply.repairs))),
            Answer::Withheld(code) => {
                return Verdict::Invalid { is_parsed: false, failures: vec![FailureKind::at_root(code, None)] };
            }
        };
        match outcome {
            Ok((Ok(()), repairs)) => Verdict::Valid(repairs),
            Ok((Err(error), _)) => Verdict::Invalid { is_parsed: true, failures: FailureKind::of_step(&error) },
            Err(rejection) => {
                let is_parsed = !rejection.issues().iter().any(|issue| issue.code().is_syntax());
                Verdict::Invalid { is_parsed, failures: FailureKind::of(&rejection) }
            }
        }
    }

    fn finish(&self, value: Value<'_>, line: &Line<'_>, accept: impl FnOnce(Value<'_>)) -> Result<(), VersionError> {
        match &self.step {
            Some(step) => {
                let json = step(value.source(), line)?;
                accept(Document::parse(&json, &WIDEST).expect("`to_json` writes JSON").root());
            }
            None => accept(value),
        }
        Ok(())
    }
}

impl FailureKind {
    fn at_root(code: &'static str, rule: Option<&'static str>) -> Self {
        Self { path: String::new(), code, rule }
    }

    /// Each kind of failure once, however many items of a list have it.
    fn of(rejection: &Rejection) -> Vec<Self> {
        let kind = |issue: &Issue| Self { path: issue.schema_path(), code: issue.code().as_str(), rule: issue.rule() };
        let mut failures: Vec<_> = rejection.issues().iter().map(kind).collect();
        failures.sort_unstable();
        failures.dedup();
        failures
    }

    fn of_step(error: &VersionError) -> Vec<Self> {
        match *error {
            VersionError::Invalid(ref rejection) => Self::of(rejection),
            VersionError::Declined { rule, .. } => vec![Self::at_root("migration", Some(rule))],
            _ => vec![Self::at_root("migration", None)],
        }
    }
}
