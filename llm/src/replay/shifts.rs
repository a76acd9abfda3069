//! How null rates and enum shares differ between two sets of valid documents.

use std::collections::HashMap;

use serde::Serialize;

use super::figures::{Field, Rate};

/// A change in how often one place has one value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shift {
    /// The place.
    pub path: String,
    /// `null` or an enum's value, as JSON text.
    pub value: String,
    /// On the side that is compared against.
    pub before: Rate,
    /// On the side that is judged.
    pub after: Rate,
}

impl Shift {
    /// From -1 to 1.
    #[must_use]
    pub fn difference(&self) -> f64 {
        self.after.fraction().unwrap_or(0.0) - self.before.fraction().unwrap_or(0.0)
    }
}

/// The shifts at the places that both sides have, the greatest first.
pub(super) fn between(before: &[Field], after: &[Field]) -> Vec<Shift> {
    let earlier: HashMap<_, _> = before.iter().map(|field| (&field.path, field)).collect();
    let pairs = after.iter().filter_map(|field| Some((*earlier.get(&field.path)?, field)));
    let mut shifts: Vec<_> = pairs.flat_map(|(before, after)| of_field(before, after)).collect();
    shifts.retain(|shift| shift.difference() != 0.0);
    shifts.sort_by(|left, right| right.difference().abs().total_cmp(&left.difference().abs()));
    shifts
}

fn of_field(before: &Field, after: &Field) -> Vec<Shift> {
    // A side without shares is no enum, or is masked: nothing is known of its values.
    let has_shares = !before.shares.is_empty() && !after.shares.is_empty();
    let [old, new] = [before, after].map(|field| {
        let shares = field.shares.iter().filter(|_| has_shares).map(|share| (share.value.as_str(), share.rate));
        field.nulls.map(|nulls| ("null", nulls)).into_iter().chain(shares).collect::<Vec<_>>()
    });
    let [old_rates, new_rates] = [&old, &new].map(|rates| rates.iter().copied().collect::<HashMap<_, _>>());
    let rate = |field: &Field, known: Option<&Rate>| {
        let any = field.nulls.or(field.shares.first().map(|share| share.rate)).unwrap_or_default();
        known.copied().unwrap_or(Rate { count: 0, ..any })
    };
    let values = new.iter().chain(old.iter().filter(|(value, _)| !new_rates.contains_key(value)));
    let shift = |&(value, _): &(&str, Rate)| Shift {
        path: after.path.clone(),
        value: value.to_owned(),
        before: rate(before, old_rates.get(value)),
        after: rate(after, new_rates.get(value)),
    };
    values.map(shift).collect()
}
