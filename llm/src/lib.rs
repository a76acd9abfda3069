//! What stands between a model's provider and a program that acts on driftlock contracts.
//!
//! It makes and reads bodies, and has no HTTP client and no async runtime.

mod api;
mod conversation;
mod failure;
mod json_text;
pub mod ledger;
pub mod lines;
mod object;
mod recovery;
pub mod replay;
mod request;
mod response;
mod telemetry;
mod tool_call;
pub mod tools;
mod usage;

pub use conversation::{Client, Conversation, NotPending, RestoreError, Step};
#[doc(no_inline)]
pub use driftlock::Problem;
pub use failure::{Cut, ErrorKind, Failure, ProviderError};
pub use recovery::{Attempt, Correction, Outcome, Proposal, Recovery, State};
pub use request::{Attachment, Request, ToolChoice, ToolResult, ToolTurn, Transcript, Turn};
pub use response::{Answer, EventStream, Response};
pub use telemetry::{Telemetry, Trace};
pub use tool_call::ToolCall;
pub use usage::Usage;
