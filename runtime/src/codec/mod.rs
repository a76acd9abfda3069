//! One pass between text and typed values, with the constraints checked on the way.
//!
//! Generated code describes each value with a codec, such as `text().max_length(200)`. A codec only
//! says that something is wrong; the validator then says what.

mod collections;
mod constants;
mod foreign;
mod int32;
mod json;
mod numbers;
mod part;
mod preference;
mod reader;
mod rounding;
mod run;
mod scalars;
mod union;
mod unique;
mod unrepresentable;
mod wire;
mod wrappers;
mod writer;

use driftlock_core::text::Names;

pub use collections::{List, Map, Tuple, list, map};
pub use foreign::{FormattedNumber, FormattedText, ViaSerde};
pub use int32::Int32;
pub use json::Raw;
pub(crate) use numbers::loss_in_f64;
pub use numbers::{Float, Integer, float, integer};
pub use part::Decoder;
pub(crate) use part::decode_part;
pub use preference::{Candidate, Preference};
pub use reader::{Decoded, Failed, Reader};
pub use scalars::{Boolean, Exactly, Null, Text, text};
pub use unique::{Distinct, Unique};
pub use wire::{Wire, decode_carefully, decode_quickly, from_json, from_json_within, from_label, to_json, validate};
pub(crate) use wire::{decode_at, decode_unlocated, encode_with, with_document};
pub use wrappers::{Checked, Named, Nullable};
pub use writer::Writer;

/// Reads and writes a `T` under some constraints.
pub trait Codec<T> {
    /// Reads the next value.
    ///
    /// # Errors
    ///
    /// When the text or the value is wrong.
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<T>;

    /// Writes a value, and tells `output` if it may break the constraints.
    fn encode(&self, value: &T, output: &mut Writer);
}
