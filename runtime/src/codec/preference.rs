//! The variant for an object that several branches of an `anyOf` accept.

use std::borrow::Cow;
use std::cmp::Reverse;

use driftlock_core::text::{Cursor, Value, View};
use smallvec::SmallVec;

use super::{Decoded, Failed, Reader};

/// So many keys are quicker to scan than to search by halves, since most comparisons end at the lengths.
const FEW_KEYS: usize = 32;

/// The variants of a union that take objects. The discriminator goes first, then the number of an object's keys that
/// each declares, then their order.
#[derive(Clone, Copy)]
pub struct Preference<'a> {
    /// The key that OpenAPI's `discriminator` names.
    pub discriminator: Option<&'a str>,
    /// In schema order.
    pub candidates: &'a [Candidate<'a>],
    /// Whether each is a struct that reads just the keys that it declares as fields.
    pub are_structs: bool,
}

/// One variant of a [`Preference`].
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// Its index in the union.
    pub variant: usize,
    /// The sorted keys that it declares. A variant that is a union itself has several lists, of which the best counts.
    pub keys: &'a [&'a [&'a str]],
    /// The values of the discriminator that select it.
    pub labels: &'a [&'a str],
}

impl Preference<'_> {
    /// The indices of the candidates for an object, best first.
    fn ranking(&self, object: Value<'_>) -> Vec<usize> {
        let View::Object(members) = object.view() else { return Vec::new() };
        let keys: Vec<_> = members.map(|(key, _)| key).collect();
        self.rank(&keys, self.discriminator.and_then(|key| object.get(key)?.as_str())).collect()
    }

    fn rank(&self, keys: &[impl AsRef<str>], label: Option<&str>) -> impl Iterator<Item = usize> {
        let has = |own: &[&str], key: &str| {
            if own.len() <= FEW_KEYS { own.contains(&key) } else { own.binary_search(&key).is_ok() }
        };
        let declared = |own: &&[&str]| keys.iter().filter(|key| has(own, key.as_ref())).count();
        let score = |candidate: &Candidate<'_>| {
            (label.is_some_and(|label| candidate.labels.contains(&label)), candidate.keys.iter().map(declared).max())
        };
        let mut ranking: SmallVec<[_; 8]> = self.candidates.iter().map(score).map(Reverse).zip(0..).collect();
        ranking.sort_unstable();
        ranking.into_iter().map(|(_, index)| index)
    }

    /// The one candidate that a label selects.
    fn selected(&self, label: &str) -> Option<usize> {
        let mut selected = (0..self.candidates.len()).filter(|&index| self.candidates[index].labels.contains(&label));
        selected.next().filter(|_| selected.next().is_none())
    }
}

impl Reader<'_> {
    /// Reads the object that comes next as the best candidate that accepts it. `attempt` tries the variant with an index.
    ///
    /// It fails when no other variant should be tried.
    pub(super) fn best_fit<T>(
        &mut self,
        preference: &Preference<'_>,
        mut attempt: impl FnMut(&mut Self, usize) -> Decoded<Option<T>>,
    ) -> Decoded<Option<T>> {
        let mut attempt = |input: &mut Self, index: usize| attempt(input, preference.candidates[index].variant);
        if let Some(guide) = &self.guide {
            let ranking = preference.ranking(guide.document.value_at(self.cursor.at));
            return self.first_fit(ranking, &mut attempt);
        }

        // Two shortcuts spare most objects the look at all their keys.
        let label = preference.discriminator.and_then(|key| self.tag(key).ok());
        let selected = label.as_ref().and_then(|label| preference.selected(label));
        let quick = if preference.are_structs && preference.discriminator.is_none() {
            // None can do better than the first that declares every key.
            let outer = self.closed_depth.replace(self.depth_left);
            let outcome = self.first_fit(0..preference.candidates.len(), &mut attempt);
            self.closed_depth = outer;
            outcome
        } else {
            self.first_fit(selected, &mut attempt)
        };
        if let Some(value) = quick? {
            return Ok(Some(value));
        }

        let mut ahead = self.cursor;
        let keys = keys_of(&mut ahead);
        self.charge(ahead.at - self.cursor.at)?;
        let keys = keys.ok_or(Failed)?;
        let ranking = preference.rank(&keys, label.as_deref());
        self.first_fit(ranking.filter(|&index| Some(index) != selected), &mut attempt)
    }

    fn first_fit<T>(
        &mut self,
        indices: impl IntoIterator<Item = usize>,
        attempt: &mut impl FnMut(&mut Self, usize) -> Decoded<Option<T>>,
    ) -> Decoded<Option<T>> {
        for index in indices {
            if let Some(value) = attempt(self, index)? {
                return Ok(Some(value));
            }
            if self.unrepresentable.is_some() {
                // The schema may well accept what the Rust type could not hold, and then no lesser variant may have it.
                self.give_up();
                return Err(Failed);
            }
        }
        Ok(None)
    }
}

fn keys_of<'a>(cursor: &mut Cursor<'a>) -> Option<SmallVec<[Cow<'a, str>; 16]>> {
    let (mut keys, mut separator) = (SmallVec::new(), b'{');
    while cursor.eat(separator) && cursor.peek() == b'"' {
        keys.push(cursor.string().ok()?);
        cursor.eat(b':').then_some(())?;
        cursor.skip_value().ok()?;
        separator = b',';
    }
    Some(keys)
}
