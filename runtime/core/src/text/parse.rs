//! Turns text into a [`Document`], without recursion.

use super::document::{Kind, Nearest, Token, to_u32};
use super::{Cursor, Document, Members, Step, Syntax, Value, View, hash_name};
use crate::Limits;

/// Room for this much spares most documents' strings the growth by doubling.
const FIRST_UNESCAPED_BYTES: usize = 1000;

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
    #[inline]
    pub fn parse(text: &'a str, limits: &Limits) -> Result<Self, Malformed> {
        if text.len() > limits.max_bytes() {
            return Err(Malformed { syntax: Syntax::TooLarge, offset: 0, path: Vec::new() });
        }
        let (mut cursor, mut document) = (Cursor::new(text), Self::with_room(text, text.len()));
        document.read(&mut cursor, limits.max_depth())?;
        cursor.peek();
        if cursor.is_at_end() {
            Ok(document)
        } else {
            let syntax = Syntax::TrailingText.or_cause(text.as_bytes(), cursor.at);
            Err(Malformed { syntax, offset: cursor.at, path: Vec::new() })
        }
    }

    /// Parses the value at a cursor and moves past it. `likely_bytes` is a guess at its length, to reserve room by.
    ///
    /// # Errors
    ///
    /// When no valid value comes next, or it nests deeper than `max_depth`.
    #[inline]
    pub fn parse_value(cursor: &mut Cursor<'a>, max_depth: usize, likely_bytes: usize) -> Result<Self, Malformed> {
        let mut document = Self::with_room(cursor.text, likely_bytes);
        document.read(cursor, max_depth)?;
        Ok(document)
    }

    #[inline]
    fn with_room(text: &'a str, bytes: usize) -> Self {
        Self { text, tokens: Vec::with_capacity(bytes / 6 + 8), unescaped: String::new() }
    }

    fn read(&mut self, cursor: &mut Cursor<'a>, max_depth: usize) -> Result<(), Malformed> {
        let mut parser = Parser { cursor: *cursor, document: self, open: Open::NOTHING, depth_left: max_depth };
        match parser.run() {
            Ok(()) => {
                cursor.at = parser.cursor.at;
                Ok(())
            }
            Err(syntax) => Err(parser.malformed(syntax)),
        }
    }
}

struct Parser<'a, 'd> {
    cursor: Cursor<'a>,
    document: &'d mut Document<'a>,
    /// The innermost array or object that is open.
    open: Open,
    depth_left: usize,
}

/// An array or object that has not been closed yet.
///
/// Until it is, its token holds the `Open` around it, with that one's `token` as `next`. So no stack is allocated.
#[derive(Clone, Copy)]
struct Open {
    token: u32,
    /// How many items or members are complete.
    length: u32,
    closer: u8,
}

impl Open {
    /// What is around the outermost value.
    const NOTHING: Self = Self { token: u32::MAX, length: 0, closer: 0 };
}

