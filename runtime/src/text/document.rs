//! A parsed document: one flat list of tokens over the text it came from.

use std::ops::Range;

use super::Decimal;

/// JSON text with its structure, keeping key order, exact numbers and every position.
#[derive(Debug)]
pub struct Document<'a> {
    pub(super) text: &'a str,
    /// Values in the order they start. A member is its key, then its value.
    pub(super) tokens: Vec<Token>,
    /// The contents of all the strings that have escapes, end to end.
    pub(super) unescaped: String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Null,
    Bool(bool),
    Number,
    PlainString,
    EscapedString { start: u32, end: u32 },
    Array { length: u32, next: u32 },
    Object { length: u32, next: u32 },
}

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) index: u32,
}

/// What a [`Value`] is.
#[derive(Clone)]
pub enum View<'a> {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, as it is written.
    Number(&'a str),
    /// The content of a string.
    String(&'a str),
    /// The items of an array.
    Array(Items<'a>),
    /// The members of an object.
    Object(Members<'a>),
}

/// One step of a path into a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Into an object.
    Key(String),
    /// Into an array.
    Index(usize),
}

impl Step {
    /// The key, if this leads into an object.
    #[must_use]
    pub fn as_key(&self) -> Option<&str> {
        if let Self::Key(key) = self { Some(key) } else { None }
    }
}

impl Document<'_> {
    /// The outermost value.
    #[must_use]
    pub fn root(&self) -> Value<'_> {
        Value { document: self, index: 0 }
    }

    /// The value or key that starts at a byte offset, or else the last one before it.
    pub(crate) fn value_at(&self, offset: usize) -> Value<'_> {
        let after = self.tokens.partition_point(|token| token.start as usize <= offset);
        Value { document: self, index: narrow(after.saturating_sub(1)) }
    }
}

/// The size limit keeps every offset and count within 32 bits.
#[inline]
pub(crate) fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}

impl<'a> Value<'a> {
    #[inline]
    fn token(self) -> &'a Token {
        &self.document.tokens[self.index as usize]
    }

    /// The index of the first token after this value and all that it holds.
    #[inline]
    fn next(self) -> u32 {
        match self.token().kind {
            Kind::Array { next, .. } | Kind::Object { next, .. } => next,
            _ => self.index + 1,
        }
    }

    /// Tells this value from the others of its document.
    #[inline]
    #[must_use]
    pub fn id(self) -> u32 {
        self.index
    }

    /// Where the value stands in the text.
    #[inline]
    #[must_use]
    pub fn span(self) -> Range<usize> {
        self.token().start as usize..self.token().end as usize
    }

    /// The value as it is written.
    #[inline]
    #[must_use]
    pub fn source(self) -> &'a str {
        &self.document.text[self.span()]
    }

    /// What the value is.
    #[inline]
    #[must_use]
    pub fn view(self) -> View<'a> {
        let items = |remaining| Items { next: Self { index: self.index + 1, ..self }, remaining };
        match self.token().kind {
            Kind::Null => View::Null,
            Kind::Bool(value) => View::Bool(value),
            Kind::Number => View::Number(self.source()),
            Kind::PlainString | Kind::EscapedString { .. } => View::String(self.as_str().unwrap_or_default()),
            Kind::Array { length, .. } => View::Array(items(length)),
            Kind::Object { length, .. } => View::Object(Members(items(length * 2))),
        }
    }

    /// The content, if this is a string.
    #[inline]
    #[must_use]
    pub fn as_str(self) -> Option<&'a str> {
        let token = self.token();
        match token.kind {
            Kind::PlainString => self.document.text.get(token.start as usize + 1..token.end as usize - 1),
            Kind::EscapedString { start, end } => self.document.unescaped.get(start as usize..end as usize),
            _ => None,
        }
    }

    /// The value under `key`, if this is an object that has it.
    #[must_use]
    pub fn get(self, key: &str) -> Option<Self> {
        let View::Object(mut members) = self.view() else { return None };
        members.find_map(|(name, value)| (name == key).then_some(value))
    }

    /// The key of this value, which must be that of an object's member.
    #[must_use]
    pub fn key(self) -> Self {
        Self { index: self.index.saturating_sub(1), ..self }
    }

    /// The way from the root to this value. A key has the path of its value.
    #[must_use]
    pub fn path(self) -> Vec<Step> {
        let mut path = Vec::new();
        let mut here = self.document.root();
        let holds_self = |child: Self| self.index < child.next();
        while here.index < self.index {
            let found = match here.view() {
                View::Array(items) => items
                    .enumerate()
                    .find(|&(_, item)| holds_self(item))
                    .map(|(index, item)| (Step::Index(index), item)),
                View::Object(mut members) => {
                    members.find(|&(_, value)| holds_self(value)).map(|(key, value)| (Step::Key(key.to_owned()), value))
                }
                _ => None,
            };
            let Some((step, child)) = found else { break };
            path.push(step);
            here = child;
        }
        path
    }
}

/// Equality as JSON Schema has it: numbers by value, objects in any order.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.view(), other.view()) {
            (View::Null, View::Null) => true,
            (View::Bool(left), View::Bool(right)) => left == right,
            (View::Number(left), View::Number(right)) => left == right || Decimal::new(left) == Decimal::new(right),
            (View::String(left), View::String(right)) => left == right,
            (View::Array(left), View::Array(right)) => left.len() == right.len() && left.eq(right),
            (View::Object(left), View::Object(right)) => left.len() == right.len() && left.sorted() == right.sorted(),
            _ => false,
        }
    }
}

impl std::fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.source())
    }
}

/// The items of an array, in order.
#[derive(Clone)]
pub struct Items<'a> {
    next: Value<'a>,
    remaining: u32,
}

impl<'a> Iterator for Items<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let item = self.next;
        self.next.index = item.next();
        Some(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

impl ExactSizeIterator for Items<'_> {}

/// The members of an object, in the order they are written.
#[derive(Clone)]
pub struct Members<'a>(Items<'a>);

impl<'a> Members<'a> {
    /// The members by key. Those with equal keys stay in order.
    pub(super) fn sorted(self) -> Vec<(&'a str, Value<'a>)> {
        let mut members: Vec<_> = self.collect();
        members.sort_by_key(|&(key, _)| key);
        members
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a str, Value<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?.as_str()?, self.0.next()?))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() / 2, Some(self.0.len() / 2))
    }
}

impl ExactSizeIterator for Members<'_> {}
