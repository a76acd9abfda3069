//! Whether rounding a number to `f64` does harm under keywords that its own codec does not know of.
//!
//! `[0.1, 0.10000000000000001]` has unique items until it is rounded, and a `multipleOf` may apply only under a `then`.

use std::ops::Range;

use driftlock_core::rejection::BuildIssue;
use driftlock_core::table::{Keyword, Node};
use driftlock_core::text::{Decimal, Document, Step, Value, View, survives_f64};

use crate::Rejection;

/// The offset of a number that may not be rounded, among the rising offsets of those that were.
///
/// `write_back` judges what the valid `document` is once they are rounded.
pub(super) fn harmful_rounding(
    root: Node<'_>,
    document: Value<'_>,
    rounded: &[usize],
    write_back: &dyn Fn() -> Result<(), Rejection>,
) -> Option<usize> {
    let first = *rounded.first()?;
    first_multiple(root, document, rounded).or_else(|| {
        let rejection = write_back().err()?;
        let around = rejection.issues().first()?.steps().into_iter().fold(document, child_or_self);
        Some(first_within(rounded, around.span()).unwrap_or(first))
    })
}

/// The offset of a number that may not be rounded, if each fraction of a valid, compact document is to become an `f64`.
pub(super) fn harmful_float_rounding(root: Node<'_>, document: &Document<'_>) -> Option<usize> {
    let changed: Vec<_> = document.values().filter(|&value| is_rounded_fraction(value)).collect();
    let write_back = || {
        let (source, mut text, mut copied) = (document.root().source(), String::new(), 0);
        for number in &changed {
            text.extend([&source[copied..number.span().start], zmij::Buffer::new().format(number.nearest_f64())]);
            copied = number.span().end;
        }
        text.push_str(&source[copied..]);
        root.check(&text).map(drop)
    };
    let offsets: Vec<_> = changed.iter().map(|number| number.span().start).collect();
    harmful_rounding(root, document.root(), &offsets, &write_back)
}

/// Whether a value is a fraction that an `f64` would write back with another value.
pub(super) fn is_rounded_fraction(value: Value<'_>) -> bool {
    matches!(value.view(), View::Number(literal) if !Decimal::new(literal).is_integer() && !survives_f64(literal))
}

/// The first rounded number to which a `multipleOf` applies. It counts units, such as cents, and every one matters.
fn first_multiple(root: Node<'_>, document: Value<'_>, rounded: &[usize]) -> Option<usize> {
    let mut found = None;
    root.walk(document, |value, nodes, _| {
        let Some(offset) = first_within(rounded, value.span()) else { return false };
        let mut keywords = nodes.iter().flat_map(|&node| root.table().keywords(node));
        if offset == value.span().start && keywords.any(|keyword| matches!(keyword, Keyword::MultipleOf(_))) {
            found.get_or_insert(offset);
        }
        found.is_none()
    });
    found
}

fn first_within(offsets: &[usize], span: Range<usize>) -> Option<usize> {
    offsets.get(offsets.partition_point(|&offset| offset < span.start)).copied().filter(|&offset| offset < span.end)
}

fn child_or_self(value: Value<'_>, step: Step) -> Value<'_> {
    let child = match (step, value.view()) {
        (Step::Key(key), _) => value.get(&key),
        (Step::Index(index), View::Array(mut items)) => items.nth(index),
        (Step::Index(_), _) => None,
    };
    child.unwrap_or(value)
}
