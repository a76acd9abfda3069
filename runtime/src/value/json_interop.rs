//! [`Json`] to and from other types, and as text.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};
use std::str::FromStr;

use driftlock_core::text::push_quoted;
use serde_core::ser::Error;
use serde_json::{Map, Value};

use super::{Json, Number};
use crate::Rejection;

macro_rules! from_integers {
    ($($integer:ty)+) => {$(
        impl From<$integer> for Json {
            fn from(value: $integer) -> Self {
                Number::from(value).into()
            }
        }

        impl PartialEq<$integer> for Json {
            fn eq(&self, other: &$integer) -> bool {
                self.as_number().is_some_and(|number| number.eq(&Number::from(*other)))
            }
        }
    )+};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! equal_texts {
    ($($text:ty),+) => {$(
        impl PartialEq<$text> for Json {
            fn eq(&self, other: &$text) -> bool {
                self.as_str() == Some(other)
            }
        }
    )+};
}

equal_texts!(str, &str, String);

impl PartialEq<bool> for Json {
    fn eq(&self, other: &bool) -> bool {
        self.as_bool() == Some(*other)
    }
}

/// `None` is null.
impl<T: Into<Self>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Self>> From<Vec<T>> for Json {
    fn from(items: Vec<T>) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Json {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl<T: Clone + Into<Self>> From<&[T]> for Json {
    fn from(items: &[T]) -> Self {
        items.to_vec().into()
    }
}

macro_rules! from_maps {
    ($([$($generics:tt)*] $map:ty),+) => {$(
        impl<$($generics)*> From<$map> for Json {
            fn from(members: $map) -> Self {
                Self::Object(members.into_iter().map(|(key, value)| (key, value.into())).collect())
            }
        }
    )+};
}

from_maps!([T: Into<Self>] BTreeMap<String, T>, [T: Into<Self>, H] HashMap<String, T, H>, [] Map<String, Value>);

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => value.into(),
            Value::Number(number) => Number::of_literal(&number.to_string()).into(),
            Value::String(content) => content.into(),
            Value::Array(items) => items.into(),
            Value::Object(members) => members.into(),
        }
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        value.clone().into()
    }
}

/// Fails for a number that a `Value` would change, such as an integer past `u64`, and past
/// [`Limits::STANDARD`](crate::Limits::STANDARD).
impl TryFrom<&Json> for Value {
    type Error = serde_json::Error;

    fn try_from(json: &Json) -> serde_json::Result<Self> {
        // serde rounds a fraction of up to 17 digits to the nearest `f64`.
        let value = serde_json::to_value(json)?;
        if Json::from(&value) == *json { Ok(value) } else { Err(Error::custom("a `Value` would round a number")) }
    }
}

/// Fails as the conversion of a `&Json` does.
impl TryFrom<Json> for Value {
    type Error = serde_json::Error;

    fn try_from(json: Json) -> serde_json::Result<Self> {
        Self::try_from(&json)
    }
}

impl FromStr for Json {
    type Err = Rejection;

    fn from_str(text: &str) -> Result<Self, Rejection> {
        Self::from_json(text)
    }
}

/// Compact JSON, or with `{:#}` indented by two spaces.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(self, f.alternate().then_some(0), f)
    }
}

/// `depth` is the level of indentation, if there is any.
fn write(json: &Json, depth: Option<usize>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match json {
        Json::Null => f.write_str("null"),
        Json::Bool(value) => write!(f, "{value}"),
        Json::Number(number) => f.write_str(number.as_str()),
        Json::String(content) => write_quoted(content, f),
        Json::Array(items) => write_all(['[', ']'], items.iter().map(|item| (None, item)), depth, f),
        Json::Object(members) => {
            write_all(['{', '}'], members.iter().map(|(key, value)| (Some(&**key), value)), depth, f)
        }
    }
}

fn write_all<'j>(
    [open, close]: [char; 2],
    entries: impl Iterator<Item = (Option<&'j str>, &'j Json)>,
    depth: Option<usize>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let new_line = |depth: Option<usize>, f: &mut fmt::Formatter<'_>| {
        depth.map_or(Ok(()), |depth| write!(f, "\n{}", "  ".repeat(depth)))
    };
    let (inner, mut is_empty) = (depth.map(|depth| depth + 1), true);
    f.write_char(open)?;
    for (key, value) in entries {
        f.write_str(if std::mem::take(&mut is_empty) { "" } else { "," })?;
        new_line(inner, f)?;
        if let Some(key) = key {
            write_quoted(key, f)?;
            f.write_str(if depth.is_some() { ": " } else { ":" })?;
        }
        write(value, inner, f)?;
    }
    new_line(depth.filter(|_| !is_empty), f)?;
    f.write_char(close)
}

fn write_quoted(content: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut quoted = String::new();
    push_quoted(&mut quoted, content);
    f.write_str(&quoted)
}
