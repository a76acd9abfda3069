//! Raw model replies: the answer is found and its syntax is mended, and then it is read as strict JSON.

mod find;
mod flaw;
mod input;
mod mend;
mod partial_view;
mod repair;
mod stream;
pub(crate) mod view;

use self::find::{Answer, find, may_be_own_schema};
pub use self::partial_view::PartialView;
pub use self::repair::{Repair, RepairKind};
pub use self::stream::{Event, Item, Mode, Stream};
use crate::Rejection;
use crate::codec::{Wire, decode_quickly, decode_unlocated};
use crate::table::Node;
use crate::text::{Document, Syntax};

/// A value read from a model's reply, and what had to be mended to get at it.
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
    let limits = &T::NODE.table.limits;
    if !may_be_own_schema(T::NODE, text)
        && let Some(value) = decode_quickly(text, limits)
    {
        return Ok(Reply { value, repairs: Vec::new() });
    }
    read(T::NODE, text, |json| decode_unlocated(json, limits))
}

impl Node<'_> {
    /// Reads a raw reply against this schema. The value is the answer as strict JSON.
    ///
    /// # Errors
    ///
    /// When the reply has no one answer, or the answer breaks the schema.
    pub fn read_reply(self, text: &str) -> Result<Reply<String>, Rejection> {
        read(self, text, |json| self.check(json).map(|_| json.to_owned()))
    }
}

/// Hands the answer to `decode` as strict JSON, and moves its issues to the raw text.
pub(crate) fn read<T>(
    root: Node<'_>,
    text: &str,
    decode: impl FnOnce(&str) -> Result<T, Rejection>,
) -> Result<Reply<T>, Rejection> {
    let answer = answer(root, text)?;
    match decode(answer.mender.json(text)) {
        Ok(value) => Ok(Reply { value, repairs: answer.into_repairs(text) }),
        Err(rejection) => Err(answer.relocate(rejection, text)),
    }
}

fn answer(root: Node<'_>, text: &str) -> Result<Answer, Rejection> {
    let table = root.table;
    if text.len() > table.limits.max_bytes() {
        return Err(table.reject(vec![Syntax::TooLarge.issue(&table.limits)]).located_in(text));
    }
    // A reply that is one scalar is not searched, or JSON encoded as a string would pass for JSON in prose.
    if !text.trim_ascii_start().starts_with(['{', '[']) && Document::parse(text, &table.limits).is_ok() {
        root.validate(text)?;
    }
    find(root, text).map_err(|refusal| table.reject(vec![refusal.quoted_issue(root, text)]).located_in(text))
}
