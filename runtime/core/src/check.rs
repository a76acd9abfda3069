//! From text to a verdict: parsing, validating and masking put together.

use crate::rejection::{BuildIssue, BuildRejection};
use crate::table::{Keyword, Node, NodeId, Table, Types};
use crate::text::{Document, Malformed, Step, Syntax, Value};
use crate::validate::Validator;
use crate::{Issue, MASK, Rejection};

impl Node<'_> {
    /// Checks a text against this schema.
    ///
    /// # Errors
    ///
    /// When the text is not JSON or breaks the schema.
    pub fn validate(self, text: &str) -> Result<(), Rejection> {
        self.read_json(text, |_| ())
    }

    /// Checks a text against this schema, and lends its parsed form to `read`.
    ///
    /// # Errors
    ///
    /// When the text is not JSON or breaks the schema.
    pub fn read_json<R>(self, text: &str, read: impl FnOnce(Value<'_>) -> R) -> Result<R, Rejection> {
        self.check(text).map(|document| read(document.root())).map_err(|rejection| rejection.located_in(text))
    }

    /// Whether this schema accepts a value.
    #[must_use]
    pub fn accepts(self, value: Value<'_>) -> bool {
        Validator::within(self.table, value).accepts(self.id, value)
    }

    /// What is wrong with a value, for [`reject`](Self::reject). The paths start at the root of its document.
    #[inline]
    #[must_use]
    pub fn issues(self, value: Value<'_>) -> Vec<Issue> {
        Validator::new(self.table).issues(self.id, value)
    }

    /// Whether an object of this schema could have `value` under `key`, as far as that shows without its other members.
    #[must_use]
    pub fn admits_member(self, key: &str, value: Value<'_>) -> bool {
        judge_member(self.table, self.id, key, value).is_some()
    }

    /// Refuses a document of this schema. `issues` must not be empty, and what they show of marked values is masked.
    #[must_use]
    pub fn reject(self, mut issues: Vec<Issue>) -> Rejection {
        if self.table.has_marks() {
            issues = issues.into_iter().map(|issue| self.mask_issue(issue)).collect();
        }
        Rejection::new(self.table.title, issues, self.table.limits.max_issues())
    }

    /// A JSON text with the string [`MASK`] in place of each marked value. All else stays as it is written.
    ///
    /// The text need not satisfy the schema.
    ///
    /// # Errors
    ///
    /// When it is not JSON, or is past the limits.
    pub fn mask_json(self, text: &str) -> Result<String, Rejection> {
        let document = self.table.parse(text).map_err(|rejection| rejection.located_in(text))?;
        let (mut masked, mut copied) = (String::new(), 0);
        for value in self.marked_values(document.root()) {
            masked.extend([&text[copied..value.span().start], "\"", MASK, "\""]);
            copied = value.span().end;
        }
        Ok(masked + &text[copied..])
    }

    /// Parses a text and checks it against this schema.
    ///
    /// # Errors
    ///
    /// When the text is not JSON or breaks the schema. The issues have no lines until they are
    /// [located](BuildRejection::located_in).
    #[inline]
    pub fn check(self, text: &str) -> Result<Document<'_>, Rejection> {
        let document = self.table.parse(text)?;
        let issues = self.issues(document.root());
        if issues.is_empty() { Ok(document) } else { Err(self.reject(issues)) }
    }
}

impl Table<'_> {
    /// Takes bytes as the text of a document.
    ///
    /// # Errors
    ///
    /// When they are past the size limit, or are not UTF-8.
    pub fn text<'t>(&self, bytes: &'t [u8]) -> Result<&'t str, Rejection> {
        if bytes.len() > self.limits.max_bytes() {
            return Err(self.reject(Syntax::TooLarge.issue(&self.limits)));
        }
        str::from_utf8(bytes).map_err(|error| {
            let syntax = match error.error_len() {
                _ if Syntax::is_utf_16(bytes) => Syntax::Utf16,
                Some(_) => Syntax::NotUtf8,
                None => Syntax::CutOff,
            };
            let before = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            self.malformed(before, &Malformed { syntax, offset: before.len(), path: Vec::new() }).located_in(before)
        })
    }

    /// Parses a text within this schema's limits, and checks nothing else.
    ///
    /// # Errors
    ///
    /// When the text is not JSON or is past the limits. The issue has no line until it is
    /// [located](BuildRejection::located_in).
    #[inline]
    pub fn parse<'t>(&self, text: &'t str) -> Result<Document<'t>, Rejection> {
        Document::parse(text, &self.limits).map_err(|error| self.malformed(text, &error))
    }

    /// Refuses a document that could not be read. A marked map may stand anywhere in it, so undeclared keys are hidden.
    #[must_use]
    pub fn reject(&self, issue: Issue) -> Rejection {
        Rejection::new(self.title, vec![if self.has_marks() { issue.hiding_undeclared_keys() } else { issue }], 1)
    }

    /// Refuses a text that did not parse, and quotes it from the issue's offset on unless the schema has marks.
    #[must_use]
    pub fn reject_text(&self, issue: Issue, text: &str) -> Rejection {
        let rest = text.get(issue.offset()..).filter(|rest| !rest.is_empty());
        self.reject(match rest {
            Some(rest) => issue.quoting(if self.has_marks() { MASK } else { rest }),
            None => issue,
        })
    }

    #[cold]
    fn malformed(&self, text: &str, error: &Malformed) -> Rejection {
        let issue = error.syntax.issue(&self.limits).at(error.offset, &error.path, |key| self.mentions(key));
        if error.syntax == Syntax::TooLarge { self.reject(issue) } else { self.reject_text(issue, text) }
    }
}

/// Whether an object's schema evaluates `key`, or `None` if it cannot take this value there whatever else it has.
fn judge_member(table: &Table<'_>, object: NodeId, key: &str, value: Value<'_>) -> Option<bool> {
    let accepts = |node| table.node(node).accepts(value).then_some(true);
    let inner = |node| judge_member(table, node, key, value);
    let own = table.schemas_at(&[object], Step::Key(key));
    let (mut is_evaluated, mut unevaluated) = (own.into_iter().try_fold(false, |_, node| accepts(node))?, None);
    for keyword in table.keywords(object) {
        is_evaluated |= match *keyword {
            Keyword::Ref(node) => inner(node)?,
            Keyword::AllOf(nodes) => nodes.iter().try_fold(false, |any, &node| Some(any | inner(node)?))?,
            Keyword::AnyOf(union) | Keyword::OneOf(union) => {
                let mut objects = union.branches.iter().filter(|branch| branch.types.overlaps(Types::OBJECT));
                // Which of several branches holds is judged with the whole object.
                if let (Some(only), None) = (objects.next(), objects.next()) { inner(only.node)? } else { true }
            }
            Keyword::If { .. } | Keyword::DependentSchema(..) => true,
            Keyword::UnevaluatedProperties(rest) => {
                unevaluated = Some(rest);
                false
            }
            _ => false,
        };
    }
    unevaluated.filter(|_| !is_evaluated).map_or(Some(is_evaluated), accepts)
}
