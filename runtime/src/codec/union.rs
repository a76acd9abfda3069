//! Choosing the variant of a union, and everything else that reads a value twice.
//!
//! Nesting multiplies such work, so it all draws on one allowance. When that is spent the pass fails,
//! and the document is decoded again with the validator as its guide, in linear time.

use std::any::TypeId;
use std::borrow::Cow;

use driftlock_core::table::{Node, Types};
use driftlock_core::text::{Cursor, Document, Value};
use driftlock_core::validate::Validator;

use super::reader::{Guide, Reason};
use super::{Decoded, Failed, Reader};

/// The offset of a value, and the union that it is read as.
pub(super) type Place = (usize, TypeId);

impl Guide<'_> {
    pub(super) fn accepts(&mut self, node: Node<'static>, offset: usize) -> bool {
        let known = self.validators.iter().position(|validator| validator.judges(node.table()));
        let index = known.unwrap_or_else(|| {
            self.validators.push(Validator::new(node.table()));
            self.validators.len() - 1
        });
        self.validators[index].accepts(node.id(), self.document.value_at(offset))
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn charge(&mut self, bytes: usize) -> Decoded<()> {
        self.rereads_left = self.rereads_left.saturating_sub(bytes + 1);
        if self.rereads_left == 0 { Err(Failed) } else { Ok(()) }
    }

    /// Whether the next value may have one of `types`, going by its first byte.
    #[inline]
    pub(super) fn is_at(&mut self, types: Types) -> bool {
        types.overlaps(self.next_types())
    }

    #[inline]
    pub(crate) fn next_types(&mut self) -> Types {
        match self.cursor.peek() {
            b'{' => Types::OBJECT,
            b'[' => Types::ARRAY,
            b'"' => Types::STRING,
            b't' | b'f' => Types::BOOLEAN,
            b'n' => Types::NULL,
            _ => Types::NUMBER,
        }
    }

    /// Looks ahead for the string under `key` in the object that comes next.
    #[inline]
    pub(super) fn tag(&mut self, key: &str) -> Decoded<Cow<'a, str>> {
        self.cursor.peek();
        if let Some(guide) = &self.guide {
            let label = guide.document.value_at(self.cursor.at).get(key).and_then(Value::as_str);
            return label.map(Cow::Borrowed).ok_or(Failed);
        }
        let mut ahead = self.cursor;
        let label = find_label(&mut ahead, key);
        self.charge(ahead.at - self.cursor.at)?;
        label.ok_or(Failed)
    }

    /// Has `read` read the next value as the branch `node`, or gives `None` and stays where it was.
    ///
    /// It fails when no other branch should be tried.
    #[inline]
    pub(super) fn attempt<T>(
        &mut self,
        node: Node<'static>,
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<Option<T>> {
        if self.guided_verdict(node) == Some(false) { Ok(None) } else { self.with_backtracking(read) }
    }

    /// Whether `node` accepts the next value, if there is a guide to ask.
    #[inline]
    fn guided_verdict(&mut self, node: Node<'static>) -> Option<bool> {
        self.guide.as_mut().map(|guide| guide.accepts(node, self.cursor.at))
    }

    /// As [`attempt`](Self::attempt), but fails where `node` accepts a value that `read` refuses.
    pub(super) fn if_accepted<T>(
        &mut self,
        node: Node<'static>,
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<Option<T>> {
        self.cursor.peek();
        let value = self.attempt(node, read)?;
        let is_lost = value.is_none()
            && match self.guided_verdict(node) {
                Some(accepts) => accepts,
                None => node.accepts(self.parse_ahead()?.root()),
            };
        if is_lost {
            return Err(Failed);
        }
        self.unrepresentable = None;
        Ok(value)
    }

    /// Fails if the guided pass has tried the variants of a union on this value before, and in vain.
    #[inline]
    pub(super) fn require_not_lost(&mut self, place: Place) -> Decoded<()> {
        match self.guide.as_ref().and_then(|guide| guide.lost.get(&place)) {
            Some(&(offset, unrepresentable)) => Err(self.refuse(offset, unrepresentable)),
            None => Ok(()),
        }
    }

    /// Fails at a value that no variant has taken. `reason` is that of the first which could not hold it.
    #[inline]
    pub(super) fn lose(&mut self, place: Place, reason: Option<Reason>) -> Failed {
        let Some(reason) = reason else { return Failed };
        if let Some(guide) = &mut self.guide {
            guide.lost.insert(place, reason);
        }
        self.refuse(reason.0, reason.1)
    }

    /// Gives `None` and goes back, if `decode` fails.
    #[inline]
    fn with_backtracking<T>(&mut self, decode: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<Option<T>> {
        let (start, depth_left, mark) = (self.cursor.at, self.depth_left, self.hashes.mark());
        let proven_until = self.proven_until;
        if self.guide.is_none() {
            // The union is known to hold at most, never this branch.
            self.proven_until = 0;
        }
        let outcome = decode(self);
        self.proven_until = proven_until;
        if outcome.is_err() {
            self.charge(self.cursor.at - start)?;
            (self.cursor.at, self.depth_left) = (start, depth_left);
            self.hashes.forget(mark);
            if self.unrepresentable.is_some() {
                self.abandon_branch();
            }
        }
        Ok(outcome.ok())
    }

    /// Leaves a branch whose type could not hold the next value.
    ///
    /// It may be the only one that accepts the value, so what is proven of the union says nothing of those that are left.
    #[cold]
    fn abandon_branch(&mut self) {
        self.proven_until = 0;
        if self.is_at(Types::ARRAY) || self.is_at(Types::OBJECT) {
            // The branch may have a `multipleOf` for a number that it did not get to.
            self.judged_until = usize::MAX;
        }
        if let Some(rounded) = &mut self.rounded {
            rounded.truncate(rounded.partition_point(|&offset| offset < self.cursor.at));
        }
    }

    /// The first try at the `oneOf` at `node`, whose branches overlap only in objects that have an undeclared key.
    ///
    /// It is read with such keys refused, which also ends each wrong attempt early. After `None` it is safe to read as it is.
    #[inline]
    pub(super) fn without_undeclared_keys<T>(
        &mut self,
        node: Node<'static>,
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<Option<T>> {
        if self.cursor.peek() != b'{' || self.is_next_closed() {
            return Ok(None);
        }
        if self.guide.is_some() {
            return self.prove(node).map(|()| None);
        }
        let outer = self.closed_depth.replace(self.depth_left);
        let outcome = self.with_backtracking(read);
        self.closed_depth = outer;
        if matches!(outcome, Ok(None)) {
            self.unrepresentable = None;
            self.prove(node)?;
        }
        outcome
    }

    /// Whether the next value, if it is an object, may have only declared keys.
    #[inline]
    pub(super) fn is_next_closed(&self) -> bool {
        self.closed_depth == Some(self.depth_left)
    }

    /// Whether the validator has accepted a value around the next one.
    #[inline]
    pub(super) fn is_proven(&self) -> bool {
        self.cursor.at < self.proven_until
    }

    /// Parses the next value without taking it.
    pub(super) fn parse_ahead(&mut self) -> Decoded<Document<'a>> {
        let mut ahead = self.cursor;
        let parsed = Document::parse_value(&mut ahead, self.depth_left, 256);
        // Malformed text is so in every branch.
        let Ok(document) = parsed else {
            self.rereads_left = 0;
            return Err(Failed);
        };
        if self.guide.is_none() {
            self.charge(ahead.at - self.cursor.at)?;
        }
        Ok(document)
    }

    /// Has the validator judge the next value, without taking it.
    pub(crate) fn prove(&mut self, node: Node<'static>) -> Decoded<()> {
        if self.is_proven() {
            return Ok(());
        }
        self.cursor.peek();
        if let Some(accepts) = self.guided_verdict(node) {
            return if accepts { Ok(()) } else { Err(Failed) };
        }
        let document = self.parse_ahead()?;
        let end = document.root().span().end;
        self.judged_until = self.judged_until.max(end);
        if !node.accepts(document.root()) {
            return Err(Failed);
        }
        self.proven_until = end;
        Ok(())
    }
}

#[inline]
fn find_label<'a>(cursor: &mut Cursor<'a>, key: &str) -> Option<Cow<'a, str>> {
    let string = |cursor: &mut Cursor<'a>| (cursor.peek() == b'"').then(|| cursor.string().ok()).flatten();
    let mut separator = b'{';
    while cursor.eat(separator) {
        let is_tag = string(cursor)? == key;
        cursor.eat(b':').then_some(())?;
        if is_tag {
            return string(cursor);
        }
        cursor.skip_value().ok()?;
        separator = b',';
    }
    None
}
