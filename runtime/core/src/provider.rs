//! The APIs that contracts are sent to.

use std::fmt;

/// The key under which a root that a provider refuses is sent, and comes back.
pub const WRAPPER_KEY: &str = "value";

/// The mark of a string whose values are listed only at run time.
pub const RUNTIME_ENUM: &str = "x-runtime-enum";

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

/// What a provider is known to take in one output schema. It holds for a schema that is put together at run time, too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SchemaLimits {
    /// Declared properties.
    pub properties: usize,
    /// Properties that are not required. Those of a definition count for each use.
    pub optional: usize,
    /// Schemas with `anyOf` or a list of types. Those of a definition count for each use.
    pub unions: usize,
    /// The values of all enums.
    pub enum_values: usize,
    /// The characters of property names, definition names and enum values.
    pub characters: usize,
    /// An enum with more values than the first may have as many characters as the second.
    pub long_enum: Option<(usize, usize)>,
    /// Whether an enum value may have a character that JSON escapes.
    pub lists_escapes: bool,
    /// Whether an enum value is sure to come back in its own letter case.
    pub keeps_case: bool,
}

impl SchemaLimits {
    /// No limit at all.
    pub const NONE: Self = Self {
        properties: usize::MAX,
        optional: usize::MAX,
        unions: usize::MAX,
        enum_values: usize::MAX,
        characters: usize::MAX,
        long_enum: None,
        lists_escapes: true,
        keeps_case: true,
    };

    /// The limits of a provider.
    #[must_use]
    pub const fn of(provider: Provider) -> Self {
        match provider {
            Provider::OpenAi | Provider::OpenAiResponses => Self {
                properties: 5_000,
                enum_values: 1_000,
                characters: 120_000,
                long_enum: Some((250, 15_000)),
                lists_escapes: false,
                ..Self::NONE
            },
            Provider::Anthropic => Self { optional: 24, unions: 16, keeps_case: false, ..Self::NONE },
            Provider::Gemini | Provider::LlamaCpp | Provider::Mcp => Self::NONE,
            _ => Self { lists_escapes: false, ..Self::NONE },
        }
    }
}
