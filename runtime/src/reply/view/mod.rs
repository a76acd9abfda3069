//! The typed view of an answer that is unfinished, or was refused.

mod parts;
mod slot;

pub use self::parts::{Entries, Items, Parts, Untyped, entries, items, untyped};
pub use self::slot::{Place, Slot, State, slot};
use crate::Issue;
use crate::text::Step;

/// The slot at a path.
pub(super) fn place_at<'v>(view: &'v mut dyn Parts, path: &[Step]) -> Option<&'v mut dyn Place> {
    let (last, above) = path.split_last()?;
    parts_at(view, above)?.place(last)
}

/// The inside of the value at a path.
pub(super) fn parts_at<'v>(view: &'v mut dyn Parts, path: &[Step]) -> Option<&'v mut dyn Parts> {
    path.iter().try_fold(view, |parts, step| parts.place(step)?.inside())
}

/// Marks each slot on a path as wrong, and gives the issue to the deepest that there is.
pub(super) fn spoil(mut view: &mut dyn Parts, path: &[Step], issue: Option<&Issue>) {
    for (index, step) in path.iter().enumerate() {
        let Some(place) = view.place(step) else { return };
        let goes_deeper =
            path.get(index + 1).is_some_and(|next| place.inside().and_then(|parts| parts.place(next)).is_some());
        place.spoil(issue.filter(|_| !goes_deeper));
        let Some(parts) = place.inside() else { return };
        view = parts;
    }
}
