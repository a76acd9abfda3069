//! Rules beyond the schema: those that compare fields, or need the request.

mod findings;
mod runtime_enums;

use std::fmt;

use driftlock_core::provider::RUNTIME_ENUM;
use driftlock_core::rejection::BuildIssue;

pub use self::findings::Findings;
pub use self::runtime_enums::RuntimeEnums;
use crate::codec::decode_unlocated;
use crate::contract::quotes::{Quote, locate};
use crate::{Code, Contract, Export, Issue, Rejection, Repair, Reply, Route, reply};

type Rule<T, C> = Box<dyn Fn(&T, &C, &mut Findings<'_>) + Send + Sync>;
type Source<C> = Box<dyn Fn(&C) -> &str + Send + Sync>;
type List<C> = Box<dyn Fn(&C) -> Vec<String> + Send + Sync>;

/// What an answer `T` must satisfy besides its schema, given the request's context `C`.
///
/// It always holds the contract's `x-quotes`: a marked string must occur in its [source](Self::source).
/// In the same way, a string marked `x-runtime-enum` must be in its [list](Self::runtime_enum).
/// Rules run only on an answer that the schema accepts, and all of them run. Build it once, and share
/// it between threads.
///
/// ```
/// # use driftlock::{Contract, Route, Rules};
/// struct Request {
///     email: String,
///     credit: f64,
/// }
///
/// fn rules<Refund: Contract + 'static>(amount: fn(&Refund) -> f64) -> Rules<Refund, Request> {
///     Rules::<Refund, Request>::new().source("email", |request| &request.email).rule(
///         "within_credit",
///         move |refund, request, findings| {
///             if amount(refund) > request.credit {
///                 findings.report(Route::Review, "/amount", "at most the customer's credit", "more");
///             }
///         },
///     )
/// }
/// ```
pub struct Rules<T, C: ?Sized> {
    sources: Vec<(&'static str, Source<C>)>,
    lists: Vec<(&'static str, List<C>)>,
    checks: Vec<(&'static str, Rule<T, C>)>,
    revision: Option<u32>,
}

/// An answer that satisfies its schema and its [`Rules`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vetted<T> {
    /// The answer.
    pub value: T,
    /// What was mended in the reply.
    pub repairs: Vec<Repair>,
    /// Where each string marked `x-quotes` stands in its source, in the order of the answer.
    pub quotes: Vec<Quote>,
}

impl<T> Vetted<T> {
    fn of(Reply { value: (value, quotes), repairs }: Reply<(T, Vec<Quote>)>) -> Self {
        Self { value, repairs, quotes }
    }
}

/// The name by which issues know the built-in rule.
const QUOTES_RULE: &str = "x-quotes";

impl<T: Contract, C: ?Sized> Rules<T, C> {
    /// No rules but the contract's `x-quotes` and `x-runtime-enum`.
    #[must_use]
    pub fn new() -> Self {
        Self { sources: Vec::new(), lists: Vec::new(), checks: Vec::new(), revision: None }
    }

    /// Numbers this set of rules, so that a trace tells which one judged an answer. Raise it when a rule changes.
    #[must_use]
    pub fn with_revision(self, revision: u32) -> Self {
        Self { revision: Some(revision), ..self }
    }

    /// The number given to [`with_revision`](Self::with_revision).
    #[must_use]
    pub fn revision(&self) -> Option<u32> {
        self.revision
    }

    /// The name of each rule, in the order in which they run.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let marks = [T::QUOTING.map(|_| QUOTES_RULE), T::RUNTIME_ENUMS.map(|_| RUNTIME_ENUM)];
        marks.into_iter().flatten().chain(self.checks.iter().map(|&(name, _)| name))
    }

    /// Says where the context has the text that `"x-quotes": name` means.
    ///
    /// A quote from a source that was not given cannot be checked, and is sent to review. So is every answer while
    /// there is a source that the contract never quotes, since its mark may have been lost or misspelt.
    #[must_use]
    pub fn source(mut self, name: &'static str, text: impl Fn(&C) -> &str + Send + Sync + 'static) -> Self {
        self.sources.retain(|(known, _)| *known != name);
        self.sources.push((name, Box::new(text)));
        self
    }

    /// Says where the context has the values that `"x-runtime-enum": name` allows, such as a tenant's categories.
    ///
    /// A marked string has to equal one of them, letter for letter. One whose list was not given is sent to review. So
    /// is every answer while there is a list that the contract never names, since its mark may have been lost.
    #[must_use]
    pub fn runtime_enum<S: AsRef<str>>(
        mut self,
        name: &'static str,
        values: impl Fn(&C) -> &[S] + Send + Sync + 'static,
    ) -> Self {
        let list = move |context: &C| values(context).iter().map(|value| value.as_ref().to_owned()).collect();
        self.lists.retain(|(known, _)| *known != name);
        self.lists.push((name, Box::new(list)));
        self
    }

    /// The lists for one request.
    #[doc(hidden)]
    pub fn runtime_enums(&self, context: &C) -> RuntimeEnums {
        RuntimeEnums::new(self.lists.iter().map(|(name, list)| (*name, list(context))))
    }

    /// Adds a rule. Its issues have the code [`Code::Rule`], and `name` as their [`Issue::rule`].
    #[must_use]
    pub fn rule(
        mut self,
        name: &'static str,
        check: impl Fn(&T, &C, &mut Findings<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.checks.push((name, Box::new(check)));
        self
    }

    /// Reads a raw reply as [`Contract::from_reply`] does, and holds the answer against the rules.
    ///
    /// # Errors
    ///
    /// When `from_reply` refuses it, or it breaks a rule. Only in the second case does the rejection
    /// have a [`route`](Rejection::route). Positions refer to the raw reply.
    pub fn read(&self, raw: &str, context: &C) -> Result<Vetted<T>, Rejection> {
        reply::read(T::NODE, raw, |json| self.decode(json, context)).map(Vetted::of)
    }

    /// Reads the reply to a request for `export` as [`Export::read_reply`] does, and holds the answer against the rules.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_for(&self, export: Export<T>, raw: &str, context: &C) -> Result<Vetted<T>, Rejection> {
        if export.is_wrapped() {
            reply::read_wrapped(T::NODE, raw, |json| self.decode(json, context)).map(Vetted::of)
        } else {
            self.read(raw, context)
        }
    }

    /// Holds a value against the schema and the rules, and gives the places of its quotes.
    ///
    /// # Errors
    ///
    /// When it breaks either.
    pub fn check(&self, value: &T, context: &C) -> Result<Vec<Quote>, Rejection> {
        self.apply(value, &value.to_json()?, context)
    }

    /// Checks a value as [`check`](Self::check) does, but for the rules that are waived. Gives those that it breaks.
    #[doc(hidden)]
    pub fn check_waiving(&self, value: &T, context: &C, waived: &[String]) -> Result<Vec<&'static str>, Rejection> {
        let (_, mut issues) = self.findings(value, &value.to_json()?, context)?;
        let is_broken = |&rule: &&str| issues.iter().any(|issue| issue.rule() == Some(rule));
        let used: Vec<_> = self.names().filter(|rule| waived.iter().any(|own| own == rule)).filter(is_broken).collect();
        issues.retain(|issue| issue.rule().is_none_or(|rule| !used.contains(&rule)));
        if issues.is_empty() { Ok(used) } else { Err(T::NODE.reject(issues)) }
    }

    fn decode(&self, json: &str, context: &C) -> Result<(T, Vec<Quote>), Rejection> {
        let value = decode_unlocated(json, &T::LIMITS)?;
        self.apply(&value, json, context).map(|quotes| (value, quotes))
    }

    fn apply(&self, value: &T, json: &str, context: &C) -> Result<Vec<Quote>, Rejection> {
        let (quotes, issues) = self.findings(value, json, context)?;
        if issues.is_empty() { Ok(quotes) } else { Err(T::NODE.reject(issues)) }
    }

    fn findings(&self, value: &T, json: &str, context: &C) -> Result<(Vec<Quote>, Vec<Issue>), Rejection> {
        let table = T::NODE.table();
        let document = table.parse(json)?;
        let (mut quotes, mut issues) = (Vec::new(), Vec::new());
        let strings = T::QUOTING.map(|marks| marks.strings_in(document.root())).transpose()?.unwrap_or_default();
        for (quoted, found) in strings.iter().zip(locate(&strings, |source| self.text_of(source, context))) {
            match found {
                Ok(quote) => quotes.push(quote),
                Err(misquote) => issues.push(
                    misquote
                        .issue(quoted.source)
                        .under_rule(QUOTES_RULE, misquote.route())
                        .at(quoted.value.span().start, &quoted.path, |key| table.mentions(key))
                        .quoting(quoted.value.source()),
                ),
            }
        }
        let marks = T::QUOTING.map_or(&[][..], |quoting| quoting.sources);
        for (source, _) in self.sources.iter().filter(|(source, _)| marks.iter().all(|(_, own)| own != source)) {
            let expected = format!("a contract with `\"x-quotes\": \"{source}\"`, since the rules have that source");
            let issue = Issue::new(Code::Misquote, expected, "one that never quotes it");
            issues.push(issue.under_rule(QUOTES_RULE, Route::Review));
        }
        issues.extend(self.runtime_enums(context).issues::<T>(document.root())?);
        for (rule, check) in &self.checks {
            check(value, context, &mut Findings { rule, table, answer: document.root(), issues: &mut issues });
        }
        // If the limit on issues drops some, the one that decides the route must stay.
        issues.sort_by_key(|issue| std::cmp::Reverse(issue.route()));
        Ok((quotes, issues))
    }

    fn text_of<'c>(&self, source: &str, context: &'c C) -> Option<&'c str> {
        self.sources.iter().find(|(name, _)| *name == source).map(|(_, text)| text(context))
    }
}

impl<T: Contract, C: ?Sized> Default for Rules<T, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, C: ?Sized> fmt::Debug for Rules<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.checks.iter().map(|(name, _)| name)).finish()
    }
}
