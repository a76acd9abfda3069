//! Findings about schemas that are legal, whose weight the settings can change.

use serde::Deserialize;

use super::{Diagnostic, Severity};

/// What a [`Lint`] does when it applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Nothing.
    Allow,
    /// `cargo driftlock check` mentions it.
    Advise,
    /// The build warns.
    Warn,
    /// The build stops.
    Deny,
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Allow => None,
            Self::Advise => Some(Severity::Advice),
            Self::Warn => Some(Severity::Warning),
            Self::Deny => Some(Severity::Error),
        }
    }
}

impl Diagnostic {
    /// The diagnostic as it counts in a released version, where a typo that passed then can no longer be corrected.
    pub(crate) fn in_a_release(self) -> Self {
        let is_a_slip = self.code == Lint::MISSPELT_KEYWORD.code && self.severity == Severity::Error;
        if is_a_slip { Self { severity: Severity::Warning, ..self } } else { self }
    }
}

/// Something that JSON Schema allows, but that is probably not what its author wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lint {
    /// Its name in diagnostics and under `[lints]`.
    pub code: &'static str,
    /// Its level in a `model` contract, unless the settings give one.
    pub for_model: Level,
    /// Its level in a `service` contract, which is taken as written.
    pub for_service: Level,
}

impl Lint {
    pub(crate) const MISSPELT_KEYWORD: Self = Self::new("misspelt_keyword", Level::Deny, Level::Warn);
    pub(crate) const IGNORED_KEYWORD: Self = Self::new("ignored_keyword", Level::Deny, Level::Advise);
    pub(crate) const TYPE_MISMATCH: Self = Self::new("type_mismatch", Level::Warn, Level::Advise);
    pub(crate) const UNKNOWN_FORMAT: Self = Self::new("unknown_format", Level::Warn, Level::Advise);
    pub(crate) const UNSATISFIABLE: Self = Self::new("unsatisfiable", Level::Deny, Level::Warn);
    pub(crate) const UNREACHABLE_VARIANT: Self = Self::new("unreachable_variant", Level::Warn, Level::Warn);
    pub(crate) const UNENFORCED_DISCRIMINATOR: Self = Self::new("unenforced_discriminator", Level::Warn, Level::Warn);
    pub(crate) const MISSING_TYPE: Self = Self::new("missing_type", Level::Warn, Level::Allow);
    pub(crate) const UNKNOWN_IN_PROMPT: Self = Self::new("unknown_in_prompt", Level::Warn, Level::Warn);
    pub(crate) const NO_UNKNOWN: Self = Self::new("no_unknown", Level::Advise, Level::Allow);
    pub(crate) const UNBOUNDED_TEXT: Self = Self::new("unbounded_text", Level::Advise, Level::Allow);
    pub(crate) const UNBOUNDED_LIST: Self = Self::new("unbounded_list", Level::Advise, Level::Allow);
    pub(crate) const NO_DESCRIPTION: Self = Self::new("no_description", Level::Advise, Level::Allow);

    /// Every lint.
    pub const ALL: &'static [Self] = &[
        Self::MISSPELT_KEYWORD,
        Self::IGNORED_KEYWORD,
        Self::TYPE_MISMATCH,
        Self::UNKNOWN_FORMAT,
        Self::UNSATISFIABLE,
        Self::UNREACHABLE_VARIANT,
        Self::UNENFORCED_DISCRIMINATOR,
        Self::MISSING_TYPE,
        Self::UNKNOWN_IN_PROMPT,
        Self::NO_UNKNOWN,
        Self::UNBOUNDED_TEXT,
        Self::UNBOUNDED_LIST,
        Self::NO_DESCRIPTION,
    ];

    const fn new(code: &'static str, for_model: Level, for_service: Level) -> Self {
        Self { code, for_model, for_service }
    }
}
