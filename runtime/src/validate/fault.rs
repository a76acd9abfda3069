//! The words for each way to break a schema. None of them may come from the document.

use std::fmt::Display;

use super::walk::holds;
use crate::suggest::nearest;
use crate::table::{Bound, Keyword, Literal, NodeId, Table, Types};
use crate::text::{Step, Value, View};
use crate::{Code, Issue};

/// A broken rule, before any work is spent on words.
#[derive(Clone, Copy)]
pub(super) enum Fault<'a> {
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

impl Fault<'_> {
    pub(super) fn word(self, table: &Table<'_>, value: Value<'_>) -> Issue {
        let issue = match self {
            Self::MissingKey { key, because_of } => return missing_key(table, value, key, because_of),
            Self::UnknownKey { declared } => return unknown_key(table, value, declared),
            Self::Keyword(keyword) => broken_keyword(keyword, &value.view()),
            Self::BadKey(node) => {
                let broken = table.keywords(node).iter().find(|keyword| !holds(keyword, &value.view()));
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
                let expected = if count < min as usize { at_least(min, "item") } else { at_most(max, "item") };
                Issue::new(Code::Contains, format!("{expected} matching `contains`"), count.to_string())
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
        table.place(issue, value)
    }
}

fn missing_key(table: &Table<'_>, object: Value<'_>, key: &str, because_of: Option<&str>) -> Issue {
    let expected = match because_of {
        Some(other) => format!("the key `{key}` beside `{other}`"),
        None => format!("the key `{key}`"),
    };
    let mut path = object.path();
    path.push(Step::Key(key.to_owned()));
    Issue::new(Code::MissingKey, expected, "an object without it")
        .at(object.span().start, &path, |step| step == key || table.mentions(step))
}

fn unknown_key(table: &Table<'_>, value: Value<'_>, declared: &[(&str, NodeId)]) -> Issue {
    let key = value.key().as_str().unwrap_or_default();
    let suggestion = nearest(key, declared.iter().map(|&(name, _)| name));
    // A slip of a declared key tells no more than that key does.
    let is_public = |step: &str| (step == key && suggestion.is_some()) || table.mentions(step);
    Issue::new(Code::UnknownKey, "only the declared keys", "an unknown key")
        .suggesting(suggestion)
        .at(value.key().span().start, &value.path(), is_public)
        .quoting(value.source())
}

fn broken_keyword(keyword: &Keyword<'_>, value: &View<'_>) -> Issue {
    let size = || match value {
        View::String(text) => text.chars().count().to_string(),
        View::Array(items) => items.len().to_string(),
        View::Object(members) => members.len().to_string(),
        _ => String::new(),
    };
    match *keyword {
        Keyword::Type(types) => wrong_type(types, value),
        Keyword::Enum(literals) => not_listed(literals, value),
        Keyword::Minimum(bound) => out_of_range(Code::Minimum, bound, ["at least", "more than", "a smaller number"]),
        Keyword::Maximum(bound) => out_of_range(Code::Maximum, bound, ["at most", "less than", "a greater number"]),
        Keyword::MultipleOf(divisor) => {
            Issue::new(Code::MultipleOf, format!("a multiple of {divisor}"), "another number")
        }
        Keyword::MinLength(count) => Issue::new(Code::MinLength, at_least(count, "character"), size()),
        Keyword::MaxLength(count) => Issue::new(Code::MaxLength, at_most(count, "character"), size()),
        Keyword::MinItems(count) => Issue::new(Code::MinItems, at_least(count, "item"), size()),
        Keyword::MaxItems(count) => Issue::new(Code::MaxItems, at_most(count, "item"), size()),
        Keyword::MinProperties(count) => Issue::new(Code::MinProperties, at_least(count, "key"), size()),
        Keyword::MaxProperties(count) => Issue::new(Code::MaxProperties, at_most(count, "key"), size()),
        Keyword::Pattern(pattern) => {
            Issue::new(Code::Pattern, format!("text matching `{}`", pattern.source()), "other text")
        }
        Keyword::Format(format) => Issue::new(
            Code::Format,
            format!("text in the format `{}`, such as `{}`", format.name(), format.example()),
            "other text",
        ),
        Keyword::Not(_) => Issue::new(Code::Forbidden, "a value that `not` does not rule out", "one that it does"),
        _ => Issue::new(Code::Forbidden, "no value here", Types::of(value).to_string()),
    }
}

fn wrong_type(expected: Types, value: &View<'_>) -> Issue {
    let found = Types::of(value);
    if Types::NUMBER.contains(found) && expected.overlaps(Types::NUMBER) {
        Issue::new(Code::Type, expected.to_string(), "a number with a fraction or an exponent")
    } else {
        Issue::new(Code::Type, expected.to_string(), found.to_string())
    }
}

fn not_listed(literals: &[Literal<'_>], value: &View<'_>) -> Issue {
    let mut expected = String::from(match literals {
        [] => "no value",
        [_] => "",
        _ => "one of ",
    });
    for (index, literal) in literals.iter().take(LISTED).enumerate() {
        expected.push_str(if index == 0 { "" } else { ", " });
        literal.push_to(&mut expected);
    }
    if literals.len() > LISTED {
        expected = format!("{expected} and {} more", literals.len() - LISTED);
    }
    match value {
        View::String(text) => Issue::new(Code::Enum, expected, "another string")
            .suggesting(nearest(text, literals.iter().filter_map(Literal::as_str))),
        _ => Issue::new(Code::Enum, expected, "another value"),
    }
}

fn out_of_range(code: Code, bound: Bound<'_>, [inclusive, exclusive, beyond]: [&'static str; 3]) -> Issue {
    if bound.is_exclusive {
        Issue::new(code, format!("{exclusive} {}", bound.literal), "a number that is not")
    } else {
        Issue::new(code, format!("{inclusive} {}", bound.literal), beyond)
    }
}

fn at_least(count: u32, unit: &str) -> String {
    counted("at least", count, unit)
}

fn at_most(count: u32, unit: &str) -> String {
    counted("at most", count, unit)
}

fn counted(relation: impl Display, count: u32, unit: &str) -> String {
    format!("{relation} {count} {unit}{}", if count == 1 { "" } else { "s" })
}
