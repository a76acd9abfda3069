//! Contracts that have a generated partial view.

use crate::Contract;
use crate::reply::view::Parts;
use crate::reply::{Mode, Stream, fill_view};

/// A contract with a typed view of an answer that is unfinished or was refused.
///
/// The build step implements it where the settings have `partial_view = true`. The view is a type
/// of its own, in the version's `partial` module, with a [`Slot`](crate::partial::Slot) for each
/// field. Nothing turns it into the finished value.
pub trait PartialView: Contract {
    /// The view.
    type Partial: Parts;

    /// Makes the view as it is before any text has come.
    #[doc(hidden)]
    const EMPTY_VIEW: fn() -> Self::Partial;

    /// Starts to read a reply in chunks, keeping the view up to date.
    #[must_use]
    fn stream_with_view(mode: Mode) -> Stream<Self, Self::Partial> {
        Stream::new(mode, Self::EMPTY_VIEW)
    }

    /// Shows which fields of a raw reply are valid, missing or wrong, so that a person can finish it.
    ///
    /// It shows the answer that [`from_reply`](Contract::from_reply) reports on. Where there is none,
    /// or there are two, every field is missing.
    #[must_use]
    fn view_of_reply(raw: &str) -> Self::Partial {
        let mut view = Self::EMPTY_VIEW();
        fill_view(Self::NODE, raw, &mut view);
        view
    }
}
