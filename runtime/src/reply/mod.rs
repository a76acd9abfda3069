//! Raw model replies: the answer is found and its syntax is mended, and then it is read as strict JSON.

mod find;
mod flaw;
mod input;
mod mend;
mod omission;
mod parts;
mod prose;
mod repair;
mod stream;
pub(crate) mod view;
mod wrapped;

use driftlock_core::rejection::BuildRejection;
use driftlock_core::table::Node;
use driftlock_core::text::{Document, Syntax, Value};

use self::find::{Answer, FastPath, find, is_an_echo, may_be_own_schema};
pub use self::repair::{Repair, RepairKind};
pub(crate) use self::stream::fill_view;
#[cfg(test)]
pub(crate) use self::stream::violations_of;
pub use self::stream::{Event, Item, Mode, Stream};
pub(crate) use self::wrapped::read_wrapped;
pub use self::wrapped::{from_wrapped_json, read_wrapped_reply};
use crate::codec::{Wire, decode_at, decode_carefully, decode_quickly, decode_unlocated};
use crate::{Json, Rejection};

/// A value read from a model's reply, and what had to be mended to get at it.
///
#[doc = include_str!("answer.md")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply<T> {
    /// The answer. It satisfies the contract.
    pub value: T,
    /// Each flaw, in the order of the text. A reply that is strict JSON has none.
    pub repairs: Vec<Repair>,
}

#[inline]
pub(crate) fn from_reply<T: Wire>(text: &str) -> Result<Reply<T>, Rejection> {
    if !may_be_own_schema(T::NODE, text)
        && let Some(value) = decode_quickly(text, &T::NODE.table().limits)
    {
        return Ok(Reply { value, repairs: Vec::new() });
    }
    from_flawed_reply(text)
}

/// Most flawed replies are good JSON in a wrapping, so the decoder gets the first value before the tokenizer does.
#[inline(never)]
fn from_flawed_reply<T: Wire>(text: &str) -> Result<Reply<T>, Rejection> {
    let limits = &T::NODE.table().limits;
    let mut decoded = None;
    let answer = answer(T::NODE, text, &mut |start| {
        // The decoder has just failed on a reply with no wrapping.
        let is_wrapped = start > 0 || !text.trim_ascii_end().ends_with(['}', ']']);
        let (value, end) = is_wrapped.then(|| decode_at(text, start, limits))??;
        decoded = Some((start, value));
        Some(end)
    })?;
    match decoded {
        Some((start, value)) if start == answer.start => Ok(Reply { value, repairs: answer.into_repairs(text) }),
        _ => answer.decode(T::NODE, text, |json| {
            // The quick pass would only fail on it again.
            if json == text.trim_ascii() { decode_carefully(json, limits) } else { decode_unlocated(json, limits) }
        }),
    }
}

/// Reads a raw reply against a schema. The value is the answer as strict JSON.
///
/// # Errors
///
/// When the reply has no one answer, or the answer breaks the schema.
pub fn read_reply(root: Node<'_>, text: &str) -> Result<Reply<String>, Rejection> {
    read_reply_with(root, text, |answer| answer.source().to_owned())
}

/// Reads a raw reply against a schema, and lends the parsed answer to `take`.
///
/// # Errors
///
/// When the reply has no one answer, or the answer breaks the schema.
pub fn read_reply_with<R>(
    root: Node<'_>,
    text: &str,
    take: impl FnOnce(Value<'_>) -> R,
) -> Result<Reply<R>, Rejection> {
    // A long list or object that is cut off would be parsed for nothing.
    let is_unclosed = text.starts_with(['{', '[']) && !text.trim_ascii_end().ends_with(['}', ']']);
    if !is_unclosed
        && !may_be_own_schema(root, text)
        && let Ok(document) = Document::parse(text, &root.table().limits)
    {
        let issues = root.issues(document.root());
        if issues.is_empty() {
            return Ok(Reply { value: take(document.root()), repairs: Vec::new() });
        } else if !is_an_echo(root, document.root()) {
            return Err(root.reject(issues).located_in(text));
        }
    }
    read(root, text, |json| root.check(json).map(|document| take(document.root())))
}

/// The answer in a raw reply as strict JSON, without its wrapper, whether or not it satisfies the schema.
#[must_use]
pub fn find_answer(root: Node<'_>, text: &str, is_wrapped: bool) -> Option<String> {
    let keep = |json: &str| root.table().parse(json).map(|document| document.root().source().to_owned());
    if is_wrapped { read_wrapped(root, text, keep) } else { read(root, text, keep) }.ok().map(|reply| reply.value)
}

/// Hands the answer to `decode` as strict JSON, and moves its issues to the raw text.
pub(crate) fn read<T>(
    root: Node<'_>,
    text: &str,
    decode: impl FnOnce(&str) -> Result<T, Rejection>,
) -> Result<Reply<T>, Rejection> {
    answer(root, text, &mut |_| None)?.decode(root, text, decode)
}

fn answer(root: Node<'_>, text: &str, fast_path: FastPath<'_>) -> Result<Answer, Rejection> {
    let table = root.table();
    if text.len() > table.limits.max_bytes() {
        return Err(table.reject(Syntax::TooLarge.issue(&table.limits)).located_in(text));
    }
    // A reply that is one scalar is not searched, or JSON encoded as a string would pass for JSON in prose.
    if !text.trim_ascii_start().starts_with(['{', '[']) && decode_quickly::<Json>(text, &table.limits).is_some() {
        root.validate(text)?;
    }
    find(root, text, fast_path).map_err(|refusal| refusal.rejection(root, text))
}
