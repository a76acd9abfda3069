//! The members of a raw JSON object.

use std::borrow::BorrowMut;
use std::collections::{BTreeMap, btree_map};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use super::Json;

type Members = BTreeMap<String, Json>;

/// What a [`Json::Object`] holds. It dereferences to a `BTreeMap<String, Json>`, and converts to and from one.
///
/// Where a schema leaves a value open, most programs never look inside. So an object that is read as a part of a
/// generated type is checked at once, and its map is built when it is first used.
///
/// ```
/// use driftlock::{Json, JsonObject};
///
/// let mut object = JsonObject::from_iter([("id".to_owned(), Json::from(7))]);
/// object.insert("paid".into(), true.into());
/// assert_eq!(Json::Object(object).to_string(), r#"{"id":7,"paid":true}"#);
/// ```
#[derive(Clone)]
pub struct JsonObject(Form);

enum Form {
    Built(Members),
    /// Behind `dyn`, clippy does not see the lock. It would call each type that has a `Json` inside a mutable key.
    Deferred(Box<dyn BorrowMut<Deferred> + Send + Sync + UnwindSafe + RefUnwindSafe>),
}

impl Clone for Form {
    fn clone(&self) -> Self {
        match self {
            Self::Built(members) => Self::Built(members.clone()),
            Self::Deferred(deferred) => Self::Deferred(Box::new(Deferred::clone((**deferred).borrow()))),
        }
    }
}

#[derive(Clone)]
struct Deferred {
    text: Box<str>,
    build: fn(&str) -> Members,
    members: OnceLock<Members>,
}

impl Deferred {
    fn get(&self) -> &Members {
        self.members.get_or_init(|| (self.build)(&self.text))
    }

    fn take(&mut self) -> Members {
        self.members.take().unwrap_or_else(|| (self.build)(&self.text))
    }
}

impl JsonObject {
    /// An object with no members.
    #[must_use]
    pub const fn new() -> Self {
        Self(Form::Built(BTreeMap::new()))
    }

    /// The object that `build` will make of `text`.
    #[inline]
    pub(crate) fn deferred(text: &str, build: fn(&str) -> Members) -> Self {
        Self(Form::Deferred(Box::new(Deferred { text: text.into(), build, members: OnceLock::new() })))
    }
}

impl Default for JsonObject {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for JsonObject {
    type Target = Members;

    fn deref(&self) -> &Members {
        match &self.0 {
            Form::Built(members) => members,
            Form::Deferred(deferred) => Deferred::get((**deferred).borrow()),
        }
    }
}

impl DerefMut for JsonObject {
    fn deref_mut(&mut self) -> &mut Members {
        if let Form::Deferred(deferred) = &mut self.0 {
            self.0 = Form::Built(Deferred::take((**deferred).borrow_mut()));
        }
        match &mut self.0 {
            Form::Built(members) => members,
            Form::Deferred(_) => unreachable!("it has just been built"),
        }
    }
}

impl From<Members> for JsonObject {
    fn from(members: Members) -> Self {
        Self(Form::Built(members))
    }
}

impl From<JsonObject> for Members {
    fn from(mut object: JsonObject) -> Self {
        std::mem::take(&mut *object)
    }
}

impl FromIterator<(String, Json)> for JsonObject {
    fn from_iter<I: IntoIterator<Item = (String, Json)>>(members: I) -> Self {
        Members::from_iter(members).into()
    }
}

impl IntoIterator for JsonObject {
    type Item = (String, Json);
    type IntoIter = btree_map::IntoIter<String, Json>;

    fn into_iter(self) -> Self::IntoIter {
        Members::from(self).into_iter()
    }
}

impl<'o> IntoIterator for &'o JsonObject {
    type Item = (&'o String, &'o Json);
    type IntoIter = btree_map::Iter<'o, String, Json>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'o> IntoIterator for &'o mut JsonObject {
    type Item = (&'o String, &'o mut Json);
    type IntoIter = btree_map::IterMut<'o, String, Json>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl PartialEq for JsonObject {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for JsonObject {}

impl Hash for JsonObject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for JsonObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
