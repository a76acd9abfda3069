//! A property that a document may leave out.

use std::ops::Deref;
use std::option;

/// A property whose key may be missing from the document.
///
/// A missing key and JSON `null` are different answers. `Option<T>` always stands for `null` under a key that is
/// present, so a property that may be either is an `Omittable<Option<T>>`. There is no `Default`, so leaving a key out
/// is always a visible choice.
///
/// | The property is | Its type | `{}` | `{"note": null}` |
/// |---|---|---|---|
/// | Required and nullable | `Option<T>` | refused | `None` |
/// | Optional | `Omittable<T>` | `Absent` | refused |
/// | Optional and nullable | `Omittable<Option<T>>` | `Absent` | `Present(None)` |
///
/// ```
/// use driftlock::Omittable;
///
/// /// An update can leave a note as it is, clear it or replace it.
/// fn apply(note: Option<String>, update: Omittable<Option<String>>) -> Option<String> {
///     update.unwrap_or(note)
/// }
///
/// let note = Some("ring twice".to_owned());
/// assert_eq!(apply(note.clone(), Omittable::Absent), note);
/// assert_eq!(apply(note, Omittable::Present(None)), None);
/// ```
///
/// It has the common methods of `Option`, and converts to one. There is no `From<Option<T>>`: were the key to become
/// nullable, the same `.into()` would send null where it used to leave the key out. Use
/// [`absent_if_none`](Self::absent_if_none).
///
/// A [`Consumer`](macro@crate::Consumer) that has no use for the difference can mark an `Option` field
/// `#[contract(absent_as_none)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Omittable<T> {
    /// The document does not have the key.
    Absent,
    /// The document has the key, with this value.
    Present(T),
}

