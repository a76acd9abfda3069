//! What `#[derive(Consumer)]`, `#[derive(Producer)]` and `build!` expand to.
//!
//! The derives read no files, and the compiler is the judge. A generated type [`describe`]s itself in
//! a constant, a field's type says what it [`holds`], and the `const fn`s in [`judge`] compare the two.
//! A verdict either panics with the message for the user, or is the const argument that selects the
//! field's slot and [`convert`]ing code. So a field that fails has no conversion, and rustc has no
//! trait error to add.
//!
//! Several traits here end in a parameter `Via`, which callers leave to inference. Each blanket impl
//! has a `Via` of its own, so that impls such as "any generated type" and "a `Box` of anything" can
//! stand side by side.

mod convert;
mod describe;
mod direct;
mod holds;
mod judge;
mod lend;
mod literal;
mod nested;
mod probe;
mod slots;

pub use convert::{
    Absent, Assemble, Chosen, Consumes, ConvertError, Gate, Gated, Gather, Give, Given, Keep, Prepared, Produces,
    Slots, Take, Taken, Then, Value, blank, choose, close, deserialize, gather, is, left_out, open, or_absent, put,
    read, read_plain, refused, rejected, settled, stopped, take, tried, try_read, validated, write,
};
pub use describe::{Described, Form, Former, InF32, MAX, MIN, Module, Part, Shape, Type, part};
pub use direct::{HoldsNamed, Indirect, Lender, Variants, Whole, from_json, is_part, part_count, read_parts, used};
pub use driftlock_macros::build;
pub use holds::{Derived, Holds, Reads, Target, Writes};
pub use judge::{
    FieldFacts, Flattened, ItemKind, Plan, Side, absent, all_layers, bare, binding, complete, covered, defaulted,
    fields, find, fits, fits_plainly, flattens, generic, ignored, lifted, named, object, own_layers, pairing, resolve,
    suits, when_present,
};
pub use lend::{Borrowing, FromCow, FromText, Owning, converted};
pub use literal::{Field, NoList, OneList, Union, draft};
pub use nested::{Boxed, Core, Inside, Layers, Lifted, enter};
pub use probe::{Fallback, Gathers, Inspect, Keeps, Links, Nesting, Probe};
pub use serde_core::{Deserialize, Deserializer};
pub use slots::{At, Element, Here, Label, Labels, Narrow, SlotPath};

pub use std::borrow::Cow;

pub use crate::codec::{Decoded, Reader};
pub use crate::{__driftlock_places as places, Rejection};
