//! Finds the strings of a document that a mark such as `x-quotes` applies to.

use driftlock_core::rejection::BuildIssue;
use driftlock_core::table::{Node, NodeId};
use driftlock_core::text::{Step, Value};

use crate::{Code, Issue, Rejection};

/// The keys in the paths of all marked strings may be so many times as long as the answer.
const KEY_BYTES_PER_BYTE: usize = 16;
/// They may always be this long.
const LEAST_KEY_BYTES: usize = 1 << 20;

/// The subschemas of a contract that have one mark on strings: `x-quotes` or `x-runtime-enum`.
#[derive(Clone, Copy)]
pub struct StringMarks {
    /// The contract's schema.
    pub root: Node<'static>,
    /// Each such subschema, with the name of its source or list.
    pub sources: &'static [(NodeId, &'static str)],
}

/// A string to which a marked subschema applies.
pub(crate) struct MarkedString<'d> {
    pub(crate) value: Value<'d>,
    pub(crate) path: Vec<Step>,
    pub(crate) source: &'static str,
}

impl StringMarks {
    /// The strings of a valid document to which a marked subschema applies, in the order of the text.
    ///
    /// Each has its own copy of its path, so a long key above many of them is refused.
    pub(crate) fn strings_in(self, document: Value<'_>) -> Result<Vec<MarkedString<'_>>, Rejection> {
        let (mut strings, mut key_bytes) = (Vec::new(), 0);
        let limit = document.source().len().saturating_mul(KEY_BYTES_PER_BYTE).max(LEAST_KEY_BYTES);
        self.root.walk(document, |value, nodes, path| {
            let marks = self.sources.iter().filter(|(marked, _)| value.as_str().is_some() && nodes.contains(marked));
            for &(_, source) in marks {
                key_bytes += path.iter().filter_map(Step::as_key).map(str::len).sum::<usize>();
                strings.extend((key_bytes <= limit).then(|| MarkedString { value, path: path.to_vec(), source }));
            }
            !nodes.is_empty()
        });
        if key_bytes > limit {
            let expected = format!("at most {limit} bytes of keys in the paths of all marked strings");
            return Err(self.root.reject(vec![Issue::new(Code::TooLarge, expected, "more")]));
        }
        strings.sort_by_key(|string| (string.value.id(), string.source));
        strings.dedup_by_key(|string| (string.value.id(), string.source));
        Ok(strings)
    }
}
