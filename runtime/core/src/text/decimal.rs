//! Exact arithmetic on number literals, of any length.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// The exact value of a JSON number: its significant digits, times a power of ten.
///
/// Comparing and hashing go by value, so `4`, `4.0` and `40e-1` are equal.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<'a> {
    negative: bool,
    /// The significant digits before and after the point. Both are empty for zero.
    digits: [&'a str; 2],
    /// The power of ten of the last significant digit.
    exponent: i128,
    /// The exponent as it is written, if it is past `i64`. `exponent` then counts from the nearest end of that type.
    far_exponent: Option<&'a str>,
}

impl<'a> Decimal<'a> {
    /// Reads a literal that has passed JSON's grammar.
    #[must_use]
    pub fn new(literal: &'a str) -> Self {
        let unsigned = literal.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let (mut exponent, far_exponent) = match exponent.parse::<i64>() {
            Ok(near) => (i128::from(near), None),
            Err(_) => (saturated(exponent), Some(exponent)),
        };

        let mut whole = whole.trim_start_matches('0');
        let mut fraction = fraction.trim_end_matches('0');
        exponent -= fraction.len() as i128;
        if fraction.is_empty() {
            let significant = whole.trim_end_matches('0');
            exponent += (whole.len() - significant.len()) as i128;
            whole = significant;
        } else if whole.is_empty() {
            fraction = fraction.trim_start_matches('0');
        }
        if whole.is_empty() && fraction.is_empty() {
            return Self { negative: false, digits: [""; 2], exponent: 0, far_exponent: None };
        }
        Self { negative: literal.starts_with('-'), digits: [whole, fraction], exponent, far_exponent }
    }

    fn digits(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.digits.into_iter().flat_map(str::bytes).map(|digit| digit.wrapping_sub(b'0'))
    }

    /// How many significant digits there are.
    #[must_use]
    pub fn length(&self) -> i128 {
        (self.digits[0].len() + self.digits[1].len()) as i128
    }

    /// The power of ten of the last significant digit, such as -2 for `0.25`.
    #[must_use]
    pub fn last_place(&self) -> i128 {
        self.exponent
    }

    /// A literal whose significant digits start right after the point, as in `-0.125e2`.
    #[cold]
    pub(super) fn normalized(&self) -> String {
        let (sign, [whole, fraction]) = (if self.negative { "-" } else { "" }, self.digits);
        format!("{sign}0.{whole}{fraction}e{}", self.exponent + self.length())
    }

    /// Compares the places of the first significant digits.
    fn cmp_first_places(&self, other: &Self) -> Ordering {
        let place = |number: &Self| number.length() + number.exponent;
        if self.far_exponent.is_none() && other.far_exponent.is_none() {
            return place(self).cmp(&place(other));
        }
        let [(own_far, own_rest), (other_far, other_rest)] = [self, other].map(|number| {
            number.far_exponent.map_or(("0", place(number)), |far| (far, place(number) - saturated(far)))
        });
        (clamped_difference(own_far, other_far) + own_rest).cmp(&other_rest)
    }

    /// How the number compares with zero.
    #[must_use]
    pub fn sign(&self) -> Ordering {
        if self.negative { Ordering::Less } else { self.length().cmp(&0) }
    }

    /// Whether there is no fractional part.
    #[must_use]
    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    /// The value, if it is an integer that `i128` holds.
    #[must_use]
    pub fn to_i128(&self) -> Option<i128> {
        self.truncated().filter(|_| self.is_integer())
    }

    /// The value, if it is an integer that `u128` holds.
    #[cold]
    #[must_use]
    pub fn to_u128(self) -> Option<u128> {
        self.magnitude().filter(|&magnitude| self.is_integer() && (magnitude == 0 || !self.negative))
    }

    /// The greatest integer that is not above the value, or the nearest end of `i128`.
    #[must_use]
    pub fn floor(&self) -> i128 {
        self.clamped().saturating_sub(i128::from(self.negative && !self.is_integer()))
    }

