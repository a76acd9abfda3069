//! Reading and writing JSON strings.

use std::borrow::Cow;

use super::scan::plain_run_end;
use super::{Cursor, Syntax};

/// How many bytes the compiler handles in one instruction.
const BLOCK: usize = 16;

impl<'a> Cursor<'a> {
    /// Takes the string whose opening quote has been peeked. It is borrowed unless it has escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self) -> Result<Cow<'a, str>, Syntax> {
        match self.plain_string() {
            Some(plain) => Ok(Cow::Borrowed(plain)),
            None => self.escaped_string().map(Cow::Owned),
        }
    }

    /// Takes the string whose opening quote has been peeked, if it has no escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn plain_string(&mut self) -> Option<&'a str> {
        let start = self.at + 1;
        let length = self.plain_bytes()?.len();
        self.text.get(start..start + length)
    }

    /// The same, as bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_bytes(&mut self) -> Option<&'a [u8]> {
        let start = self.at + 1;
        let end = plain_run_end(self.bytes(), start);
        if self.bytes().get(end) != Some(&b'"') {
            return None;
        }
        self.at = end + 1;
        self.bytes().get(start..end)
    }

    /// Takes the string whose opening quote has been peeked, with a single allocation.
    pub(crate) fn escaped_string(&mut self) -> Result<String, Syntax> {
        let mut content = String::with_capacity(room_for_string(self.rest()));
        self.unescape_into(&mut content)?;
        Ok(content)
    }

    /// Appends the content of the string whose opening quote has been peeked.
    #[inline]
    pub(super) fn unescape_into(&mut self, content: &mut String) -> Result<(), Syntax> {
        self.at += 1;
        let mut start = self.at;
        loop {
            let end = plain_run_end(self.bytes(), self.at);
            // Copying a whole block takes no call, unlike copying a length that is not known.
            let length = content.len() + end - start;
            match self.text.get(start..start + BLOCK) {
                Some(block) if end - start <= BLOCK && content.capacity() - content.len() >= BLOCK => {
                    content.push_str(block);
                    content.truncate(length);
                }
                _ => content.push_str(&self.text[start..end]),
            }
            self.at = end;
            match *self.rest() {
                // JSON inside a string is full of these. The quote is the start of the next run.
                [b'\\', b'"', ..] => (start, self.at) = (end + 1, end + 2),
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(());
                }
                [b'\\', ..] => {
                    while self.rest().starts_with(b"\\") {
                        content.push(self.escape()?);
                    }
                    start = self.at;
                }
                [] => return Err(Syntax::CutOff),
                _ => return Err(Syntax::ControlCharacter),
            }
        }
    }

    /// Moves past the string whose opening quote has been peeked, without checking its escapes.
    #[inline]
    pub(super) fn skip_string(&mut self) -> Result<(), Syntax> {
        let mut at = self.at + 1;
        loop {
            at = plain_run_end(self.bytes(), at);
            if *self.bytes().get(at).ok_or(Syntax::CutOff)? == b'"' {
                self.at = at + 1;
                return Ok(());
            }
            at += 2;
        }
    }

    /// Takes the escape that starts here.
    #[inline]
    pub(crate) fn escape(&mut self) -> Result<char, Syntax> {
        let letter = *self.rest().get(1).ok_or(Syntax::CutOff)?;
        match SHORT_ESCAPES[usize::from(letter)] {
            0 if letter == b'u' => self.unicode_escape(),
            0 => Err(Syntax::BadEscape),
            escaped => {
                self.at += 2;
                Ok(char::from(escaped & 0x7f))
            }
        }
    }

    #[inline]
    fn unicode_escape(&mut self) -> Result<char, Syntax> {
        let rest = self.rest();
        let first = code_unit(rest)?;
        if let Some(character) = char::from_u32(first) {
            self.at += 6;
            return Ok(character);
        }
        let second = match &rest[6..] {
            _ if first >= 0xdc00 => return Err(Syntax::LoneSurrogate),
            [] | [b'\\'] => return Err(Syntax::CutOff),
            next @ [b'\\', b'u', ..] => code_unit(next)?,
            _ => return Err(Syntax::LoneSurrogate),
        };
        if !(0xdc00..0xe000).contains(&second) {
            return Err(Syntax::LoneSurrogate);
        }
        self.at += 12;
        char::from_u32(0x10000 + ((first - 0xd800) << 10) + (second - 0xdc00)).ok_or(Syntax::LoneSurrogate)
    }
}

/// Enough bytes for the content of the string that `text` starts with, and seldom many more.
#[inline]
fn room_for_string(text: &[u8]) -> usize {
    // A quote without a backslash before it surely ends the string. Whole blocks are tested at once.
    let mut room = 0;
    while let Some(block) = text.get(room..).and_then(<[u8]>::first_chunk::<{ BLOCK + 1 }>) {
        room += BLOCK;
        let mut has_end = false;
        for at in 0..BLOCK {
            has_end |= block[at] != b'\\' && block[at + 1] == b'"';
        }
        if has_end {
            return room;
        }
    }
    text.len()
}

/// What each letter after a backslash stands for, or 0.
static SHORT_ESCAPES: [u8; 256] = {
    let (letters, meanings) = (*b"\"\\/bfnrt", *b"\"\\/\x08\x0c\n\r\t");
    let mut table = [0; 256];
    let mut index = 0;
    while index < letters.len() {
        table[letters[index] as usize] = meanings[index];
        index += 1;
    }
    table
};

/// The value of each hexadecimal digit, and all ones for any other byte.
static HEX: [u32; 256] = {
    let mut table = [u32::MAX; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        if let Some(digit) = (byte as char).to_digit(16) {
            table[byte as usize] = digit;
        }
        byte += 1;
    }
    table
};

/// Reads the four digits of the `\uXXXX` that `escape` starts with.
#[inline]
fn code_unit(escape: &[u8]) -> Result<u32, Syntax> {
    let Some(digits) = escape.get(2..6) else {
        let so_far_good = escape.iter().skip(2).all(u8::is_ascii_hexdigit);
        return Err(if so_far_good { Syntax::CutOff } else { Syntax::BadEscape });
    };
    let unit = digits.iter().fold(0, |unit, &digit| unit << 4 | HEX[usize::from(digit)]);
    if unit > 0xffff { Err(Syntax::BadEscape) } else { Ok(unit) }
}

/// Appends `content` as a JSON string, with its quotes.
#[inline]
pub fn push_quoted(out: &mut String, content: &str) {
    out.reserve(content.len() + 2);
    out.push('"');
    let mut at = 0;
    loop {
        let end = plain_run_end(content.as_bytes(), at);
        out.push_str(&content[at..end]);
        let Some(&special) = content.as_bytes().get(end) else { break };
        push_escape(out, special);
        at = end + 1;
    }
    out.push('"');
}

pub(crate) fn push_escape(out: &mut String, byte: u8) {
    match byte {
        b'"' => out.push_str("\\\""),
        b'\\' => out.push_str("\\\\"),
        b'\n' => out.push_str("\\n"),
        b'\r' => out.push_str("\\r"),
        b'\t' => out.push_str("\\t"),
        _ => {
            out.push_str("\\u00");
            out.extend([byte >> 4, byte & 0xf].into_iter().filter_map(|digit| char::from_digit(digit.into(), 16)));
        }
    }
}
