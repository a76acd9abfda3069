//! What generated code and the derives name, and nothing else. Not a stable interface.

pub use driftlock_core::format;
pub use driftlock_core::mask::Masked;
pub use driftlock_core::pattern::{Dfa, Nfa, Pattern};
pub use driftlock_core::table::{
    Bound, Branch, KeyRule, KeyTerm, Keyword, Literal, LiteralIndex as ConstantIndex, Mark, Node, Shortcuts, Table,
    Types, Union,
};
pub use driftlock_core::text::{NameIndex, Names, Step};
pub use driftlock_macros::assert_fresh;
#[cfg(feature = "schemars")]
pub use schemars;
pub use serde_core as serde;

pub use crate::codec::{
    Boolean, Candidate, Checked, Choice, Composite, Conditional, DecodeVariant, Decoded, Exactly, Failed, Float,
    FormattedNumber, FormattedText, Further, Integer, Layout, List, Map, Named, Null, Nullable, Optional, Preference,
    Proof, Raw, Reader, Required, Rest, Selection, Text, Tuple, Unique, ViaSerde, Wire, Writer, check_struct,
    check_union, choose, decode_struct, encode_struct, float, from_json, from_label, integer, list, map, text, to_json,
};
pub use crate::contract::excerpt::{as_text, join};
pub use crate::contract::nodes::Nodes;
pub use crate::contract::string_marks::StringMarks;
#[cfg(feature = "schemars")]
pub use crate::interop::schemars::SchemaSource;
pub use crate::interop::serde::{deserialize, serialize};
pub use crate::prompt::fill_prompt;
pub use crate::{
    __excerpt as excerpt, __impl_constants as impl_constants, __impl_inner as impl_inner,
    __impl_json_schema as impl_json_schema, __impl_labels as impl_labels, __impl_serde as impl_serde,
    __impl_struct as impl_struct, __impl_union as impl_union, __impl_unions as impl_unions,
    __require_idn as require_idn,
};

/// A branch of a union in a table.
#[must_use]
pub const fn branch(node: u32, types: Types, labels: &'static [Literal<'static>]) -> Branch<'static> {
    Branch { node, types, labels }
}

/// What the derives expand to, and how generated types describe themselves to them.
pub mod drift {
    pub use crate::drift::*;
}

/// What generated partial views are built with.
pub mod view {
    pub use crate::reply::view::{AnySlot as Place, Parts, entries, items, slot, untyped};
}

/// What a contract's `migrate` module is made of.
pub mod migrate {
    pub use crate::__reader_and_writer as reader_and_writer;
    pub use crate::migrate::{Edit, Methods, Plan, decode, hop, key, read, read_unstamped, rule, value, write};
}
