//! Reading and writing JSON strings.

use std::borrow::Cow;

use super::scan::plain_run_end;
use super::{Cursor, Syntax};

impl<'a> Cursor<'a> {
    /// Takes the string whose opening quote has been peeked. It is borrowed unless it has escapes.
    #[inline]
    pub(crate) fn string(&mut self) -> Result<Cow<'a, str>, Syntax> {
        match self.plain_string() {
            Some(plain) => Ok(Cow::Borrowed(plain)),
            None => self.escaped_string().map(Cow::Owned),
        }
    }

    /// Takes the string whose opening quote has been peeked, if it has no escapes.
    #[inline]
    pub(crate) fn plain_string(&mut self) -> Option<&'a str> {
        let start = self.at + 1;
        let end = plain_run_end(self.bytes(), start);
        if self.bytes().get(end) != Some(&b'"') {
            return None;
        }
        self.at = end + 1;
        self.text.get(start..end)
    }

    /// Takes the string whose opening quote has been peeked, with a single allocation.
    pub(crate) fn escaped_string(&mut self) -> Result<String, Syntax> {
        let room = self.closing_quote().map_or(0, |end| end - self.at - 1);
        let mut content = String::with_capacity(room);
        self.unescape_into(&mut content)?;
        Ok(content)
    }

    /// Appends the content of the string whose opening quote has been peeked.
    pub(super) fn unescape_into(&mut self, content: &mut String) -> Result<(), Syntax> {
        self.at += 1;
        loop {
            match self.rest() {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(());
                }
                [b'\\', ..] => content.push(self.escape()?),
                [0..0x20, ..] => return Err(Syntax::ControlCharacter),
                [] => return Err(Syntax::CutOff),
                _ => {
                    let end = plain_run_end(self.bytes(), self.at);
                    content.push_str(&self.text[self.at..end]);
                    self.at = end;
                }
            }
        }
    }

    pub(super) fn skip_string(&mut self) -> Result<(), Syntax> {
        if self.plain_string().is_none() {
            self.at = self.closing_quote().ok_or(Syntax::CutOff)? + 1;
        }
        Ok(())
    }

    fn closing_quote(&self) -> Option<usize> {
        let start = self.at + 1;
        let content = self.bytes().get(start..)?;
        let backslashes_before = |end: usize| content[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
        let end = memchr::memchr_iter(b'"', content).find(|&quote| backslashes_before(quote) % 2 == 0)?;
        Some(start + end)
    }

    #[inline]
    pub(crate) fn escape(&mut self) -> Result<char, Syntax> {
        let character = match self.rest().get(1).ok_or(Syntax::CutOff)? {
            b'"' => '"',
            b'\\' => '\\',
            b'/' => '/',
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => return self.unicode_escape(),
            _ => return Err(Syntax::BadEscape),
        };
        self.at += 2;
        Ok(character)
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
