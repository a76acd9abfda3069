//! Constraints that depend only on which keys an object has, as in `"oneOf": [{"required": ["a"]}, ...]`.

/// A condition on the keys of a struct, which its decoder can judge from what it has seen.
#[derive(Clone, Copy, Debug)]
pub struct KeyRule<'a> {
    /// The keys that it names and the struct does not list. They are numbered after the listed ones.
    pub unlisted: &'a [&'a str],
    /// What has to hold.
    pub term: KeyTerm<'a>,
}

impl KeyRule<'_> {
    /// The most keys, listed or not, that a rule can number.
    pub const MAX_KEYS: usize = u128::BITS as usize;
}

/// A part of a [`KeyRule`].
#[derive(Clone, Copy, Debug)]
pub enum KeyTerm<'a> {
    /// The key with this number is present.
    Has(u32),
    /// The least and the greatest number of keys.
    Size(u32, u32),
    /// The least and the greatest number of the terms that hold.
    Among(u32, u32, &'a [Self]),
}

impl KeyTerm<'_> {
    /// Judges an object of `size` keys. `present` has a bit for each numbered key.
    #[must_use]
    pub fn holds(&self, present: u128, size: usize) -> bool {
        let (min, max, count) = match *self {
            Self::Has(key) => return present >> key & 1 == 1,
            Self::Size(min, max) => (min, max, size),
            Self::Among(min, max, terms) => (min, max, terms.iter().filter(|term| term.holds(present, size)).count()),
        };
        (min as usize..=max as usize).contains(&count)
    }
}