    /// The least integer that is not below the value, or the nearest end of `i128`.
    #[must_use]
    pub fn ceil(&self) -> i128 {
        self.clamped().saturating_add(i128::from(!self.negative && !self.is_integer()))
    }

    fn clamped(&self) -> i128 {
        self.truncated().unwrap_or(if self.negative { i128::MIN } else { i128::MAX })
    }

    fn truncated(&self) -> Option<i128> {
        let magnitude = self.magnitude()?;
        if self.negative { 0_i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
    }

    /// The whole part, without its sign.
    fn magnitude(&self) -> Option<u128> {
        let whole_length = usize::try_from((self.length() + self.exponent).clamp(0, 40)).ok()?;
        let mut whole = self.digits().chain(std::iter::repeat(0)).take(whole_length);
        whole.try_fold(0_u128, |value, digit| value.checked_mul(10)?.checked_add(digit.into()))
    }

    /// Whether dividing by `divisor` gives an integer.
    #[must_use]
    pub fn is_multiple_of(&self, divisor: Divisor) -> bool {
        // Further zeros add only factors of two and five, and a `u128` has fewer than 128 of those.
        let Ok(zeros) = usize::try_from((self.exponent - divisor.exponent).min(128)) else {
            return self.sign().is_eq();
        };
        let digits = self.digits().chain(std::iter::repeat_n(0, zeros));
        digits.fold(0, |remainder, digit| (remainder * 10 + u128::from(digit)) % divisor.digits) == 0
    }
}

/// The end of `i64` that an exponent is past.
fn saturated(far_exponent: &str) -> i128 {
    if far_exponent.starts_with('-') { i64::MIN } else { i64::MAX }.into()
}

/// The digits of an integer of any length, each with the integer's sign, after zeros that fill it up to `width`.
fn signed_digits(integer: &str, width: usize) -> impl Iterator<Item = i128> {
    let (sign, digits) = (if integer.starts_with('-') { -1 } else { 1 }, integer.trim_start_matches(['-', '+']));
    let zeros = std::iter::repeat_n(0, width.saturating_sub(digits.len()));
    zeros.chain(digits.bytes().map(move |digit| sign * i128::from(digit.wrapping_sub(b'0'))))
}

/// `left - right` for integers of any length. It is exact up to a size that no exponent within `i64` makes up for.
#[cold]
fn clamped_difference(left: &str, right: &str) -> i128 {
    const FAR: i128 = 1 << 100;
    let width = left.len().max(right.len());
    let pairs = signed_digits(left, width).zip(signed_digits(right, width));
    pairs.fold(0, |difference, (left, right)| (difference * 10 + left - right).clamp(-FAR, FAR))
}

/// The one spelling of the value: the significant digits, `e` and the exponent, as in `-125e-1` or `0e0`.
///
/// Stored digests are made of it, so an exponent past `i64` stays saturated.
impl fmt::Display for Decimal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.sign() {
            Ordering::Less => "-",
            Ordering::Equal => "0",
            Ordering::Greater => "",
        };
        write!(f, "{sign}{}{}e{}", self.digits[0], self.digits[1], self.exponent)
    }
}

impl Ord for Decimal<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sign().cmp(&other.sign()).then_with(|| {
            let magnitude = self.cmp_first_places(other).then_with(|| self.digits().cmp(other.digits()));
            if self.negative { magnitude.reverse() } else { magnitude }
        })
    }
}

impl PartialOrd for Decimal<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal<'_> {}

impl Hash for Decimal<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The true exponent modulo a prime, which fits however long the exponent is.
        const MODULUS: i128 = (1 << 89) - 1;
        let exponent = self.far_exponent.map_or(self.exponent, |far| {
            signed_digits(far, 0).fold(0, |rest, digit| (rest * 10 + digit) % MODULUS) + self.exponent - saturated(far)
        });
        (self.negative, exponent.rem_euclid(MODULUS)).hash(state);
        // In runs that cannot overflow, and that do not depend on where the point was.
        let mut digits = self.digits().peekable();
        while digits.peek().is_some() {
            state.write_u64(digits.by_ref().take(18).fold(1, |run, digit| run * 10 + u64::from(digit)));
        }
    }
}

