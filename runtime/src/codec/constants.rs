//! Reading an enum that is open, or whose values are not all strings.

use driftlock_core::table::{Literal, LiteralIndex};
use driftlock_core::text::View;

use super::{Boolean, Codec, Decoded, Decoder, Failed, Reader};

/// So many literals are quicker to compare than to look up.
const FEW_LITERALS: usize = 16;

impl Reader<'_> {
    /// Reads an enum of any JSON values. `values` has one entry for each literal.
    ///
    /// # Errors
    ///
    /// When the next value is not one of `literals`.
    pub fn constant<T: Clone>(&mut self, index: &LiteralIndex, literals: &[Literal<'_>], values: &[T]) -> Decoded<T> {
        let find = |view: &View<'_>| match literals.len() {
            ..=FEW_LITERALS => literals.iter().position(|own| own.matches(view)),
            _ => index.find(literals, view),
        };
        self.view_next(|view| values.get(find(&view)?).cloned())
    }

    /// Reads an open enum: a value that is `known`, or else one for the variant that `codec` reads.
    ///
    /// # Errors
    ///
    /// When the next value is neither.
    #[inline]
    pub fn or_unknown<T, U>(&mut self, known: Decoder<T>, codec: &impl Codec<U>, variant: fn(U) -> T) -> Decoded<T> {
        let start = self.cursor.at;
        known(self).or_else(|Failed| {
            self.cursor.at = start;
            codec.decode(self).map(variant)
        })
    }

    /// Reads past an open enum, as [`or_unknown`](Self::or_unknown) reads it.
    ///
    /// # Errors
    ///
    /// When the next value is neither.
    #[inline]
    pub fn check_or_unknown<T, U>(&mut self, known: Decoder<T>, codec: &impl Codec<U>, _: fn(U) -> T) -> Decoded<()> {
        let start = self.cursor.at;
        known(self).map(drop).or_else(|Failed| {
            self.cursor.at = start;
            codec.check(self)
        })
    }

    /// Takes the next value, and fails unless `find` makes something of it.
    fn view_next<T>(&mut self, find: impl Fn(View<'_>) -> Option<T>) -> Decoded<T> {
        let found = match self.cursor.peek() {
            b'"' => find(View::String(&self.cursor.string()?)),
            b'-' | b'0'..=b'9' => find(View::Number(self.number_literal()?)),
            b't' | b'f' => find(View::Bool(Boolean.decode(self)?)),
            _ => {
                let document = self.parse_ahead()?;
                self.cursor.at = document.root().span().end;
                find(document.root().view())
            }
        };
        found.ok_or(Failed)
    }
}

#[cfg(test)]
mod tests {
    use driftlock_core::steps::assert_linear;

    use super::*;
    use crate::Limits;

    #[test]
    fn a_value_is_looked_up_in_a_long_enum() {
        assert_linear(|size| {
            let values: Vec<_> = (0..size).collect();
            let texts: Vec<_> = values.iter().map(usize::to_string).collect();
            let literals: Vec<_> = texts.iter().map(|text| Literal::Number(text)).collect();
            let index = LiteralIndex::new();
            for (value, text) in texts.iter().enumerate() {
                let read = Reader::new(text, &Limits::STANDARD).constant(&index, &literals, &values);
                assert_eq!(read.ok(), Some(value));
            }
        });
    }
}
