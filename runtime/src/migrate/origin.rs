//! Where a value came from that a migration filled.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;

use driftlock_core::text::Step;

/// Who gave a value that the old document did not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    /// A language model was asked.
    Model,
    /// The program derived or chose it.
    Rule,
    /// The person whom the document is about, or who sent it.
    User,
    /// A person who checks documents.
    Reviewer,
}

impl Origin {
    /// The origin that has this name in a stamped document.
    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Model, Self::Rule, Self::User, Self::Reviewer].into_iter().find(|origin| origin.as_str() == name)
    }

    /// A value with this origin, as a migration's rule returns it.
    pub fn gave<T>(self, value: T) -> Filled<T> {
        Filled { value, origin: self }
    }

    /// Its name in a stamped document.
    #[must_use]
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Rule => "rule",
            Self::User => "user",
            Self::Reviewer => "reviewer",
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A value and its origin. [`Origin::gave`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filled<T> {
    pub(super) value: T,
    pub(super) origin: Origin,
}

/// What a rule returns for a missing value: the value with its origin, or why there is none.
pub type Fill<T> = Result<Filled<T>, Box<dyn Error + Send + Sync>>;

/// What a rule returns for a value that the other version has no place for: `Ok(())` lets it go.
pub type Consent = Result<(), Box<dyn Error + Send + Sync>>;

/// The origins of a document's filled values, by JSON Pointer.
///
/// ```
/// use driftlock::{Origin, Origins};
///
/// let mut origins = Origins::new();
/// origins.set("/address", Origin::Reviewer);
/// assert_eq!(origins.get("/address/city"), Some(Origin::Reviewer));
/// assert_eq!(origins.get("/summary"), None);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Origins(pub(super) BTreeMap<String, Origin>);

/// It leaves out the paths, which may hold the keys of a map that is marked `x-sensitive`.
impl fmt::Debug for Origins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Origins").field(&self.0.values()).finish()
    }
}

impl Origins {
    /// No value was filled.
    #[must_use]
    pub const fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// The origin of the value at `path`, or of the nearest one around it. `None` for the producer's own values.
    #[must_use]
    pub fn get(&self, path: &str) -> Option<Origin> {
        let mut holders = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
        holders.find_map(|path| self.0.get(path).copied())
    }

    /// Records the origin of the whole value at `path`.
    pub fn set(&mut self, path: &str, origin: Origin) {
        // `0` is the character after `/`.
        self.0.extract_if(format!("{path}/")..format!("{path}0"), |_, _| true).for_each(drop);
        self.0.insert(path.to_owned(), origin);
    }

    /// Each filled path with its origin.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Origin)> {
        self.0.iter().map(|(path, &origin)| (path.as_str(), origin))
    }

    /// Whether no value was filled.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The origins at and below one value. Going further down never reads the path so far again, however long it is.
#[derive(Clone, Copy)]
pub(super) struct OriginScope<'o> {
    own: Option<Origin>,
    /// Sorted by path.
    below: &'o [(&'o str, Origin)],
    /// The length of the value's own path, with which all of those start.
    depth: usize,
}

impl<'o> OriginScope<'o> {
    /// The scope of a whole document, from its sorted origins.
    pub(super) fn root(all: &'o [(&'o str, Origin)]) -> Self {
        Self { own: None, below: all, depth: 0 }.narrowed("")
    }

    pub(super) fn inner(self, step: Step<&str>) -> Self {
        if self.below.is_empty() {
            return Self { own: None, ..self };
        }
        let mut spelt = String::new();
        step.push_to(&mut spelt);
        self.narrowed(&spelt)
    }

    fn narrowed(self, step: &str) -> Self {
        let rest = |entry: &(&'o str, Origin)| &entry.0[self.depth..];
        // `0` is the character after `/`.
        let [own, start, end] = ["", "/", "0"]
            .map(|end| [step, end].concat())
            .map(|limit| self.below.partition_point(|entry| rest(entry) < &*limit));
        let own = self.below.get(own).filter(|entry| rest(entry) == step).map(|entry| entry.1);
        Self { own, below: &self.below[start..end], depth: self.depth + step.len() }
    }

    pub(super) fn own(self) -> Option<Origin> {
        self.own
    }

    /// Each origin, with its path from the value.
    pub(super) fn entries(self) -> impl Iterator<Item = (&'o str, Origin)> {
        let below = self.below.iter().map(move |&(path, origin)| (&path[self.depth..], origin));
        self.own.map(|origin| ("", origin)).into_iter().chain(below)
    }
}
