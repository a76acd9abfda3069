//! What each provider takes, as data.
//!
//! Where a provider's documentation is silent or unclear, these take the side that cannot cause an error.

use driftlock_core::Provider;
use driftlock_core::provider::SchemaLimits;
use driftlock_core::table::Literal;

use super::Counts;

/// One provider's request fields, and its subsets of JSON Schema.
pub(super) struct Api {
    /// `None` if it cannot ask a model for a document.
    pub(super) output: Option<OutputApi>,
    pub(super) tool: ToolApi,
}

pub(super) struct OutputApi {
    /// The members of the request, from a name and a schema as JSON.
    pub(super) request: fn(&str, &str) -> String,
    pub(super) dialect: &'static Dialect,
    pub(super) needs_object: bool,
}

pub(super) struct ToolApi {
    /// One entry of the list of tools, from its members.
    pub(super) entry: fn(&str) -> String,
    /// The members of the request, from the entries with commas between them.
    pub(super) request: fn(&str) -> String,
    pub(super) arguments_key: &'static str,
    pub(super) result_key: Option<&'static str>,
    pub(super) has_strict_flag: bool,
    /// Whether an entry says what the tool does to the world, in MCP's `annotations`.
    pub(super) has_hints: bool,
    /// `None` if it takes all of JSON Schema.
    pub(super) dialect: Option<&'static Dialect>,
    pub(super) names: Names,
    /// The rule for the keys of the arguments. Arguments that break it are wrapped.
    pub(super) parameter_names: Option<Names>,
    pub(super) max_tools: Option<usize>,
}

/// Names of ASCII letters, digits and some punctuation.
#[derive(Clone, Copy)]
pub(super) struct Names {
    pub(super) punctuation: &'static str,
    pub(super) max_length: usize,
    /// Whether the first character has to be a letter or `_`.
    pub(super) starts_with_letter: bool,
}

/// A subset of JSON Schema. All have `type`, `description`, `enum`, `anyOf`, `properties`, `required` and `items`.
pub(super) struct Dialect {
    /// What messages call it.
    pub(super) name: &'static str,
    /// The further keywords that it takes.
    pub(super) keywords: &'static [&'static str],
    pub(super) formats: &'static [&'static str],
    pub(super) patterns: Patterns,
    /// Whether a string takes only one of a pattern, a format and its lengths.
    pub(super) has_one_string_rule: bool,
    pub(super) bounds: Bounds,
    /// The greatest length or number of items that it can count to.
    pub(super) max_count: u32,
    /// Whether it takes `maxItems` for a list that is no tuple.
    pub(super) bounds_lists: bool,
    pub(super) objects: Objects,
    /// The names of properties that it mistakes for keywords.
    pub(super) reserved_keys: &'static [&'static str],
    pub(super) anything: Anything,
    pub(super) nullable: Nullable,
    pub(super) enums: Enums,
    pub(super) references: References,
    pub(super) recursion: Recursion,
    /// The most that one schema may have. Those on optional properties and unions hold for a whole request.
    pub(super) limits: Counts,
    /// How many unions, or how many optional properties, make one object too complex.
    pub(super) crowded_object: Option<(usize, usize)>,
    /// An enum with more values than the first may have as many characters as the second.
    pub(super) long_enum: Option<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patterns {
    /// As written, in the syntax that engines share, with counts up to this.
    Common(u64),
    /// Respelt for a grammar, with counts up to this.
    Grammar(u64),
}

/// The numbers that may have bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bounds {
    All,
    /// Integers only, with bounds that fit 32 bits.
    SmallIntegers,
    /// All numbers, with bounds that fit 32 bits.
    Small,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Objects {
    Any,
    Closed,
    /// Closed, with every property required.
    Complete,
}