impl Parser<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(&mut self) -> Result<(), Syntax> {
        loop {
            let mut is_complete = self.start_value()?;
            while is_complete {
                let closer = self.open.closer;
                if closer == Open::NOTHING.closer {
                    return Ok(());
                }
                self.open.length += 1;
                if self.cursor.eat(b',') {
                    is_complete = false;
                } else if self.cursor.eat(closer) {
                    self.close()?;
                } else if closer == b'}' {
                    return Err(Syntax::ExpectedCommaOrBrace);
                } else {
                    return Err(Syntax::ExpectedCommaOrBracket);
                }
            }
            if self.open.closer == b'}' {
                self.key()?;
            }
        }
    }

    /// Reads a scalar, or opens a container. Says whether the value is complete.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start_value(&mut self) -> Result<bool, Syntax> {
        let first = self.cursor.peek();
        let start = self.cursor.at;
        let kind = match first {
            b'"' => self.string(|_| 0)?,
            b'{' => return self.open(b'}'),
            b'[' => return self.open(b']'),
            b't' => self.cursor.word("true").map(|()| Kind::Bool(true))?,
            b'f' => self.cursor.word("false").map(|()| Kind::Bool(false))?,
            b'n' => self.cursor.word("null").map(|()| Kind::Null)?,
            b'-' | b'0'..=b'9' => self.number()?,
            _ => return Err(Syntax::ExpectedValue),
        };
        self.push(start, kind);
        Ok(true)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::cast_precision_loss, reason = "the cast gives the nearest `f64`")]
    fn number(&mut self) -> Result<Kind, Syntax> {
        let number = self.cursor.number()?;
        Ok(match number.small_integer() {
            Some(integer) => Kind::SmallInteger(Nearest::new(integer as f64)),
            None => number.short_f64().map_or(Kind::Number, |value| Kind::ShortNumber(Nearest::new(value))),
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, start: usize, kind: Kind) {
        self.document.tokens.push(Token { start: to_u32(start), end: to_u32(self.cursor.at), kind });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn string(&mut self, hash: impl FnOnce(&[u8]) -> u32) -> Result<Kind, Syntax> {
        if let Some(content) = self.cursor.plain_bytes() {
            return Ok(Kind::PlainString { hash: hash(content) });
        }
        // On a copy, so that the parser's own cursor can stay in registers.
        let (mut cursor, start) = (self.cursor, to_u32(self.document.unescaped.len()));
        if start == 0 {
            self.document.unescaped.reserve(cursor.rest().len().min(FIRST_UNESCAPED_BYTES));
        }
        let outcome = cursor.unescape_into(&mut self.document.unescaped);
        self.cursor.at = cursor.at;
        outcome?;
        Ok(Kind::EscapedString { start, end: to_u32(self.document.unescaped.len()) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self) -> Result<(), Syntax> {
        if self.cursor.peek() != b'"' {
            return Err(Syntax::ExpectedKey);
        }
        let start = self.cursor.at;
        let kind = self.string(hash_name)?;
        self.push(start, kind);
        if self.cursor.eat(b':') { Ok(()) } else { Err(Syntax::ExpectedColon) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, closer: u8) -> Result<bool, Syntax> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Syntax::TooDeep)?;
        let token = to_u32(self.document.tokens.len());
        let Open { token: next, length, closer: outer_closer } = self.open;
        let outer = if outer_closer == b'}' { Kind::Object { length, next } } else { Kind::Array { length, next } };
        self.push(self.cursor.at, outer);
        self.open = Open { token, length: 0, closer };
        self.cursor.at += 1;
        let is_empty = self.cursor.eat(closer);
        if is_empty {
            self.close()?;
        }
        Ok(is_empty)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self) -> Result<(), Syntax> {
        let (Open { token: index, length, closer }, next) = (self.open, to_u32(self.document.tokens.len()));
        self.open = self.document.around(self.open);
        self.depth_left += 1;
        let token = &mut self.document.tokens[index as usize];
        token.end = to_u32(self.cursor.at);
        token.kind = if closer == b'}' { Kind::Object { length, next } } else { Kind::Array { length, next } };

        if closer == b'}'
            && length > 1
            && let Some(key) = repeated_key(Value { document: self.document, index })
        {
            self.cursor.at = key.span().start;
            return Err(Syntax::DuplicateKey);
        }
        Ok(())
    }

    #[cold]
    fn malformed(self, syntax: Syntax) -> Malformed {
        let rest = self.cursor.rest();
        let unsigned = rest.strip_prefix(b"-").unwrap_or(rest);
        let syntax = match syntax {
            Syntax::ExpectedValue if rest.is_empty() && self.document.tokens.is_empty() => Syntax::Empty,
            _ if rest.is_empty() => Syntax::CutOff,
            // An empty array or object is taken where it opens.
            Syntax::ExpectedValue if self.open.closer == b']' && rest.starts_with(b"]") => Syntax::TrailingComma,
            Syntax::ExpectedKey if rest.starts_with(b"}") => Syntax::TrailingComma,
            Syntax::ExpectedValue | Syntax::BadNumber
                if unsigned.starts_with(b"NaN") || unsigned.starts_with(b"Infinity") =>
            {
                Syntax::NotFinite
            }
            other => other.or_cause(self.cursor.bytes(), self.cursor.at),
        };

        let mut opens = vec![self.open];
        while let Some(&open) = opens.last().filter(|open| open.closer != Open::NOTHING.closer) {
            opens.push(self.document.around(open));
        }
        let mut path: Vec<_> = opens.iter().rev().skip(1).map_while(|&open| self.document.step_into(open)).collect();
        if syntax == Syntax::DuplicateKey {
            path.extend(self.document.value_at(self.cursor.at).as_str().map(|key| Step::Key(key.to_owned())));
        }
        Malformed {
            syntax,
            offset: if syntax == Syntax::CutOff { self.cursor.text.len() } else { self.cursor.at },
            path,
        }
    }
}

impl Document<'_> {
    #[inline]
    fn around(&self, open: Open) -> Open {
        match self.tokens[open.token as usize].kind {
            Kind::Object { length, next } => Open { token: next, length, closer: b'}' },
            Kind::Array { length, next } if next != Open::NOTHING.token => Open { token: next, length, closer: b']' },
            _ => Open::NOTHING,
        }
    }

    /// The step to the item or member that is being read. A member has none until its key is complete.
    fn step_into(&self, open: Open) -> Option<Step> {
        if open.closer == b']' {
            return Some(Step::Index(open.length as usize));
        }
        let index = (0..open.length).fold(open.token + 1, |key, _| Value { document: self, index: key + 1 }.next());
        self.tokens.get(index as usize)?;
        Some(Step::Key(Value { document: self, index }.as_str()?.to_owned()))
    }
}

#[inline(never)]
fn repeated_key(object: Value<'_>) -> Option<Value<'_>> {
    let View::Object(members) = object.view() else { return None };
    let members = has_repeated_hash(&members).then(|| members.sorted())?;
    members.windows(2).find(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1.key())
}

#[inline]
fn has_repeated_hash(members: &Members<'_>) -> bool {
    /// Up to here, the keys before each one are few enough to be searched.
    const FEW: usize = 64;
    let hashes = members.clone().values().map(|value| value.key().name_hash());
    if members.len() > FEW {
        let mut hashes: Vec<_> = hashes.collect();
        hashes.sort_unstable();
        return hashes.windows(2).any(|pair| pair[0] == pair[1]);
    }
    let mut bits = [0_u64; 8];
    for (count, hash) in hashes.clone().enumerate() {
        let (word, bit) = (&mut bits[hash as usize / 64 % 8], 1 << (hash % 64));
        if *word & bit != 0 && hashes.clone().take(count).any(|earlier| earlier == hash) {
            return true;
        }
        *word |= bit;
    }
    false
}