/// The value of a `multipleOf`.
#[derive(Clone, Copy, Debug)]
pub struct Divisor {
    digits: u128,
    exponent: i128,
}

impl Divisor {
    /// The most significant digits that a divisor may have.
    pub const MAX_DIGITS: u8 = 37;

    /// Reads a literal, unless it is not positive or has more than [`Self::MAX_DIGITS`] digits.
    #[must_use]
    pub fn new(literal: &str) -> Option<Self> {
        let number = Decimal::new(literal);
        (number.sign().is_gt() && number.length() <= Self::MAX_DIGITS.into()).then(|| Self {
            digits: number.digits().fold(0, |value, digit| value * 10 + u128::from(digit)),
            exponent: number.exponent,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use super::{Decimal, Divisor};

    #[test]
    fn order_is_by_exact_value() {
        let rising = [
            &["-1e400"][..],
            &["-12.5", "-125e-1"],
            &["-0.001"],
            &["0", "-0", "0.00", "0e99"],
            &["1e-100000000000000000000000000000000000000001"],
            &["1e-100000000000000000000000000000000000000000", "0.1e-99999999999999999999999999999999999999999"],
            &["1e-9223372036854775809", "0.1e-9223372036854775808"],
            &["1e-400"],
            &["0.05", "5E-2", "0.0500"],
            &["1", "1.0", "0.1e+1"],
            &["1.00000000000000000001"],
            &["100", "1e2", "10.0e1"],
            &["9007199254740992"],
            &["9007199254740993"],
            &["1e9223372036854775807", "0.1e9223372036854775808"],
            &["1e9223372036854775808", "10e9223372036854775807"],
            &["9e99999999999999999998"],
            &["1e99999999999999999999", "1E+099999999999999999999"],
            &["1e100000000000000000000000000000000000000000", "10e99999999999999999999999999999999999999999"],
            &["1e100000000000000000000000000000000000000001"],
        ];
        let hasher = RandomState::new();
        for (left_rank, lefts) in rising.iter().enumerate() {
            for (right_rank, rights) in rising.iter().enumerate() {
                for (left, right) in lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right))) {
                    assert_eq!(
                        Decimal::new(left).cmp(&Decimal::new(right)),
                        left_rank.cmp(&right_rank),
                        "{left} {right}"
                    );
                    let hash_alike = hasher.hash_one(Decimal::new(left)) == hasher.hash_one(Decimal::new(right));
                    assert_eq!(hash_alike, left_rank == right_rank, "{left} {right}");
                }
            }
        }
    }

    #[test]
    fn rounding_goes_the_named_way() {
        for (literal, floor, ceil) in [("2.5", 2, 3), ("-2.5", -3, -2), ("0.004", 0, 1), ("12e2", 1200, 1200)] {
            let number = Decimal::new(literal);
            assert_eq!((number.floor(), number.ceil()), (floor, ceil), "{literal}");
        }
        assert_eq!(Decimal::new("1e300").floor(), i128::MAX);
        assert_eq!(Decimal::new("1e300").to_i128(), None);
    }

    #[test]
    fn multiples_are_exact_where_floats_are_not() {
        let divides = |divisor, value| Decimal::new(value).is_multiple_of(Divisor::new(divisor).unwrap());
        assert!(divides("0.01", "19.99"));
        assert!(divides("0.1", "0.3"));
        assert!(divides("1024", "1e999999"));
        assert!(divides("7", "0"));
        assert!(!divides("0.01", "19.991"));
        assert!(!divides("3", "1e999999"));
        assert!(!divides("20", "30"));
    }
}