impl<T> Omittable<T> {
    /// Reads `None` as a missing key, and `Some` as a present one.
    pub fn absent_if_none(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Self::Present)
    }

    /// Whether the key is missing.
    #[doc(alias = "is_none")]
    pub const fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// Whether the key is there, whatever its value.
    #[doc(alias = "is_some")]
    pub const fn is_present(&self) -> bool {
        !self.is_absent()
    }

    /// The value, or `None` if the key is missing.
    #[doc(alias = "into_option")]
    pub fn present(self) -> Option<T> {
        match self {
            Self::Absent => None,
            Self::Present(value) => Some(value),
        }
    }

    /// Borrows the value.
    pub const fn as_ref(&self) -> Omittable<&T> {
        match self {
            Self::Absent => Omittable::Absent,
            Self::Present(value) => Omittable::Present(value),
        }
    }

    /// Borrows the value mutably.
    pub const fn as_mut(&mut self) -> Omittable<&mut T> {
        match self {
            Self::Absent => Omittable::Absent,
            Self::Present(value) => Omittable::Present(value),
        }
    }

    /// Converts a present value, and leaves a missing key missing.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Omittable<U> {
        Omittable::absent_if_none(self.present().map(convert))
    }

    /// Whether the key is there, with a value that passes `test`.
    pub fn is_present_and(self, test: impl FnOnce(T) -> bool) -> bool {
        self.present().is_some_and(test)
    }

    /// Whether the key is missing, or has a value that passes `test`.
    pub fn is_absent_or(self, test: impl FnOnce(T) -> bool) -> bool {
        self.present().is_none_or(test)
    }

    /// Borrows what the value points to, such as the `str` of a `String`.
    pub fn as_deref(&self) -> Omittable<&T::Target>
    where
        T: Deref,
    {
        self.as_ref().map(Deref::deref)
    }

    /// The value, or `fallback` if the key is missing. A null stays null.
    pub fn unwrap_or(self, fallback: T) -> T {
        self.present().unwrap_or(fallback)
    }

    /// The value, or the result of `fallback` if the key is missing.
    pub fn unwrap_or_else(self, fallback: impl FnOnce() -> T) -> T {
        self.present().unwrap_or_else(fallback)
    }

    /// The value, or the type's default if the key is missing. That is never the schema's `default`.
    pub fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        self.present().unwrap_or_default()
    }

    /// The value.
    ///
    /// # Panics
    ///
    /// If the key is missing.
    #[track_caller]
    pub fn unwrap(self) -> T {
        self.expect("called `Omittable::unwrap()` on an absent key")
    }

    /// The value.
    ///
    /// # Panics
    ///
    /// If the key is missing, with `message`.
    #[track_caller]
    pub fn expect(self, message: &str) -> T {
        self.present().expect(message)
    }

    /// Converts a present value, or gives `fallback`.
    pub fn map_or<U>(self, fallback: U, convert: impl FnOnce(T) -> U) -> U {
        self.present().map_or(fallback, convert)
    }

    /// Converts a present value, or gives the result of `fallback`.
    pub fn map_or_else<U>(self, fallback: impl FnOnce() -> U, convert: impl FnOnce(T) -> U) -> U {
        self.present().map_or_else(fallback, convert)
    }

    /// Goes on to another key, such as one inside the value.
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Omittable<U>) -> Omittable<U> {
        self.map_or(Omittable::Absent, next)
    }

    /// Makes the key absent unless its value passes `test`.
    #[must_use]
    pub fn filter(self, test: impl FnOnce(&T) -> bool) -> Self {
        Self::absent_if_none(self.present().filter(test))
    }

    /// This if it is present, and otherwise `other`.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        self.or_else(|| other)
    }

    /// This if it is present, and otherwise the result of `other`.
    #[must_use]
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        self.map_or_else(other, Self::Present)
    }

    /// The value, or `error`.
    ///
    /// # Errors
    ///
    /// When the key is missing.
    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        self.present().ok_or(error)
    }

    /// The value, or the result of `error`.
    ///
    /// # Errors
    ///
    /// When the key is missing.
    pub fn ok_or_else<E>(self, error: impl FnOnce() -> E) -> Result<T, E> {
        self.present().ok_or_else(error)
    }

    /// Takes the value out, and leaves the key absent.
    #[expect(clippy::return_self_not_must_use, reason = "it is also a way to remove the key")]
    pub const fn take(&mut self) -> Self {
        std::mem::replace(self, Self::Absent)
    }

    /// Sets the value, and gives what was there before.
    #[expect(clippy::return_self_not_must_use, reason = "it is also a way to set the key")]
    pub const fn replace(&mut self, value: T) -> Self {
        std::mem::replace(self, Self::Present(value))
    }

    /// Borrows the value, which `make` supplies if the key is missing.
    pub fn get_or_insert_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.is_absent() {
            *self = Self::Present(make());
        }
        match self {
            Self::Present(value) => value,
            Self::Absent => unreachable!("it has just been set"),
        }
    }

    /// Borrows the value, which is the type's default if the key is missing.
    pub fn get_or_insert_default(&mut self) -> &mut T
    where
        T: Default,
    {
        self.get_or_insert_with(T::default)
    }

    /// The value if it is present. `list.iter().flatten()` goes through the items of an optional list.
    pub fn iter(&self) -> option::IntoIter<&T> {
        self.as_ref().into_iter()
    }

    /// The value if it is present, to be changed.
    pub fn iter_mut(&mut self) -> option::IntoIter<&mut T> {
        self.as_mut().into_iter()
    }
}

impl<T> Omittable<&T> {
    /// Clones a borrowed value.
    #[must_use]
    pub fn cloned(self) -> Omittable<T>
    where
        T: Clone,
    {
        self.map(T::clone)
    }

    /// Copies a borrowed value.
    #[must_use]
    pub fn copied(self) -> Omittable<T>
    where
        T: Copy,
    {
        self.map(|value| *value)
    }
}

impl<T, E> Omittable<Result<T, E>> {
    /// Moves the `Result` to the outside, as after a `map` that can fail.
    ///
    /// # Errors
    ///
    /// When the value is an error.
    pub fn transpose(self) -> Result<Omittable<T>, E> {
        self.present().transpose().map(Omittable::absent_if_none)
    }
}

impl<T> From<T> for Omittable<T> {
    fn from(value: T) -> Self {
        Self::Present(value)
    }
}

/// As [`Omittable::present`].
impl<T> From<Omittable<T>> for Option<T> {
    fn from(value: Omittable<T>) -> Self {
        value.present()
    }
}

impl<T> IntoIterator for Omittable<T> {
    type Item = T;
    type IntoIter = option::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.present().into_iter()
    }
}

impl<'a, T> IntoIterator for &'a Omittable<T> {
    type Item = &'a T;
    type IntoIter = option::IntoIter<&'a T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Omittable<T> {
    type Item = &'a mut T;
    type IntoIter = option::IntoIter<&'a mut T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
