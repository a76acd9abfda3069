//! Constraints that depend only on which keys an object has, as in `"oneOf": [{"required": ["a"]}, ...]`.

/// A condition on the keys of a struct, which its decoder can judge from what it has seen.
#[derive(Clone, Copy, Debug)]
pub enum KeyRule<'a> {
    /// The field with this index, which is below [`FIELDS`](Self::FIELDS), is present.
    Has(u32),
    /// The least and the greatest number of keys.
    Size(u32, u32),
    /// The least and the greatest number of the rules that hold.
    Among(u32, u32, &'a [Self]),
}

impl KeyRule<'_> {
    /// The most fields that a struct with a rule has.
    pub const FIELDS: u32 = u128::BITS;

    /// Judges an object of `size` keys. `present` has a bit for each field.
    #[must_use]
    pub fn holds(&self, present: u128, size: usize) -> bool {
        let (min, max, count) = match *self {
            Self::Has(field) => return present >> field & 1 == 1,
            Self::Size(min, max) => (min, max, size),
            Self::Among(min, max, rules) => (min, max, rules.iter().filter(|rule| rule.holds(present, size)).count()),
        };
        (min as usize..=max as usize).contains(&count)
    }
}
