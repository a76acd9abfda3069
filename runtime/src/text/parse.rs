//! Turns text into a [`Document`], without recursion.

use super::document::{Kind, Token, narrow};
use super::{Cursor, Document, Step, Syntax, Value, View};
use crate::Limits;

/// Where and why a text is not a document.
#[derive(Clone, Debug)]
pub struct Malformed {
    /// What is wrong.
    pub syntax: Syntax,
    /// The byte offset of the fault.
    pub offset: usize,
    /// The value that was being read.
    pub path: Vec<Step>,
}

impl<'a> Document<'a> {
    /// Parses a whole text.
    ///
    /// # Errors
    ///
    /// When the text is not one JSON value, repeats a key or is past `limits`.
    pub fn parse(text: &'a str, limits: &Limits) -> Result<Self, Malformed> {
        if text.len() > limits.max_bytes() {
            return Err(Malformed { syntax: Syntax::TooLarge, offset: 0, path: Vec::new() });
        }
        let mut cursor = Cursor::new(text);
        let document = Self::parse_value(&mut cursor, limits.max_depth(), text.len() / 8)?;
        cursor.peek();
        if cursor.is_at_end() {
            Ok(document)
        } else {
            Err(Malformed { syntax: Syntax::TrailingText, offset: cursor.at, path: Vec::new() })
        }
    }

    /// Parses the next value and moves past it.
    pub(crate) fn parse_value(cursor: &mut Cursor<'a>, max_depth: usize, tokens: usize) -> Result<Self, Malformed> {
        let document = Self { text: cursor.text, tokens: Vec::with_capacity(tokens + 8), unescaped: String::new() };
        let mut parser = Parser { cursor: *cursor, document, open: Vec::new(), max_depth };
        match parser.run() {
            Ok(()) => {
                *cursor = parser.cursor;
                Ok(parser.document)
            }
            Err(syntax) => Err(parser.malformed(syntax)),
        }
    }
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    document: Document<'a>,
    open: Vec<Open>,
    max_depth: usize,
}

/// An array or object that has not been closed yet.
struct Open {
    token: u32,
    closer: u8,
    /// How many items or members are complete.
    length: u32,
    /// The key of the member being read.
    key: Option<u32>,
    /// One bit for each key so far, so that most objects need no search for duplicates.
    key_bits: u128,
    may_repeat_a_key: bool,
}

