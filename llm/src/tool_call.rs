//! A model's request to run a tool.

use std::fmt;

/// A call as the model proposed it. Nothing in it has been checked.
///
/// `Debug` leaves out the name and the arguments, which are the model's own text.
#[derive(Clone, PartialEq, Eq)]
pub struct ToolCall {
    /// What the provider matches the result by. Gemini, Ollama and MCP may have none.
    pub id: Option<String>,
    /// The tool that the model named.
    pub name: String,
    /// The arguments, as the JSON text that the model wrote.
    pub arguments: String,
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall").field("id", &self.id).finish_non_exhaustive()
    }
}
