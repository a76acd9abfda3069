//! One pass between text and typed values, with the constraints checked on the way.
//!
//! Generated code describes each value with a codec, such as `text().max_length(200)`. A codec only
//! says that something is wrong; the validator then says what.

mod collections;
mod composite;
mod constants;
mod enums;
mod escapes;
mod foreign;
mod hashes;
mod json;
mod numbers;
mod part;
mod preference;
mod reader;
mod rounding;
mod scalars;
mod union;
mod unique;
mod unrepresentable;
mod wire;
mod wrappers;
mod writer;

pub use collections::{List, Map, Tuple, list, map};
pub(crate) use composite::read_struct;
pub use composite::{
    Choice, Composite, Conditional, DecodeVariant, Further, Layout, Need, Optional, Pick, Proof, Required, Rest,
    Selection, check_struct, check_union, choose, decode_struct, encode_struct,
};
pub use foreign::{FormattedNumber, FormattedText, ViaSerde};
pub use json::Raw;
pub(crate) use numbers::loss_in_f64;
pub use numbers::{Float, Integer, float, integer};
pub use part::Decoder;
pub(crate) use part::decode_part;
pub use preference::{Candidate, Preference};
pub use reader::{Decoded, Failed, Reader};
pub use scalars::{Boolean, Exactly, Null, Text, text};
pub use unique::Unique;
pub use wire::{
    Wire, check_json, check_quickly, decode_carefully, decode_quickly, from_json, from_json_within, from_label,
    to_json, validate,
};
pub(crate) use wire::{decode_at, decode_unlocated, encode_with, read_instead, with_document};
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

    /// Reads past the next value as [`decode`](Self::decode) does, and builds as little as its constraints allow.
    ///
    /// # Errors
    ///
    /// When the text or the value is wrong.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        self.decode(input).map(drop)
    }

    /// Writes a value, and tells `output` if it may break the constraints.
    fn encode(&self, value: &T, output: &mut Writer);
}
