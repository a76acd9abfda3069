//! What every generated root type can do.

pub(crate) mod excerpt;
mod export;
pub(crate) mod nodes;
mod partial_view;
pub(crate) mod quotes;
pub(crate) mod string_marks;

pub use self::export::Export;
pub use self::partial_view::{PartialView, Sensitive};
use self::string_marks::StringMarks;
use crate::codec::{self, Wire};
use crate::{Limits, Mode, Rejection, Reply, Stream, reply};

/// The root type of one version of a contract, or one definition of a library.
///
/// The build step implements it. Every way in and out, serde included, enforces the schema.
pub trait Contract: Wire {
    /// The contract's name, which is that of its folder. A definition's is like `pets#Pet`.
    const NAME: &'static str;
    /// The version, such as `2.0.0`, `2025-06-18` or `1-0-2`.
    const VERSION: &'static str;
    /// The schema file, as compact JSON. If it refers to other files, it is one document of draft
    /// 2020-12 that has their definitions under `$defs`.
    const SCHEMA: &'static str;
    /// A SHA-256 digest, in hexadecimal, of everything that decides what the contract accepts.
    /// Reformatting a schema file leaves it the same.
    const FINGERPRINT: &'static str;
    /// The limits that the settings give this contract.
    const LIMITS: Limits = Self::NODE.table().limits;

    /// The strings that are marked `x-quotes`, for [`Rules`](crate::Rules).
    #[doc(hidden)]
    const QUOTING: Option<StringMarks> = None;

    /// The strings that are marked `x-runtime-enum`, for [`Rules`](crate::Rules).
    #[doc(hidden)]
    const RUNTIME_ENUMS: Option<StringMarks> = None;

    /// Whether the build holds later versions to what their numbers promise, so that this one may read their documents.
    #[doc(hidden)]
    const READS_LATER_VERSIONS: bool = true;

    /// Reads strict JSON.
    ///
    /// # Errors
    ///
    /// When the text is not JSON, breaks the schema or is past [`LIMITS`](Self::LIMITS).
    #[inline]
    fn from_json(text: &str) -> Result<Self, Rejection> {
        codec::from_json(text)
    }

    /// Gives the verdict and the issues of [`from_json`](Self::from_json), without building the value.
    ///
    /// A valid document takes one pass, and no allocation unless a keyword such as `not` needs its value parsed.
    ///
    /// # Errors
    ///
    /// When `from_json` refuses the text.
    #[inline]
    fn check_json(text: &str) -> Result<(), Rejection> {
        codec::check_json::<Self>(text)
    }

    /// Reads strict JSON from bytes, such as the body of a request.
    ///
    /// # Errors
    ///
    /// When the bytes are not UTF-8, or [`from_json`](Self::from_json) refuses the text.
    #[inline]
    fn from_slice(bytes: &[u8]) -> Result<Self, Rejection> {
        Self::from_json(Self::NODE.table().text(bytes)?)
    }

    /// Reads strict JSON under other limits.
    ///
    /// # Errors
    ///
    /// When the text is not JSON, breaks the schema or is past `limits`.
    #[inline]
    fn from_json_within(text: &str, limits: Limits) -> Result<Self, Rejection> {
        codec::from_json_within(text, &limits)
    }

    /// Reads a model's raw reply: finds the one answer in it, and mends its syntax.
    ///
    /// Code fences, prose and reasoning are passed over, and flaws such as a trailing comma or single
    /// quotes are mended. Each is listed in [`Reply::repairs`]. No value is ever changed, supplied or
    /// completed. A value counts only if its place vouches for it, so one in the middle of a sentence,
    /// beside unknown markup or before words that take it back is no answer.
    ///
    /// # Errors
    ///
    /// When there is no answer ([`NoJson`](crate::Code::NoJson)), or it is unfinished
    /// ([`CutOff`](crate::Code::CutOff)), abridged ([`Ellipsis`](crate::Code::Ellipsis)), one of several
    /// ([`SeveralAnswers`](crate::Code::SeveralAnswers)), beyond mending or against the schema.
    /// Positions refer to the raw reply.
    #[inline]
    fn from_reply(raw: &str) -> Result<Reply<Self>, Rejection> {
        reply::from_reply(raw)
    }

    /// Starts to read a model's reply in chunks.
    #[must_use]
    fn stream(mode: Mode) -> Stream<Self> {
        Stream::new(mode, || ())
    }

    /// Checks a value that was built or changed by hand.
    ///
    /// # Errors
    ///
    /// When the value breaks the schema.
    fn validate(&self) -> Result<(), Rejection> {
        codec::validate(self)
    }

    /// Writes compact JSON, with the keys in schema order.
    ///
    /// # Errors
    ///
    /// When the value breaks the schema.
    #[inline]
    fn to_json(&self) -> Result<String, Rejection> {
        codec::to_json(self)
    }

    /// Writes the same JSON with the string [`MASK`](crate::MASK) in place of each value that is marked
    /// `x-sensitive`. It is for logs: the result need not satisfy the schema.
    ///
    /// # Errors
    ///
    /// When the value breaks the schema.
    fn to_masked_json(&self) -> Result<String, Rejection> {
        let json = self.to_json()?;
        if Self::NODE.table().has_marks() { Self::NODE.mask_json(&json) } else { Ok(json) }
    }
}

/// Includes the modules that `driftlock_build::compile` generated for this crate.
///
/// ```text
/// pub mod contracts {
///     driftlock::include_contracts!();
/// }
/// ```
#[macro_export]
macro_rules! include_contracts {
    () => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "call `driftlock_build::compile(\"schemas\")` from this crate's build.rs"),
            "/driftlock_contracts.rs"
        ));
    };
}

/// Stops the build of a contract that has an `idn-*` format, unless the feature that checks it is on.
#[cfg(not(feature = "idn"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_idn {
    ($title:literal) => {
        ::core::compile_error!(::core::concat!(
            $title,
            " uses an `idn-*` format: add `features = [\"idn\"]` to the `driftlock` dependency"
        ));
    };
}

/// Stops the build of a contract that has an `idn-*` format, unless the feature that checks it is on.
#[cfg(feature = "idn")]
#[doc(hidden)]
#[macro_export]
macro_rules! __require_idn {
    ($title:literal) => {};
}
