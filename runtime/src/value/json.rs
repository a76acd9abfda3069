//! Raw JSON, for values that a schema leaves open.

use std::fmt;
use std::hash::{Hash, Hasher};

use driftlock_core::text::{Decimal, nearest_f64};
use smallvec::SmallVec;

use super::JsonObject;

/// Any JSON value, with numbers that keep every digit.
///
/// Generated types use it where a schema allows any value, as for the undeclared keys of an open object. Unlike
/// `serde_json::Value`, it refuses a repeated key and never rounds a [`Number`]. An object's keys are written back
/// sorted. It converts from a `serde_json::Value` with `From`, and to one with `TryFrom`.
///
/// ```
/// use driftlock::Json;
///
/// let order = Json::from_json(r#"{"state": "paid", "id": 123456789012345678901234567890}"#)?;
/// assert_eq!(order["state"], "paid");
/// assert_eq!(order.to_json()?, r#"{"id":123456789012345678901234567890,"state":"paid"}"#);
///
/// let Some(Json::Number(id)) = order.get("id") else { panic!("no number") };
/// assert_eq!(id.to_integer::<u64>(), None);
/// # Ok::<(), driftlock::Rejection>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Json {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(Number),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object.
    Object(JsonObject),
}

impl Json {
    /// The value under `key`, if this is an object that has it.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Object(members) = self { members.get(key) } else { None }
    }

    /// The content, if this is a string.
    #[must_use]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(content) = self { Some(content) } else { None }
    }
}

macro_rules! json_from {
    ($($source:ty => $variant:ident,)+) => {$(
        impl From<$source> for Json {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+};
}

json_from! { bool => Bool, Number => Number, &str => String, &String => String, String => String, }

/// A JSON number, exactly as it was written. `4` and `4.0` are equal.
#[derive(Clone)]
pub struct Number(SmallVec<[u8; 16]>);

impl Number {
    /// `literal` has to follow JSON's grammar.
    #[inline]
    pub(crate) fn of_literal(literal: &str) -> Self {
        Self(SmallVec::from_slice(literal.as_bytes()))
    }

    /// The shortest literal for a float, unless it is NaN or infinite.
    #[must_use]
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then(|| Self::of_literal(zmij::Buffer::new().format_finite(value)))
    }

    /// The literal.
    #[must_use]
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    /// The value, if it is an integer that `T` can hold.
    #[must_use]
    pub fn to_integer<T: TryFrom<i128>>(&self) -> Option<T> {
        self.decimal().to_i128()?.try_into().ok()
    }

    /// The nearest `f64`, unless the number is past its range.
    #[must_use]
    pub fn to_f64(&self) -> Option<f64> {
        Some(nearest_f64(self.as_str())).filter(|value| value.is_finite())
    }

    fn decimal(&self) -> Decimal<'_> {
        Decimal::new(self.as_str())
    }
}

impl<T: itoa::Integer> From<T> for Number {
    fn from(value: T) -> Self {
        Self::of_literal(itoa::Buffer::new().format(value))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.decimal() == other.decimal()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.decimal().hash(state);
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Number").field(&self.as_str()).finish()
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
