//! Rust types that stand for a formatted value.

/// A type that a `format` can be read as, such as a UUID or a date.
///
/// The settings map a format to such a type, and a consumer marked `try_from` converts to one.
pub trait FormatType: Sized {
    /// Reads the content of a string, or the literal of a number, that the schema has accepted.
    ///
    /// Returns `None` when the type cannot hold the value unchanged.
    fn from_text(text: &str) -> Option<Self>;

    /// Writes the value in the form that [`from_text`](Self::from_text) reads.
    fn to_text(&self) -> String;
}
