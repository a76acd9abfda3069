//! Integers with the format `int32`.

use super::unrepresentable::Unrepresentable;
use super::{Codec, Decoded, Integer, Reader, Writer};

/// An `i64` that is held to the range of an `i32`, so that a consumer's field can be one. No validator checks that.
#[derive(Clone, Copy)]
pub struct Int32(pub Integer<i64>);

const OUT_OF_RANGE: Unrepresentable = Unrepresentable::Integer("i32");

impl Codec<i64> for Int32 {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<i64> {
        input.cursor.peek();
        let start = input.cursor.at;
        let value = self.0.decode(input)?;
        if i32::try_from(value).is_ok() { Ok(value) } else { Err(input.refuse(start, OUT_OF_RANGE)) }
    }

    #[inline]
    fn encode(&self, value: &i64, output: &mut Writer) {
        if i32::try_from(*value).is_ok() { self.0.encode(value, output) } else { output.refuse(OUT_OF_RANGE) }
    }
}
