//! Whole documents: the quick pass, and what happens when it fails.

use driftlock_core::rejection::BuildRejection;
use driftlock_core::table::{Node, Table};
use driftlock_core::text::{Document, NameIndex, push_quoted};

use super::rounding::{harmful_float_rounding, harmful_rounding};
use super::unrepresentable::Unrepresentable;
use super::{Codec, Decoded, Failed, Reader, Writer};
use crate::{Limits, Rejection};

/// A generated type: it knows its schema and its JSON.
pub trait Wire: Sized {
    /// The schema of this type.
    const NODE: Node<'static>;

    /// Reads the next value.
    ///
    /// # Errors
    ///
    /// When the text or the value is wrong.
    fn decode(input: &mut Reader<'_>) -> Decoded<Self>;

    /// Reads past the next value as [`decode`](Self::decode) does, and builds as little as its constraints allow.
    ///
    /// # Errors
    ///
    /// When the text or the value is wrong.
    #[inline]
    fn check(input: &mut Reader<'_>) -> Decoded<()> {
        Self::decode(input).map(drop)
    }

    /// Writes the value.
    fn encode(&self, output: &mut Writer);
}

impl<T: Wire> Wire for Box<T> {
    const NODE: Node<'static> = T::NODE;

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        T::decode(input).map(Self::new)
    }

    #[inline]
    fn check(input: &mut Reader<'_>) -> Decoded<()> {
        T::check(input)
    }

    fn encode(&self, output: &mut Writer) {
        T::encode(self, output);
    }
}

/// Reads a document under the limits of its schema.
///
/// # Errors
///
/// When the text is not a valid document.
#[inline]
pub fn from_json<T: Wire>(text: &str) -> Result<T, Rejection> {
    from_json_within(text, &T::NODE.table().limits)
}

/// Reads a document.
///
/// # Errors
///
/// When the text is not a valid document.
#[inline]
pub fn from_json_within<T: Wire>(text: &str, limits: &Limits) -> Result<T, Rejection> {
    read_quickly(text, limits, T::decode, || from_json_carefully(text, limits))
}

/// What [`from_json_within`] does once its quick pass has failed.
#[cold]
fn from_json_carefully<T: Wire>(text: &str, limits: &Limits) -> Result<T, Rejection> {
    decode_carefully(text, limits).map_err(|rejection| rejection.located_in(text))
}

#[inline]
pub(crate) fn decode_unlocated<T: Wire>(text: &str, limits: &Limits) -> Result<T, Rejection> {
    read_quickly(text, limits, T::decode, || decode_carefully(text, limits))
}

/// Reads a document in one pass, and finds no issues. `None` does not prove it invalid: [`decode_carefully`] decides.
#[inline]
#[must_use]
pub fn decode_quickly<T: Wire>(text: &str, limits: &Limits) -> Option<T> {
    read_quickly(text, limits, T::decode, || Err(Failed)).ok()
}

/// Gives the verdict of [`from_json`], and builds no value unless the quick pass fails.
///
/// # Errors
///
/// When the text is not a valid document.
#[inline]
pub fn check_json<T: Wire>(text: &str) -> Result<(), Rejection> {
    read_instead(text, T::check, |_: T| Ok(()))
}

/// Reads a document of `T` with `read`. Should that fail, it is read as [`from_json`] does, and `convert` gets the value.
#[inline]
pub(crate) fn read_instead<'a, T: Wire, R>(
    text: &'a str,
    read: impl FnOnce(&mut Reader<'a>) -> Decoded<R>,
    convert: impl FnOnce(T) -> Result<R, Rejection>,
) -> Result<R, Rejection> {
    let limits = &T::NODE.table().limits;
    read_quickly(text, limits, read, || convert(from_json_carefully(text, limits)?))
}

/// Whether the quick pass of [`Contract::check_json`](crate::Contract::check_json) accepts a document.
#[must_use]
pub fn check_quickly<T: Wire>(text: &str, limits: &Limits) -> bool {
    read_quickly(text, limits, T::check, || Err(Failed)).is_ok()
}

/// The quick pass with `read`, or else `otherwise`. A value may be large, and is moved once.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_quickly<'a, T, E>(
    text: &'a str,
    limits: &Limits,
    read: impl FnOnce(&mut Reader<'a>) -> Decoded<T>,
    otherwise: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    if text.len() <= limits.max_bytes() {
        let mut input = Reader::new(text, limits);
        let decoded = read(&mut input);
        if input.finish()
            && let Ok(value) = decoded
        {
            return Ok(value);
        }
    }
    otherwise()
}

/// The quick pass over the value that starts at an offset. Gives its end too.
#[inline]
pub(crate) fn decode_at<T: Wire>(text: &str, start: usize, limits: &Limits) -> Option<(T, usize)> {
    let mut input = Reader::new(text, limits);
    input.cursor.at = start;
    T::decode(&mut input).ok().map(|value| (value, input.cursor.at))
}