/// How it says "any value".
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anything {
    Refused,
    EmptySchema,
    /// As a union of all types, since it reads `{}` as "any object".
    EveryType,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nullable {
    TypeList,
    AnyOf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Enums {
    /// One list for each type, beside its `type`.
    Typed,
    /// As [`Self::Typed`], but no value, and no key either, may have a character that JSON escapes.
    Unescaped,
    /// One list for each type but booleans.
    StringsAndNumbers,
    /// One list may mix types, and so costs no union. The letter case of a value may come back changed.
    MixedAndCaseless,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum References {
    /// What is used twice is defined once. Nothing may stand beside `$ref`, so a use is described around an `anyOf`.
    Shared,
    /// As [`Self::Shared`], but an `anyOf` would count as a union, so each description gets a definition of its own.
    SharedWhenAlike,
    /// Only recursion is written with `$ref`.
    ForRecursion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Recursion {
    Any,
    ThroughOptional,
    Refused,
}

const NO_LIMITS: Counts = counts(SchemaLimits::NONE);

const fn counts(SchemaLimits { properties, optional, unions, enum_values, characters, .. }: SchemaLimits) -> Counts {
    Counts { properties, optional, unions, enum_values, characters, depth: usize::MAX, constraints: usize::MAX }
}

static OPENAI: Dialect = Dialect {
    name: "OpenAI",
    keywords: &[
        "additionalProperties",
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "pattern",
        "format",
        "minItems",
        "maxItems",
    ],
    formats: &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"],
    patterns: Patterns::Common(1_000),
    has_one_string_rule: false,
    bounds: Bounds::All,
    max_count: u32::MAX,
    bounds_lists: true,
    objects: Objects::Complete,
    reserved_keys: &[],
    anything: Anything::Refused,
    nullable: Nullable::TypeList,
    enums: Enums::Unescaped,
    references: References::Shared,
    recursion: Recursion::Any,
    limits: Counts { depth: 10, ..counts(SchemaLimits::of(Provider::OpenAi)) },
    crowded_object: None,
    long_enum: SchemaLimits::of(Provider::OpenAi).long_enum,
};

static ANTHROPIC: Dialect = Dialect {
    name: "Anthropic",
    keywords: &["additionalProperties", "pattern", "format", "minItems"],
    formats: &["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"],
    patterns: Patterns::Common(100),
    max_count: 1,
    objects: Objects::Closed,
    enums: Enums::MixedAndCaseless,
    references: References::SharedWhenAlike,
    recursion: Recursion::Refused,
    limits: counts(SchemaLimits::of(Provider::Anthropic)),
    crowded_object: Some((16, 24)),
    long_enum: None,
    ..OPENAI
};

static GEMINI: Dialect = Dialect {
    name: "Gemini",
    keywords: &["additionalProperties", "minimum", "maximum", "format", "minItems", "maxItems", "prefixItems"],
    formats: &["date-time", "date", "time"],
    // It unrolls each list to its bounds, and answers a bare 400 once that is too much. The budget is not published,
    // and all the schemas of a request share it, so no one schema can know what is left.
    max_count: 20,
    bounds_lists: false,
    objects: Objects::Any,
    anything: Anything::EmptySchema,
    enums: Enums::StringsAndNumbers,
    recursion: Recursion::ThroughOptional,
    limits: NO_LIMITS,
    long_enum: None,
    ..OPENAI
};

static LLAMA_CPP: Dialect = Dialect {
    name: "llama.cpp",
    keywords: &[
        "additionalProperties",
        "minimum",
        "maximum",
        "minLength",
        "maxLength",
        "pattern",
        "format",
        "minItems",
        "maxItems",
    ],
    formats: &["date-time", "date", "time", "uuid"],
    patterns: Patterns::Grammar(256),
    has_one_string_rule: true,
    bounds: Bounds::SmallIntegers,
    max_count: 1_000,
    bounds_lists: true,
    objects: Objects::Any,
    reserved_keys: &["$ref"],
    anything: Anything::EveryType,
    nullable: Nullable::AnyOf,
    enums: Enums::Typed,
    references: References::ForRecursion,
    recursion: Recursion::Any,
    limits: NO_LIMITS,
    crowded_object: None,
    long_enum: None,
};

static VLLM: Dialect = Dialect {
    name: "vLLM",
    formats: &[
        "date-time",
        "time",
        "date",
        "duration",
        "email",
        "hostname",
        "ipv4",
        "ipv6",
        "uuid",
        "uri",
        "uri-reference",
        "uri-template",
        "json-pointer",
        "relative-json-pointer",
    ],
    bounds: Bounds::Small,
    reserved_keys: &[],
    anything: Anything::EmptySchema,
    enums: Enums::Unescaped,
    references: References::Shared,
    ..LLAMA_CPP
};

static OLLAMA: Dialect = Dialect { name: "Ollama", enums: Enums::Unescaped, ..LLAMA_CPP };

/// Ollama reads a tool into a struct that has no field for any other keyword.
static OLLAMA_TOOLS: Dialect =
    Dialect { name: "a tool of Ollama", keywords: &[], recursion: Recursion::Refused, ..LLAMA_CPP };

/// For an unknown server: the shapes of OpenAI's strict mode, which others copy, and no constraint that one may refuse.
static COMPATIBLE: Dialect = Dialect {
    name: "an OpenAI-compatible server",
    keywords: &["additionalProperties"],
    nullable: Nullable::AnyOf,
    references: References::ForRecursion,
    limits: NO_LIMITS,
    long_enum: None,
    ..OPENAI
};

/// Its tools are not strict, so they may have any shape.
static COMPATIBLE_TOOLS: Dialect = Dialect { objects: Objects::Any, anything: Anything::EveryType, ..COMPATIBLE };

/// The rule for the name of an output format, and of a tool unless its provider has another.
pub(super) const PLAIN_NAMES: Names = Names { punctuation: "_-", max_length: 64, starts_with_letter: false };

const fn chat(output: &'static Dialect, tools: &'static Dialect, has_strict_flag: bool) -> Api {
    Api {
        output: Some(OutputApi {
            request: |name, schema| {
                let format = format!(r#"{{"name":{name},"strict":true,"schema":{schema}}}"#);
                format!(r#"{{"response_format":{{"type":"json_schema","json_schema":{format}}}}}"#)
            },
            dialect: output,
            needs_object: false,
        }),
        tool: ToolApi {
            entry: |members| format!(r#"{{"type":"function","function":{{{members}}}}}"#),
            has_strict_flag,
            dialect: Some(tools),
            ..FLAT_TOOLS
        },
    }
}

const FLAT_TOOLS: ToolApi = ToolApi {
    entry: |members| format!("{{{members}}}"),
    request: |entries| format!(r#"{{"tools":[{entries}]}}"#),
    arguments_key: "parameters",
    result_key: None,
    has_strict_flag: false,
    has_hints: false,
    dialect: None,
    names: PLAIN_NAMES,
    parameter_names: None,
    max_tools: None,
};

impl Api {
    fn needing_object(self) -> Self {
        Self { output: self.output.map(|output| OutputApi { needs_object: true, ..output }), ..self }
    }

    pub(super) fn of(provider: Provider) -> Self {
        match provider {
            Provider::OpenAi => chat(&OPENAI, &OPENAI, true).needing_object(),
            Provider::OpenAiCompatible => chat(&COMPATIBLE, &COMPATIBLE_TOOLS, false).needing_object(),
            Provider::OpenAiResponses => Self {
                output: Some(OutputApi {
                    request: |name, schema| {
                        let format =
                            format!(r#"{{"type":"json_schema","name":{name},"strict":true,"schema":{schema}}}"#);
                        format!(r#"{{"text":{{"format":{format}}}}}"#)
                    },
                    dialect: &OPENAI,
                    needs_object: true,
                }),
                tool: ToolApi {
                    entry: |members| format!(r#"{{"type":"function",{members}}}"#),
                    result_key: Some("output_schema"),
                    has_strict_flag: true,
                    dialect: Some(&OPENAI),
                    ..FLAT_TOOLS
                },
            },
            Provider::Anthropic => Self {
                output: Some(OutputApi {
                    request: |_, schema| {
                        format!(r#"{{"output_config":{{"format":{{"type":"json_schema","schema":{schema}}}}}}}"#)
                    },
                    dialect: &ANTHROPIC,
                    needs_object: true,
                }),
                tool: ToolApi {
                    arguments_key: "input_schema",
                    has_strict_flag: true,
                    dialect: Some(&ANTHROPIC),
                    parameter_names: Some(Names { punctuation: "_-.", ..PLAIN_NAMES }),
                    max_tools: Some(20),
                    ..FLAT_TOOLS
                },
            },
            Provider::Gemini => Self {
                output: Some(OutputApi {
                    request: |_, schema| {
                        let members = format!(r#""responseMimeType":"application/json","responseJsonSchema":{schema}"#);
                        format!(r#"{{"generationConfig":{{{members}}}}}"#)
                    },
                    dialect: &GEMINI,
                    needs_object: false,
                }),
                tool: ToolApi {
                    request: |entries| format!(r#"{{"tools":[{{"functionDeclarations":[{entries}]}}]}}"#),
                    arguments_key: "parametersJsonSchema",
                    result_key: Some("responseJsonSchema"),
                    dialect: Some(&GEMINI),
                    names: Names { punctuation: "_-.:", max_length: 128, starts_with_letter: true },
                    parameter_names: Some(Names { punctuation: "_", max_length: 64, starts_with_letter: true }),
                    ..FLAT_TOOLS
                },
            },
            Provider::LlamaCpp => chat(&LLAMA_CPP, &LLAMA_CPP, false),
            Provider::Vllm => chat(&VLLM, &VLLM, true),
            Provider::Ollama => chat(&OLLAMA, &OLLAMA_TOOLS, false),
            Provider::OllamaNative => Self {
                output: Some(OutputApi {
                    request: |_, schema| format!(r#"{{"format":{schema}}}"#),
                    dialect: &OLLAMA,
                    needs_object: false,
                }),
                ..Self::of(Provider::Ollama)
            },
            // MCP, which has to be the last arm since `Provider` is open to more.
            _ => Self {
                output: None,
                tool: ToolApi {
                    arguments_key: "inputSchema",
                    result_key: Some("outputSchema"),
                    has_hints: true,
                    names: Names { punctuation: "_-.", max_length: 128, starts_with_letter: false },
                    ..FLAT_TOOLS
                },
            },
        }
    }
}

impl Dialect {
    pub(super) fn has(&self, keyword: &str) -> bool {
        self.keywords.contains(&keyword)
    }

    pub(super) fn can_list(&self, value: &Literal<'_>) -> bool {
        match (self.enums, value) {
            (Enums::StringsAndNumbers, Literal::Bool(_)) => false,
            (Enums::Unescaped, Literal::String(text)) => !text.contains(|letter| matches!(letter, '"' | '\\' | ..' ')),
            _ => true,
        }
    }

    pub(super) fn can_name(&self, key: &str) -> bool {
        !self.reserved_keys.contains(&key) && self.can_list(&Literal::String(key))
    }
}

impl Names {
    fn has(self, letter: char) -> bool {
        letter.is_ascii_alphanumeric() || self.punctuation.contains(letter)
    }

    fn starts_well(self, name: &str) -> bool {
        name.starts_with(|first: char| !self.starts_with_letter || first.is_ascii_alphabetic() || first == '_')
    }

    pub(super) fn allow(self, name: &str) -> bool {
        self.starts_well(name) && name.len() <= self.max_length && name.chars().all(|letter| self.has(letter))
    }

    /// The allowed name that is most like `name`.
    pub(super) fn nearest(self, name: &str) -> String {
        let name = name.replace(|letter| !self.has(letter), "_");
        let start = if self.starts_well(&name) { "" } else { "_" };
        start.chars().chain(name.chars()).take(self.max_length).collect()
    }
}

#[test]
fn the_limits_at_run_time_are_those_of_the_build() {
    for &provider in Provider::ALL {
        let (Some(OutputApi { dialect, .. }), limits) = (Api::of(provider).output, SchemaLimits::of(provider)) else {
            continue;
        };
        assert_eq!(
            (Counts { depth: usize::MAX, ..dialect.limits }, dialect.long_enum),
            (counts(limits), limits.long_enum)
        );
        let enums = (dialect.enums != Enums::Unescaped, dialect.enums != Enums::MixedAndCaseless);
        assert_eq!(enums, (limits.lists_escapes, limits.keeps_case), "{provider}");
    }
}
