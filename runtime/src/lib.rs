//! Strict, fast JSON contracts.
//!
//! `driftlock-build` turns versioned JSON Schema files into Rust types. This crate is what those
//! types call, and what their users call: the [`Contract`] trait reads, checks and writes documents,
//! a [`Rejection`] says what is wrong with one, and the derives stop `cargo check` when your own
//! types and a contract drift apart.

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod codec;
mod contract;
mod drift;
#[cfg(test)]
mod growth;
mod interop;
pub mod low_level;
mod migrate;
mod problem;
mod prompt;
mod reply;
mod rules;
mod value;

pub use contract::quotes::Quote;
pub use contract::{Contract, Export, PartialView};
pub use driftlock_core::{Code, Detailed, Issue, Limits, MASK, Position, Provider, Rejection, Route};
#[doc = include_str!("drift/consumer.md")]
pub use driftlock_macros::Consumer;
#[doc = include_str!("drift/producer.md")]
pub use driftlock_macros::Producer;
pub use migrate::{Consent, Fill, Filled, Migrate, Origin, Origins, Received, Traced, VersionError};
pub use problem::Problem;
pub use prompt::{Prompt, PromptTurn};
pub use reply::{Event, Item, Mode, Repair, RepairKind, Reply, Stream};
pub use rules::{Findings, Rules, Vetted};
pub use value::{FormatType, Json, JsonObject, Never, Number, Omittable};

/// What a [`PartialView`] is made of.
pub mod partial {
    pub use crate::contract::Sensitive;
    pub use crate::reply::view::{Entries, Items, Slot, State, Untyped};
}