/// Validates a document, and then reads it with the validator choosing each branch. It is slower than the quick pass.
///
/// # Errors
///
/// When the text is not a valid document, or its Rust type cannot hold it. The issues have no lines.
#[cold]
pub fn decode_carefully<T: Wire>(text: &str, limits: &Limits) -> Result<T, Rejection> {
    let table = Table { limits: *limits, ..*T::NODE.table() };
    let (root, mut rounded) = (table.node(T::NODE.id()), Vec::new());
    let document = root.check(text)?;
    let mut input = Reader::guided(text, &document, &mut rounded, limits);
    let value = T::decode(&mut input).map_err(|Failed| {
        let unexplained = (input.cursor.at, Unrepresentable::Foreign(std::any::type_name::<T>()));
        refused(root, &document, input.unrepresentable.unwrap_or(unexplained))
    })?;
    drop(input);
    let write_back = || write_valid(root, &|output| value.encode(output)).map(drop);
    match harmful_rounding(root, document.root(), &rounded, &write_back) {
        Some(offset) => Err(refused(root, &document, (offset, Unrepresentable::Rounded))),
        None => Ok(value),
    }
}

fn refused(root: Node<'_>, document: &Document<'_>, (offset, unrepresentable): (usize, Unrepresentable)) -> Rejection {
    root.reject(vec![root.table().issue_at(unrepresentable.issue(&root.table().limits), document.value_at(offset))])
}

/// Writes a value as compact JSON.
///
/// # Errors
///
/// When the value breaks its schema.
#[inline]
pub fn to_json<T: Wire>(value: &T) -> Result<String, Rejection> {
    let mut output = Writer::new(&T::NODE.table().limits);
    value.encode(&mut output);
    if is_known_valid::<T>(&output) {
        return Ok(output.text);
    }
    validate_or_respell(T::NODE, output, &|output| value.encode(output))
}

/// Whether the checks made while writing a `T` are enough to accept it.
#[inline]
fn is_known_valid<T: Wire>(output: &Writer) -> bool {
    !output.needs_check && output.unrepresentable.is_none() && output.text.len() <= T::NODE.table().limits.max_bytes()
}

/// Writes a text, and has the validator judge all of it.
fn write_valid(node: Node<'_>, write: &dyn Fn(&mut Writer)) -> Result<String, Rejection> {
    let mut output = Writer::new(&node.table().limits);
    write(&mut output);
    validate_or_respell(node, output, write)
}

/// Gives the text that `write` has written if it is valid, or else the same with `4.0` for each whole float if that is.
/// Draft 4 counts only `4` as an integer, so its `not` and `oneOf` can demand either spelling.
#[cold]
fn validate_or_respell(node: Node<'_>, output: Writer, write: &dyn Fn(&mut Writer)) -> Result<String, Rejection> {
    let Err(rejection) = validate_output(node, &output) else { return Ok(output.text) };
    let mut respelt = Writer::new(&node.table().limits);
    respelt.keeps_points = true;
    write(&mut respelt);
    if respelt.text != output.text && validate_output(node, &respelt).is_ok() {
        Ok(respelt.text)
    } else {
        Err(rejection)
    }
}

/// Writes any value that JSON has a text for, whatever its codec's constraints say.
pub(crate) fn encode_with<T>(value: &T, codec: &impl Codec<T>, limits: &Limits) -> Result<String, Rejection> {
    let mut output = Writer::new(limits);
    output.value(value, codec);
    if output.unrepresentable.is_some() {
        validate_output(Table { limits: *limits, ..Table::new("JSON value", &[&[]]) }.node(0), &output)?;
    }
    Ok(output.text)
}

fn validate_output(node: Node<'_>, output: &Writer) -> Result<(), Rejection> {
    match output.unrepresentable {
        Some(unrepresentable) => Err(refused(node, &node.table().parse(&output.text)?, unrepresentable)),
        None => node.check(&output.text).map(drop),
    }
}

/// Writes a value, and hands its parsed form to `read`. If that `rounds` each fraction to `f64`, it must do no harm.
pub(crate) fn with_document<T: Wire, R>(
    value: &T,
    rounds: bool,
    read: impl FnOnce(&Document<'_>) -> R,
) -> Result<R, Rejection> {
    let mut output = Writer::new(&T::NODE.table().limits);
    value.encode(&mut output);
    // Only raw JSON and users' types can hold a fraction that is no `f64` already.
    let may_change = rounds && output.respellable_numbers > 0;
    let text = if is_known_valid::<T>(&output) {
        output.text
    } else {
        validate_or_respell(T::NODE, output, &|output| value.encode(output))?
    };
    let document = T::NODE.table().parse(&text)?;
    match may_change.then(|| harmful_float_rounding(T::NODE, &document)).flatten() {
        Some(offset) => Err(refused(T::NODE, &document, (offset, Unrepresentable::Rounded))),
        None => Ok(read(&document)),
    }
}

/// Checks a value against its schema.
///
/// # Errors
///
/// When the value breaks its schema.
pub fn validate<T: Wire>(value: &T) -> Result<(), Rejection> {
    to_json(value).map(drop)
}

/// Reads the label of a string enum, given without quotes. `values` has one entry for each label.
///
/// # Errors
///
/// When it is not one of `labels`.
pub fn from_label<T: Wire + Clone>(label: &str, labels: NameIndex<'_>, values: &[T]) -> Result<T, Rejection> {
    if let Some(value) = labels.find(label).and_then(|index| values.get(index)) {
        return Ok(value.clone());
    }
    let mut text = String::new();
    push_quoted(&mut text, label);
    decode_unlocated(&text, &T::NODE.table().limits)
}
