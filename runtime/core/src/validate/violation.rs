//! The words for each way to break a schema. None of them may come from the document.

use std::collections::HashSet;

use crate::rejection::BuildIssue;
use crate::suggest::nearest;
use crate::table::{Bound, Keyword, Literal, NodeId, Table, Types, holds, walked_keyword};
use crate::text::{Step, Value, View};
use crate::{Code, Issue};

/// A way in which a value breaks its schema. It becomes an [`Issue`] only if it is reported.
#[derive(Clone, Copy)]
pub(super) enum Violation<'a> {
    Keyword(&'a Keyword<'a>),
    /// Reported at the object.
    MissingKey {
        key: &'a str,
        because_of: Option<&'a str>,
    },
    /// Reported at the member's value.
    UnknownKey {
        declared: &'a [(&'a str, NodeId)],
    },
    /// Reported at the key, with the schema that it breaks.
    BadKey(NodeId),
    Repeats {
        first: usize,
    },
    Contains {
        min: u32,
        max: u32,
        count: usize,
    },
    NoMatch {
        branches: usize,
    },
    SeveralMatches,
}

/// How many keys or values a message lists.
const LISTED: usize = 12;

const AT_LEAST: &str = "at least";
const AT_MOST: &str = "at most";

impl Table<'_> {
    /// Gives an issue the offset and the path of a value, and quotes the value.
    #[must_use]
    pub fn issue_at(&self, issue: Issue, value: Value<'_>) -> Issue {
        issue.along(value.span().start, || value.steps(), |key| self.mentions(key)).quoting(value.source())
    }
}

impl Violation<'_> {
    pub(super) fn to_issue(self, table: &Table<'_>, value: Value<'_>) -> Issue {
        let issue = match self {
            Self::MissingKey { key, because_of } => return missing_key(table, value, key, because_of),
            Self::UnknownKey { declared } => return unknown_key(table, value, declared),
            Self::Keyword(keyword) => broken_keyword(keyword, &value.view()),
            Self::BadKey(node) => {
                let broken = table.keywords(node).iter().find(|keyword| !holds(keyword, value, &value.view()));
                let expected = broken
                    .map(|keyword| format!("a key that is {}", broken_keyword(keyword, &value.view()).expected()));
                Issue::new(
                    Code::PropertyNames,
                    expected.unwrap_or("a key that `propertyNames` allows".into()),
                    "another key",
                )
            }
            Self::Repeats { first } => {
                Issue::new(Code::UniqueItems, "items that all differ", format!("a repeat of item {first}"))
            }
            Self::Contains { min, max, count } => {
                let (relation, limit) = if count < min as usize { (AT_LEAST, min) } else { (AT_MOST, max) };
                miscounted(Code::Contains, (relation, limit, "item"), " matching `contains`", count)
            }
            Self::NoMatch { branches } => Issue::new(
                Code::NoMatch,
                format!("a value that fits one of {branches} alternatives"),
                "one that fits none",
            ),
            Self::SeveralMatches => {
                Issue::new(Code::SeveralMatches, "a value that fits exactly one alternative", "one that fits several")
            }
        };
        table.issue_at(issue, value)
    }
}

