//! Tells a stream that its reader gave up on from one that the provider dropped.

use driftlock::{Contract, Export, Mode, Rejection};
use driftlock_core::provider::WRAPPER_KEY;
use driftlock_core::text::Document;

use super::body::LIMITS;
use super::ends_early;

/// Why no reply that starts with `text` could be accepted, if that is settled.
pub(super) fn rejection<T: Contract>(export: Export<T>, text: &str, mode: Mode) -> Option<Rejection> {
    let answer = if export.is_wrapped() { inside_wrapper(export, text)? } else { text };
    // A reply that is all JSON so far is no draft. `[THINK]`, or a remark after the answer, is not all JSON.
    let is_json =
        text.trim_start().starts_with(['{', '[']) && (ends_early(text) || Document::parse(text, &LIMITS).is_ok());
    let mut stream = T::stream(if is_json { Mode::Bare } else { mode });
    stream.push(answer);
    if stream.is_doomed() { stream.finish().err() } else { None }
}

/// What follows `{"value":`, unless the reply is whole and valid, since then the wrapper's end is no fault.
fn inside_wrapper<T: Contract>(export: Export<T>, text: &str) -> Option<&str> {
    after_wrapper(text).filter(|_| export.read_reply(text).is_err())
}

/// What follows `{"value":` at the start of a text.
pub(crate) fn after_wrapper(text: &str) -> Option<&str> {
    let opening = ["{", "\"", WRAPPER_KEY, "\"", ":"];
    opening.iter().try_fold(text, |rest, token| rest.trim_start().strip_prefix(token))
}
