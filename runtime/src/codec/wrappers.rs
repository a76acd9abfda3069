//! Codecs that defer to another.

use driftlock_core::table::Node;

use super::{Codec, Decoded, Null, Reader, Wire, Writer};

/// A type that brings its own codec.
#[derive(Clone, Copy)]
pub struct Named;

impl<T: Wire> Codec<T> for Named {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<T> {
        T::decode(input)
    }

    #[inline]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        T::check(input)
    }

    #[inline]
    fn encode(&self, value: &T, output: &mut Writer) {
        value.encode(output);
    }
}

/// `null`, or what the inner codec reads.
#[derive(Clone, Copy)]
pub struct Nullable<C>(pub C);

impl<T, C: Codec<T>> Codec<Option<T>> for Nullable<C> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Option<T>> {
        if input.eat_null()? { Ok(None) } else { self.0.decode(input).map(Some) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        if input.eat_null()? { Ok(()) } else { self.0.check(input) }
    }

    #[inline]
    fn encode(&self, value: &Option<T>, output: &mut Writer) {
        match value {
            Some(value) => self.0.encode(value, output),
            None => Null.encode(&(), output),
        }
    }
}

/// A value whose schema says more than the inner codec enforces, so the validator judges it too.
#[derive(Clone, Copy)]
pub struct Checked<C>(pub Node<'static>, pub C);

impl<T, C: Codec<T>> Codec<T> for Checked<C> {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<T> {
        input.prove(self.0)?;
        self.1.decode(input)
    }

    #[inline]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        input.prove(self.0)?;
        self.1.check(input)
    }

    #[inline]
    fn encode(&self, value: &T, output: &mut Writer) {
        output.checked(self.0, |output| self.1.encode(value, output));
    }
}
