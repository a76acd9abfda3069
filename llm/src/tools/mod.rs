//! Tool calls: the model proposes, and the program decides.
//!
//! The settings name tools and tool sets, and the build step makes a module for each set. A program
//! implements [`Handle`] for each tool, and [`Idempotent`] for each one that writes, by hand or
//! with [`macro@handler`]. For each request it makes an [`Offer`], which gives the definitions to send and runs the calls that come back.
//!
//! A [`Call`] passes up to four [gates](Gate), and whatever happens to it, it ends as a [`ToolOutcome`]
//! that can go back to the model.

mod arguments;
mod call;
mod canonical;
mod confirmation;
mod error;
mod handle;
mod idempotent;
mod marking;
mod offer;
mod outcome;
#[cfg(feature = "testing")]
mod probe;
mod question;
mod results;
mod security;
mod set;
mod status;
mod tool;
mod toolbox;

pub use arguments::Current;
pub use call::{Call, Confirmed, Passed, Scoped, Shaped};
pub use confirmation::{Confirmation, Pending, StoredError};
#[cfg(feature = "testing")]
pub use driftlock_build::{Flaw, Specimen, specimens};
#[doc = include_str!("handler.md")]
pub use driftlock_macros::handler;
pub use error::ToolError;
pub use handle::{Cleared, Decision, Effect, Finding, Handle, Idempotent, Key, Principal, Session};
pub use offer::Offer;
pub use outcome::ToolOutcome;
#[cfg(feature = "testing")]
pub use probe::{Probe, Trial, Trials};
pub use set::{Dispatch, Includes, ToolSet};
pub use status::{Course, Gate, Status};
pub use tool::{Risk, Tool, ToolInfo, risk};
pub(crate) use toolbox::{Closing, Toolbox};

#[doc(inline)]
pub use crate::__driftlock_arguments as arguments;

/// Support for generated code. Not a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use super::arguments::{Listed, check};
    pub use super::handle::Verdict;
    pub use super::set::{Definition, Dispatcher as Errand, Proposal, Structured};
    pub use super::tool::{ResultForm, Signature};
}