impl Parser<'_> {
    fn run(&mut self) -> Result<(), Syntax> {
        loop {
            let mut is_complete = self.start_value()?;
            while is_complete {
                let Some(open) = self.open.last_mut() else { return Ok(()) };
                open.length += 1;
                open.key = None;
                let closer = open.closer;
                if self.cursor.eat(b',') {
                    if self.cursor.peek() == closer {
                        return Err(Syntax::TrailingComma);
                    }
                    is_complete = false;
                } else if self.cursor.eat(closer) {
                    self.close()?;
                } else if closer == b'}' {
                    return Err(Syntax::ExpectedCommaOrBrace);
                } else {
                    return Err(Syntax::ExpectedCommaOrBracket);
                }
            }
            if self.open.last().is_some_and(|open| open.closer == b'}') {
                self.key()?;
            }
        }
    }

    /// Reads a scalar, or opens a container. Says whether the value is complete.
    #[inline]
    fn start_value(&mut self) -> Result<bool, Syntax> {
        let first = self.cursor.peek();
        let start = self.cursor.at;
        let kind = match first {
            b'"' => self.string()?,
            b'{' => return self.open(b'}'),
            b'[' => return self.open(b']'),
            b't' => self.cursor.word("true").map(|()| Kind::Bool(true))?,
            b'f' => self.cursor.word("false").map(|()| Kind::Bool(false))?,
            b'n' => self.cursor.word("null").map(|()| Kind::Null)?,
            b'-' | b'0'..=b'9' => self.cursor.number().map(|_| Kind::Number)?,
            _ => return Err(Syntax::ExpectedValue),
        };
        self.push(start, kind);
        Ok(true)
    }

    #[inline]
    fn push(&mut self, start: usize, kind: Kind) -> u32 {
        let index = narrow(self.document.tokens.len());
        self.document.tokens.push(Token { start: narrow(start), end: narrow(self.cursor.at), kind });
        index
    }

    #[inline]
    fn string(&mut self) -> Result<Kind, Syntax> {
        if self.cursor.plain_string().is_some() {
            return Ok(Kind::PlainString);
        }
        let start = narrow(self.document.unescaped.len());
        self.cursor.unescape_into(&mut self.document.unescaped)?;
        Ok(Kind::EscapedString { start, end: narrow(self.document.unescaped.len()) })
    }

    #[inline]
    fn key(&mut self) -> Result<(), Syntax> {
        if self.cursor.peek() != b'"' {
            return Err(Syntax::ExpectedKey);
        }
        let start = self.cursor.at;
        let kind = self.string()?;
        let index = self.push(start, kind);
        let bit = key_bit(Value { document: &self.document, index }.as_str().unwrap_or_default().as_bytes());
        if let Some(open) = self.open.last_mut() {
            open.key = Some(index);
            open.may_repeat_a_key |= open.key_bits & bit != 0;
            open.key_bits |= bit;
        }
        if self.cursor.eat(b':') { Ok(()) } else { Err(Syntax::ExpectedColon) }
    }

    fn open(&mut self, closer: u8) -> Result<bool, Syntax> {
        if self.open.len() >= self.max_depth {
            return Err(Syntax::TooDeep);
        }
        let token = self.push(self.cursor.at, Kind::Null);
        self.open.push(Open { token, closer, length: 0, key: None, key_bits: 0, may_repeat_a_key: false });
        self.cursor.at += 1;
        let is_empty = self.cursor.eat(closer);
        if is_empty {
            self.close()?;
        }
        Ok(is_empty)
    }

    fn close(&mut self) -> Result<(), Syntax> {
        let Some(mut open) = self.open.pop() else { return Ok(()) };
        let (length, next) = (open.length, narrow(self.document.tokens.len()));
        let token = &mut self.document.tokens[open.token as usize];
        token.end = narrow(self.cursor.at);
        token.kind = if open.closer == b'}' { Kind::Object { length, next } } else { Kind::Array { length, next } };

        if open.may_repeat_a_key
            && let Some(key) = repeated_key(Value { document: &self.document, index: open.token })
        {
            self.cursor.at = key.span().start;
            open.key = Some(key.index);
            self.open.push(open);
            return Err(Syntax::DuplicateKey);
        }
        Ok(())
    }

    #[cold]
    fn malformed(&self, syntax: Syntax) -> Malformed {
        let rest = self.cursor.rest();
        let unsigned = rest.strip_prefix(b"-").unwrap_or(rest);
        let syntax = match syntax {
            Syntax::ExpectedValue if rest.is_empty() && self.open.is_empty() => Syntax::Empty,
            _ if rest.is_empty() => Syntax::CutOff,
            Syntax::ExpectedValue | Syntax::BadNumber
                if unsigned.starts_with(b"NaN") || unsigned.starts_with(b"Infinity") =>
            {
                Syntax::NotFinite
            }
            other => other,
        };
        let step = |open: &Open| match open.closer {
            b']' => Some(Step::Index(open.length as usize)),
            _ => Some(Step::Key(Value { document: &self.document, index: open.key? }.as_str()?.to_owned())),
        };
        Malformed {
            syntax,
            offset: if syntax == Syntax::CutOff { self.cursor.text.len() } else { self.cursor.at },
            path: self.open.iter().map_while(step).collect(),
        }
    }
}

#[inline]
fn key_bit(key: &[u8]) -> u128 {
    let byte = |byte: Option<&u8>| byte.map_or(0, |&byte| usize::from(byte));
    1 << ((key.len() * 37 + byte(key.first()) * 11 + byte(key.last())) % 128)
}

fn repeated_key(object: Value<'_>) -> Option<Value<'_>> {
    let View::Object(members) = object.view() else { return None };
    let members = members.sorted();
    members.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1.key())
}
