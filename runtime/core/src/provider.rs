//! The APIs that contracts are sent to.

use std::fmt;

/// The key under which a root that a provider refuses is sent, and comes back.
pub const WRAPPER_KEY: &str = "value";

/// An API that takes schemas, with its own subset of JSON Schema and its own request fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's Chat Completions.
    OpenAi,
    /// OpenAI's Responses.
    OpenAiResponses,
    /// Anthropic's Messages.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
    /// The `/v1/chat/completions` of llama.cpp's server.
    LlamaCpp,
    /// The `/v1/chat/completions` of vLLM.
    Vllm,
    /// The `/v1/chat/completions` of Ollama.
    Ollama,
    /// The `/api/chat` of Ollama.
    OllamaNative,
    /// The tools of the Model Context Protocol.
    Mcp,
    /// Any other server or gateway with a `/v1/chat/completions`.
    OpenAiCompatible,
}

impl Provider {
    /// Every provider.
    pub const ALL: &'static [Self] = &[
        Self::OpenAi,
        Self::OpenAiResponses,
        Self::Anthropic,
        Self::Gemini,
        Self::LlamaCpp,
        Self::Vllm,
        Self::Ollama,
        Self::OllamaNative,
        Self::Mcp,
        Self::OpenAiCompatible,
    ];

    /// Its name in the settings and on the command line, such as `openai-responses`. It never changes.
    #[must_use]
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::OpenAiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
            Self::LlamaCpp => "llama.cpp",
            Self::Vllm => "vllm",
            Self::Ollama => "ollama",
            Self::OllamaNative => "ollama-native",
            Self::Mcp => "mcp",
            Self::OpenAiCompatible => "openai-compatible",
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
