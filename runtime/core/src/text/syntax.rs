//! The ways in which text can fail to be a document.

/// Why a text could not be read as JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// The bytes are not UTF-8.
    NotUtf8,
    /// The bytes are UTF-16, as Windows PowerShell writes them.
    Utf16,
    /// A comment starts here.
    Comment,
    /// A Markdown code fence starts here.
    CodeFence,
    /// There is only white space.
    Empty,
    /// The text ends inside a value.
    CutOff,
    /// No value starts here.
    ExpectedValue,
    /// No key starts here.
    ExpectedKey,
    /// The colon after a key is missing.
    ExpectedColon,
    /// A member is followed by neither `,` nor `}`.
    ExpectedCommaOrBrace,
    /// An item is followed by neither `,` nor `]`.
    ExpectedCommaOrBracket,
    /// A comma has nothing after it.
    TrailingComma,
    /// More text follows the document.
    TrailingText,
    /// A number breaks JSON's grammar.
    BadNumber,
    /// `NaN` or `Infinity`.
    NotFinite,
    /// A backslash starts no JSON escape.
    BadEscape,
    /// A string holds a raw control character.
    ControlCharacter,
    /// An escape gives half of a surrogate pair.
    LoneSurrogate,
    /// An object has a key twice.
    DuplicateKey,
    /// Nesting is past the limit.
    TooDeep,
    /// The text is longer than the limit.
    TooLarge,
}

impl Syntax {
    /// Whether bytes start with the byte order mark of UTF-16, or with two of its ASCII characters.
    #[must_use]
    pub fn is_utf_16(bytes: &[u8]) -> bool {
        matches!(
            bytes,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..]
        )
    }

    /// The cause behind this error at `offset`, if the text is another notation that people take for JSON.
    #[cold]
    pub(super) fn or_cause(self, text: &[u8], offset: usize) -> Self {
        let is_between_tokens = matches!(
            self,
            Self::ExpectedValue
                | Self::ExpectedKey
                | Self::ExpectedColon
                | Self::ExpectedCommaOrBrace
                | Self::ExpectedCommaOrBracket
                | Self::TrailingText
        );
        match text.get(offset..).unwrap_or_default() {
            _ if Self::is_utf_16(text) => Self::Utf16,
            [b'/', b'/' | b'*', ..] | [b'#', ..] if is_between_tokens => Self::Comment,
            [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] if is_between_tokens => Self::CodeFence,
            _ => self,
        }
    }
}
