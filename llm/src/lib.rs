//! What stands between a model's provider and a program that acts on driftlock contracts.
//!
//! It makes and reads bodies, and has no HTTP client and no async runtime.

mod tool_call;

pub use tool_call::ToolCall;
