//! One thing that is wrong with a document.

use std::borrow::Cow;
use std::fmt::{self, Write};

use super::{Code, Printable, Route};
use crate::text::{Position, Step};

/// One thing that is wrong with a document, and where.
///
/// Only [`value`](Self::value), and undeclared keys in [`path`](Self::path), come from the document.
/// `Display` and `Debug` leave both out.
#[derive(Clone, PartialEq, Eq)]
pub struct Issue {
    code: Code,
    path: String,
    steps: Vec<Step>,
    /// The path with undeclared keys hidden, if it has any.
    masked_path: Option<String>,
    expected: Cow<'static, str>,
    found: Cow<'static, str>,
    suggestion: Option<String>,
    value: Option<String>,
    pub(super) offset: usize,
    pub(super) position: Option<Position>,
    rule: Option<(&'static str, Route)>,
}

/// How many bytes of a value an issue keeps.
const EXCERPT_LENGTH: usize = 80;
/// How many steps a schema path has. Without a limit, a recursive schema would have no end of them.
const SCHEMA_PATH_DEPTH: usize = 16;

impl Issue {
    /// An issue at the root. Neither text may hold anything from the document.
    pub(crate) fn new(code: Code, expected: impl Into<Cow<'static, str>>, found: impl Into<Cow<'static, str>>) -> Self {
        Self {
            code,
            path: String::new(),
            steps: Vec::new(),
            masked_path: None,
            expected: expected.into(),
            found: found.into(),
            suggestion: None,
            value: None,
            offset: 0,
            position: None,
            rule: None,
        }
    }

    /// Places the issue. Keys for which `is_public` is false are hidden from logs.
    pub(crate) fn at(self, offset: usize, path: &[Step], is_public: impl Fn(&str) -> bool) -> Self {
        let has_secret = path.iter().any(|step| matches!(step, Step::Key(key) if !is_public(key)));
        Self {
            offset,
            path: pointer(path, |_| true),
            steps: path.to_vec(),
            masked_path: has_secret.then(|| pointer(path, is_public)),
            ..self
        }
    }

    pub(crate) fn suggesting(self, suggestion: Option<&str>) -> Self {
        Self { suggestion: suggestion.map(str::to_owned), ..self }
    }

    pub(crate) fn quoting(self, source: &str) -> Self {
        let (excerpt, rest) = source.split_at(source.floor_char_boundary(EXCERPT_LENGTH));
        Self { value: Some([excerpt, if rest.is_empty() { "" } else { "…" }].concat()), ..self }
    }

    /// Hides the value, and the enum value that it nearly spells.
    pub(crate) fn masked(self) -> Self {
        let suggestion = self.suggestion.filter(|_| self.code != Code::Enum);
        Self { value: self.value.map(|_| crate::MASK.to_owned()), suggestion, ..self }
    }

    pub(crate) fn unquoted(self) -> Self {
        Self { value: None, ..self }
    }

    pub(crate) fn located(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    pub(crate) fn under_rule(self, name: &'static str, route: Route) -> Self {
        Self { rule: Some((name, route)), ..self }
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    /// Where the issue is, as a JSON Pointer. For a missing or unknown key, it ends with that key.
    #[must_use]
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What kind of issue it is.
    #[must_use]
    pub fn code(&self) -> Code {
        self.code
    }

    /// The issue in a sentence, such as "expected at most 5, found a greater number".
    #[must_use]
    pub fn message(&self) -> String {
        let mut message = ["expected ", &self.expected, ", found ", &self.found].concat();
        if let Some(suggestion) = &self.suggestion {
            message.extend(["; did you mean `", suggestion, "`?"]);
        }
        message
    }

    /// What the schema asks for, such as "at most 5".
    #[must_use]
    pub fn expected(&self) -> &str {
        &self.expected
    }

    /// What kind of thing was there instead, such as "a string". [`value`](Self::value) has the thing itself.
    #[must_use]
    pub fn found(&self) -> &str {
        &self.found
    }

    /// The declared key or enum value that was probably meant.
    #[must_use]
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }

    /// The start of the offending text, as the document has it. It is [`MASK`](crate::MASK) if a
    /// value marked `x-sensitive` may be in it.
    #[must_use]
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// Where the issue is in the text, when text was read.
    #[must_use]
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// The name of the rule beyond the schema that found it, if one did.
    #[must_use]
    pub fn rule(&self) -> Option<&'static str> {
        self.rule.map(|(name, _)| name)
    }

    /// What that rule says should happen next.
    #[must_use]
    pub fn route(&self) -> Option<Route> {
        self.rule.map(|(_, route)| route)
    }

    /// The path with `*` for each key that the schema does not name.
    #[must_use]
    pub fn masked_path(&self) -> &str {
        self.masked_path.as_deref().unwrap_or(&self.path)
    }

    /// The path with `*` for each list index and each key that the schema does not name, such as
    /// `/lines/*/price`. Past 16 steps it ends in `/**`.
    ///
    /// It is spelt only with the schema's own words, so it can label a metric.
    #[must_use]
    pub fn schema_path(&self) -> String {
        let mut path = String::new();
        let steps = self.steps.iter().zip(self.masked_path().split('/').skip(1));
        for (depth, (step, token)) in (1..=SCHEMA_PATH_DEPTH).zip(steps) {
            let is_made_up = self.code == Code::UnknownKey && depth == self.steps.len();
            path.extend(["/", if is_made_up || step.as_key().is_none() { "*" } else { token }]);
        }
        if self.steps.len() > SCHEMA_PATH_DEPTH {
            path.push_str("/**");
        }
        path
    }

    pub(super) fn write_at(&self, path: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !path.is_empty() {
            write!(f, "{}: ", Printable(path))?;
        }
        write!(f, "{} [{}", Printable(&self.message()), self.code)?;
        if let Some((rule, route)) = self.rule {
            write!(f, " {}, {route}", Printable(rule))?;
        }
        if let Some(position) = self.position {
            write!(f, ", {position}")?;
        }
        f.write_char(']')
    }
}

/// A path as a JSON Pointer, with `*` for each key that is not to be shown.
pub fn pointer(path: &[Step], is_shown: impl Fn(&str) -> bool) -> String {
    let mut pointer = String::new();
    for step in path {
        pointer.push('/');
        match step {
            Step::Index(index) => pointer.push_str(itoa::Buffer::new().format(*index)),
            Step::Key(key) if !is_shown(key) => pointer.push('*'),
            Step::Key(key) if key.contains(['~', '/']) => pointer.push_str(&key.replace('~', "~0").replace('/', "~1")),
            Step::Key(key) => pointer.push_str(key),
        }
    }
    pointer
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_at(self.masked_path(), f)
    }
}

impl fmt::Debug for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Issue")
            .field("path", &self.masked_path())
            .field("code", &self.code)
            .field("message", &self.message())
            .field("position", &self.position)
            .finish_non_exhaustive()
    }
}
