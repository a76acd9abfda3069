//! Reading JSON numbers.

use super::{Cursor, Decimal, Syntax};

/// A number that has passed JSON's grammar.
#[derive(Clone, Copy)]
pub struct NumberToken<'a> {
    text: &'a str,
    start: usize,
    end: usize,
    negative: bool,
    /// All the digits as one integer. Meaningful only when `is_short`.
    digits: u64,
    fraction_length: usize,
    /// No exponent, and few enough digits that `digits` did not overflow.
    is_short: bool,
}

impl<'a> Cursor<'a> {
    /// Takes the number whose first byte has been peeked, if it is up to 15 digits and nothing else, as most integers are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn short_natural(&mut self) -> Option<u64> {
        let (bytes, mut value) = (self.bytes(), 0);
        let end = read_digits(bytes, self.at, &mut value);
        let is_short = matches!(end - self.at, 1..=15) && (bytes[self.at] != b'0' || end == self.at + 1);
        if !is_short || matches!(bytes.get(end), Some(b'.' | b'e' | b'E')) {
            return None;
        }
        self.at = end;
        Some(value)
    }

    /// Takes the number that comes next.
    ///
    /// # Errors
    ///
    /// When it breaks JSON's grammar.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn number(&mut self) -> Result<NumberToken<'a>, Syntax> {
        let bytes = self.bytes();
        let start = self.at;
        let negative = bytes.get(start) == Some(&b'-');
        let first = start + usize::from(negative);

        let mut digits = 0;
        let mut end = read_digits(bytes, first, &mut digits);
        let whole_length = end - first;
        if whole_length == 0 || (whole_length > 1 && bytes[first] == b'0') {
            return Err(bad_number(bytes, first));
        }

        let mut fraction_length = 0;
        if bytes.get(end) == Some(&b'.') {
            let fraction = end + 1;
            end = read_digits(bytes, read_digit_blocks(bytes, fraction, &mut digits), &mut digits);
            fraction_length = end - fraction;
            if fraction_length == 0 {
                return Err(bad_number(bytes, end));
            }
        }

        let mut is_short = whole_length + fraction_length <= 18;
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            is_short = false;
            end = exponent_end(bytes, end + 1)?;
        }
        self.at = end;
        Ok(NumberToken { text: self.text, start, end, negative, digits, fraction_length, is_short })
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_digits(bytes: &[u8], mut at: usize, value: &mut u64) -> usize {
    while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
        *value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        at += 1;
    }
    at
}

/// Reads eight digits at a time, by adding neighbouring lanes of a word.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_digit_blocks(bytes: &[u8], mut at: usize, value: &mut u64) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    while let Some(block) = bytes.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        let digits = u64::from_le_bytes(*block) ^ (ONES * u64::from(b'0'));
        if (digits | digits.wrapping_add(ONES * 6)) & (ONES * 0xf0) != 0 {
            break;
        }
        let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        let eight = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
        *value = value.wrapping_mul(100_000_000).wrapping_add(eight);
        at += block.len();
    }
    at
}

fn exponent_end(bytes: &[u8], sign: usize) -> Result<usize, Syntax> {
    let first = sign + usize::from(matches!(bytes.get(sign), Some(b'+' | b'-')));
    let end = read_digits(bytes, first, &mut 0);
    if end == first { Err(bad_number(bytes, end)) } else { Ok(end) }
}

#[cold]
fn bad_number(bytes: &[u8], at: usize) -> Syntax {
    if at < bytes.len() { Syntax::BadNumber } else { Syntax::CutOff }
}

impl<'a> NumberToken<'a> {
    /// Reads a text that is one number and nothing else.
    #[inline]
    #[must_use]
    pub fn of(literal: &'a str) -> Option<Self> {
        Cursor { text: literal, at: 0 }.number().ok().filter(|number| number.end == literal.len())
    }

    /// The number as it is written.
    #[inline]
    #[must_use]
    pub fn literal(&self) -> &'a str {
        self.text.get(self.start..self.end).unwrap_or_default()
    }

    /// The value, if it is written as a plain integer of at most 18 digits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn small_integer(&self) -> Option<i64> {
        let magnitude = self.digits.cast_signed();
        (self.is_short && self.fraction_length == 0).then(|| if self.negative { -magnitude } else { magnitude })
    }

    /// The digits as one integer and how many of them follow the point, if there are at most 18 and no exponent.
    #[inline]
    pub(crate) fn scaled(&self) -> Option<(u64, usize)> {
        self.is_short.then_some((self.digits, self.fraction_length))
    }

    /// The nearest `f64`, which is infinite when the number is past its range.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn nearest_f64(&self) -> f64 {
        self.short_f64().unwrap_or_else(|| nearest_long_f64(self.literal()))
    }

    /// The nearest `f64`, if the literal has so few digits that this float is sure to be written back as the same value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use]
    pub fn lossless_f64(&self) -> Option<f64> {
        if self.digits < 10_u64.pow(f64::DIGITS) { self.short_f64() } else { None }
    }

    /// The nearest `f64`, if one division finds it. Both operands are then exact, so it rounds correctly.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn short_f64(&self) -> Option<f64> {
        const POWERS: [f64; 19] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18];
        let power =
            POWERS.get(self.fraction_length).filter(|_| self.is_short && self.digits <= 1 << f64::MANTISSA_DIGITS)?;
        #[expect(clippy::cast_precision_loss, reason = "the guard keeps the digits exact")]
        let magnitude = self.digits.cast_signed() as f64 / power;
        Some(if self.negative { -magnitude } else { magnitude })
    }
}

/// The `f64` nearest to a literal that has passed JSON's grammar.
#[must_use]
pub fn nearest_f64(literal: &str) -> f64 {
    NumberToken::of(literal).map_or(f64::NAN, |number| number.nearest_f64())
}

fn nearest_long_f64(literal: &str) -> f64 {
    // The parser reads only five digits of an exponent, which a long run of zeros could make up for.
    let parsed = if literal.len() > 10_000 {
        fast_float2::parse(Decimal::new(literal).normalized())
    } else {
        fast_float2::parse(literal)
    };
    parsed.unwrap_or(f64::NAN)
}

/// Whether two literals have the same value.
#[must_use]
pub fn is_same_number(left: &str, right: &str) -> bool {
    #[expect(clippy::float_cmp, reason = "equal values round alike, and most unequal ones do not")]
    let round_alike = || nearest_f64(left) == nearest_f64(right);
    left == right || (round_alike() && Decimal::new(left) == Decimal::new(right))
}

/// Whether a literal has the same value after it is read as an `f64` and written again.
#[must_use]
pub fn survives_f64(literal: &str) -> bool {
    is_written_as(nearest_f64(literal), literal)
}

/// Whether the shortest text of a float has the exact value of `literal`, as that of 0.1 has of `0.10`.
#[must_use]
pub fn is_written_as(value: f64, literal: &str) -> bool {
    let mut buffer = zmij::Buffer::new();
    value.is_finite() && {
        let written = buffer.format_finite(value);
        written == literal || Decimal::new(written) == Decimal::new(literal)
    }
}