/// One issue for the violations of several alternatives by one value. None if they all ask the same.
pub(super) fn either(violations: &[Violation<'_>], table: &Table<'_>, value: Value<'_>) -> Option<Issue> {
    let lists = violations.iter().map(|violation| match *violation {
        Violation::Keyword(&Keyword::Enum(literals)) => Some(literals),
        _ => None,
    });
    if let Some(mut lists) = lists.collect::<Option<Vec<_>>>() {
        lists.dedup_by(|later, earlier| std::ptr::eq(*later, *earlier));
        let mut literals = lists.concat();
        let mut seen = HashSet::new();
        literals.retain(|literal| literal.as_str().is_none_or(|label| seen.insert(label)));
        let is_news = literals.len() > lists.first()?.len();
        return is_news.then(|| Violation::Keyword(&Keyword::Enum(&literals)).to_issue(table, value));
    }
    let (mut types, mut wishes) = (Some(Types::NONE), Vec::new());
    for violation in violations {
        types = match *violation {
            Violation::Keyword(&Keyword::Type(own)) => types.map(|types| types.or(own)),
            // Only a walk of their parts finds the words for these.
            Violation::Keyword(walked_keyword!()) | Violation::UnknownKey { .. } => return None,
            _ => None,
        };
        let wish = violation.to_issue(table, value).expected().to_owned();
        if !wishes.contains(&wish) {
            wishes.push(wish);
        }
        if wishes.len() > LISTED {
            return Some(Violation::NoMatch { branches: violations.len() }.to_issue(table, value));
        }
    }
    (wishes.len() > 1).then(|| match types {
        Some(types) => Violation::Keyword(&Keyword::Type(types)).to_issue(table, value),
        None => {
            table.issue_at(Issue::new(Code::NoMatch, wishes.join(", or "), "a value that fits no alternative"), value)
        }
    })
}

fn missing_key(table: &Table<'_>, object: Value<'_>, key: &str, because_of: Option<&str>) -> Issue {
    let expected: &[_] = match because_of {
        Some(other) => &["the key `", key, "` beside `", other, "`"],
        None => &["the key `", key, "`"],
    };
    let path = || object.steps().chain([Step::Key(key)]);
    Issue::pieced(Code::MissingKey, expected, "an object without it")
        .along(object.span().start, path, |step| step == key || table.mentions(step))
}

fn unknown_key(table: &Table<'_>, value: Value<'_>, declared: &[(&str, NodeId)]) -> Issue {
    let key = value.key().as_str().unwrap_or_default();
    let suggestion = nearest(key, declared.iter().map(|&(name, _)| name));
    // A typo of a declared key tells no more than that key does.
    let is_public = |step: &str| (step == key && suggestion.is_some()) || table.mentions(step);
    Issue::new(Code::UnknownKey, "only the declared keys", "an unknown key")
        .suggesting(suggestion)
        .along(value.key().span().start, || value.steps(), is_public)
        .quoting(value.source())
}

#[expect(clippy::unnested_or_patterns, reason = "the nested pattern is a macro")]
fn broken_keyword(keyword: &Keyword<'_>, value: &View<'_>) -> Issue {
    let sized = |code, relation, limit| {
        let (unit, size) = match value {
            View::String(text) => ("character", text.chars().count()),
            View::Array(items) => ("item", items.len()),
            View::Object(members) => ("key", members.len()),
            _ => Default::default(),
        };
        miscounted(code, (relation, limit, unit), "", size)
    };
    match *keyword {
        Keyword::Type(types) => wrong_type(types, value),
        Keyword::Enum(literals) => not_listed(literals, value),
        Keyword::Minimum(bound) => out_of_range(Code::Minimum, bound, [AT_LEAST, "more than", "a smaller number"]),
        Keyword::Maximum(bound) => out_of_range(Code::Maximum, bound, [AT_MOST, "less than", "a greater number"]),
        Keyword::MultipleOf(divisor) => Issue::pieced(Code::MultipleOf, &["a multiple of ", divisor], "another number"),
        Keyword::MinLength(count) => sized(Code::MinLength, AT_LEAST, count),
        Keyword::MaxLength(count) => sized(Code::MaxLength, AT_MOST, count),
        Keyword::MinItems(count) => sized(Code::MinItems, AT_LEAST, count),
        Keyword::MaxItems(count) => sized(Code::MaxItems, AT_MOST, count),
        Keyword::MinProperties(count) => sized(Code::MinProperties, AT_LEAST, count),
        Keyword::MaxProperties(count) => sized(Code::MaxProperties, AT_MOST, count),
        Keyword::Pattern(pattern) => {
            Issue::pieced(Code::Pattern, &["text matching `", pattern.source(), "`"], "other text")
        }
        Keyword::Format(format) => Issue::pieced(
            Code::Format,
            &["text in the format `", format.name(), "`, such as `", format.example(), "`"],
            "other text",
        ),
        Keyword::Not(_) => Issue::new(Code::Forbidden, "a value that `not` does not rule out", "one that it does"),
        Keyword::Never | walked_keyword!() => {
            Issue::new(Code::Forbidden, "no value here", Types::of(value).to_string())
        }
    }
}

fn wrong_type(expected: Types, value: &View<'_>) -> Issue {
    let found = |text: &mut String| match Types::of(value) {
        found if Types::NUMBER.contains(found) && expected.overlaps(Types::NUMBER) => {
            text.push_str("a number with a fraction or an exponent");
        }
        found => found.push_to(text),
    };
    Issue::written(Code::Type, |text| expected.push_to(text), found)
}

fn not_listed(literals: &[Literal<'_>], value: &View<'_>) -> Issue {
    let expected = |text: &mut String| {
        text.push_str(match literals {
            [] => "no value",
            [_] => "",
            _ => "one of ",
        });
        for (index, literal) in literals.iter().take(LISTED).enumerate() {
            text.push_str(if index == 0 { "" } else { ", " });
            literal.push_to(text);
        }
        if literals.len() > LISTED {
            text.extend([" and ", itoa::Buffer::new().format(literals.len() - LISTED), " more"]);
        }
    };
    let (found, suggestion) = match value {
        View::String(text) => ("another string", nearest(text, literals.iter().filter_map(Literal::as_str))),
        _ => ("another value", None),
    };
    Issue::written(Code::Enum, expected, |text| text.push_str(found)).suggesting(suggestion)
}

fn out_of_range(code: Code, bound: Bound<'_>, [inclusive, exclusive, beyond]: [&'static str; 3]) -> Issue {
    let (relation, found) = if bound.is_exclusive { (exclusive, "a number that is not") } else { (inclusive, beyond) };
    Issue::pieced(code, &[relation, " ", bound.literal], found)
}

/// Reads as in "expected at least 2 items, found 1".
fn miscounted(code: Code, (relation, limit, unit): (&str, u32, &str), qualifier: &str, count: usize) -> Issue {
    let (mut expected, mut found) = (itoa::Buffer::new(), itoa::Buffer::new());
    let plural = if limit == 1 { "" } else { "s" };
    Issue::pieced(code, &[relation, " ", expected.format(limit), " ", unit, plural, qualifier], found.format(count))
}
