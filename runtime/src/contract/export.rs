//! A contract as one provider takes it.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use crate::codec::decode_unlocated;
use crate::reply::{from_reply, read_wrapped};
use crate::{Contract, Provider, Rejection, Reply};

/// The contract `T` as one provider takes it.
///
/// The build step makes one for each of the `providers` in the settings, as a constant of the root
/// type: `Triage::OPENAI`, `Triage::LLAMA_CPP` and so on.
///
/// A constraint that the provider cannot take *moves* into the description, and is still enforced when the reply is
/// read.
///
/// # Details by provider
///
/// - For OpenAI and Anthropic, a **pattern** moves if it has a lookaround, backreference, `\b`, `\p`, flag or named
///   group, or counts past 1,000 for OpenAI or 100 for Anthropic.
/// - **Local servers** turn a pattern into a grammar, which llama.cpp drops at a `\d`, so patterns are respelt with
///   plain classes. One moves if it is unanchored, counts past 256, or can match a character that JSON escapes, as `.`
///   can. A string gets only the first of its pattern, format and lengths. Ollama keeps no constraint of a tool's
///   arguments, so all of those move.
/// - **Anthropic** counts a nullable value as a union unless it is an enum, and counts a definition for each use. It
///   sums its limits over a request, but driftlock checks a contract and a tool set apart. Its threshold for one object
///   is not published, so it may refuse smaller ones.
/// - For Anthropic, a union of listed values and null becomes one `enum`, with the descriptions of its branches.
/// - **Gemini** answers a bare 400 when a request's `maxItems` add up to about 960, so they move. Gemini 2.0 does not
///   keep the order of properties.
/// - **OpenAI's** fine-tuned models take fewer keywords than are sent.
/// - For OpenAI, Ollama and vLLM, an enum moves if a value has a character that JSON escapes, since users of the first
///   two report errors on those.
/// - For Gemini and Anthropic, a tool's arguments are also wrapped if a key is not a plain name of up to 64 characters.
/// - A definition is sent once, but written out for llama.cpp and Ollama unless it is recursive. A constraint that
///   moves takes up to 2,000 bytes of its definitions along.
pub struct Export<T> {
    provider: Provider,
    schema: &'static str,
    request: &'static str,
    /// The schema with its `x-runtime-enum` marks.
    template: &'static str,
    is_wrapped: bool,
    contract: PhantomData<fn() -> T>,
}

impl<T> Export<T> {
    /// `schema` is where the schema stands in `request`.
    #[doc(hidden)]
    #[must_use]
    pub const fn new(provider: Provider, request: &'static str, schema: Range<usize>, is_wrapped: bool) -> Self {
        let schema = request.split_at(schema.end).0.split_at(schema.start).1;
        Self { provider, schema, request, template: schema, is_wrapped, contract: PhantomData }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_template(self, template: &'static str) -> Self {
        Self { template, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn template(self) -> &'static str {
        self.template
    }

    /// The provider that it is for.
    #[must_use]
    pub const fn provider(self) -> Provider {
        self.provider
    }

    /// The schema that is sent, as compact JSON with its properties in the contract's order.
    #[must_use]
    pub const fn schema(self) -> &'static str {
        self.schema
    }

    /// A JSON object with the members that a request body needs in order to ask for a `T`.
    #[must_use]
    pub const fn request(self) -> &'static str {
        self.request
    }

    /// Whether the provider refuses the contract's root, so that the answer comes as `{"value": ...}`.
    #[must_use]
    pub const fn is_wrapped(self) -> bool {
        self.is_wrapped
    }
}

impl<T: Contract> Export<T> {
    /// Reads the reply to a request for this export as [`Contract::from_reply`] does, and takes off
    /// the wrapper if the export [has one](Self::is_wrapped).
    ///
    /// # Errors
    ///
    /// When `from_reply` would refuse it, or the wrapper is missing. The paths of issues inside the
    /// wrapper are those of the contract.
    #[inline]
    pub fn read_reply(self, raw: &str) -> Result<Reply<T>, Rejection> {
        if self.is_wrapped() {
            read_wrapped(T::NODE, raw, |json| decode_unlocated(json, &T::LIMITS))
        } else {
            from_reply(raw)
        }
    }
}

impl<T> Clone for Export<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Export<T> {}

impl<T> fmt::Debug for Export<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export")
            .field("provider", &self.provider)
            .field("request", &self.request)
            .finish_non_exhaustive()
    }
}
