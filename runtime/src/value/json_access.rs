//! Looking into a [`Json`].

use std::collections::BTreeMap;
use std::ops::Index;

use super::{Json, Number};

impl Json {
    /// The value that a JSON Pointer such as `/items/0/id` leads to, if there is one.
    #[must_use]
    pub fn pointer(&self, pointer: &str) -> Option<&Self> {
        let mut steps = pointer.split('/');
        steps.next().filter(|start| start.is_empty())?;
        steps.try_fold(self, |value, step| match value.as_array() {
            // An index has no sign and no leading zero.
            Some(items) => items.get(step.parse().ok().filter(|index: &usize| index.to_string() == step)?),
            None => value.get(&step.replace("~1", "/").replace("~0", "~")),
        })
    }

    /// Whether this is null.
    #[must_use]
    pub const fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The value, if this is `true` or `false`.
    #[must_use]
    pub const fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if this is one.
    #[must_use]
    pub const fn as_number(&self) -> Option<&Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// The value, if this is an integer that an `i64` holds.
    #[must_use]
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.to_integer()
    }

    /// The value, if this is an integer that a `u64` holds.
    #[must_use]
    pub fn as_u64(&self) -> Option<u64> {
        self.as_number()?.to_integer()
    }

    /// The nearest `f64`, if this is a number within its range.
    #[must_use]
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number()?.to_f64()
    }

    /// The items, if this is an array.
    #[must_use]
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The members, if this is an object.
    #[must_use]
    pub fn as_object(&self) -> Option<&BTreeMap<String, Self>> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// Takes the members, if this is an object. They are what a generated field holds for an object of any keys.
    #[must_use]
    pub fn into_object(self) -> Option<BTreeMap<String, Self>> {
        if let Self::Object(members) = self { Some(members.into()) } else { None }
    }
}

/// Gives null if there is no such key, since a document must not cause a panic. [`Json::get`] tells the two apart.
impl<K: AsRef<str> + ?Sized> Index<&K> for Json {
    type Output = Self;

    fn index(&self, key: &K) -> &Self {
        self.get(key.as_ref()).unwrap_or(&Self::Null)
    }
}

/// Gives null if there is no such item. [`Json::pointer`] tells the two apart.
impl Index<usize> for Json {
    type Output = Self;

    fn index(&self, index: usize) -> &Self {
        self.as_array().and_then(|items| items.get(index)).unwrap_or(&Self::Null)
    }
}
