//! Strings, numbers and booleans.

use driftlock_core::table::{Keyword, Literal, Types};

use super::{Hint, Shaper, set_once};
use crate::schema::graph::{Conjunction, IntegerFormat};
use crate::types::model::{FloatRules, Foreign, IntegerRules, TextRules, Type, Width};

impl<'a> Shaper<'a, '_> {
    pub(super) fn boolean(&self, conjunction: &Conjunction) -> Type<'a> {
        match [false, true].map(|value| self.graph.all_accept(conjunction, &Literal::Bool(value))) {
            [true, true] => Type::Boolean(None),
            [false, false] => Type::Never,
            [_, value] => Type::Boolean(Some(value)),
        }
    }

    /// The constraints on strings, and whether there are no others.
    pub(super) fn text_rules(&self, conjunction: &Conjunction) -> (TextRules<'a>, bool) {
        let mut rules = TextRules::default();
        let is_exact = self.takes_all(conjunction, |keyword| {
            match *keyword {
                Keyword::MinLength(min) => rules.length.raise_min(min),
                Keyword::MaxLength(max) => rules.length.lower_max(max),
                Keyword::Pattern(pattern) => return set_once(&mut rules.pattern, pattern),
                Keyword::Format(format) => return set_once(&mut rules.format, format),
                _ => return false,
            }
            true
        });
        (rules, is_exact)
    }

    pub(super) fn string(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        let (rules, is_exact) = self.text_rules(conjunction);
        let value = match self.mapped_format(conjunction) {
            _ if rules.length.is_empty() => return Type::Never,
            Some(path) => Type::Foreign(path, Foreign::Text(rules)),
            None => Type::Text(rules),
        };
        self.checked_unless(is_exact, conjunction, hint, value)
    }

    fn mapped_format(&self, conjunction: &Conjunction) -> Option<&'a str> {
        conjunction
            .parts
            .iter()
            .find_map(|&part| self.environment.format_types.get(self.graph.notes(part).mapped_format?).copied())
    }

    pub(super) fn number(&mut self, conjunction: &Conjunction, hint: &Hint) -> Type<'a> {
        let (value, is_exact) = match self.mapped_format(conjunction) {
            Some(path) => (
                Type::Foreign(path, Foreign::Number),
                conjunction.types == Types::NUMBER && self.takes_all(conjunction, |_| false),
            ),
            None if Types::INTEGER.contains(conjunction.types) => self.integer(conjunction),
            None => self.float(conjunction),
        };
        self.checked_unless(is_exact, conjunction, hint, value)
    }

    fn float(&self, conjunction: &Conjunction) -> (Type<'a>, bool) {
        let mut rules = FloatRules::default();
        let is_exact = self.takes_all(conjunction, |keyword| match *keyword {
            Keyword::Minimum(bound) => set_once(&mut rules.min, bound),
            Keyword::Maximum(bound) => set_once(&mut rules.max, bound),
            Keyword::MultipleOf(divisor) => set_once(&mut rules.divisor, divisor),
            _ => false,
        });
        (Type::Float(rules), is_exact && conjunction.types == Types::NUMBER)
    }

    fn integer(&self, conjunction: &Conjunction) -> (Type<'a>, bool) {
        let (mut min, mut max, mut divisor) = (None, None::<i128>, None);
        let is_exact = self.takes_all(conjunction, |keyword| {
            match *keyword {
                Keyword::Minimum(bound) => min = min.max(Some(bound.least_integer())),
                Keyword::Maximum(bound) => max = Some(bound.greatest_integer().min(max.unwrap_or(i128::MAX))),
                Keyword::MultipleOf(literal) => return set_once(&mut divisor, literal),
                _ => return false,
            }
            true
        });
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return (Type::Never, true);
        }
        // A bound past `i128` has been clamped to its end, which that bound does not admit.
        let is_clamped = min == Some(i128::MAX) || max == Some(i128::MIN);
        let widest = conjunction.parts.iter().filter_map(|&part| self.graph.notes(part).integer_format).min();
        let rules = IntegerRules { divisor, ..integer_rules(conjunction.types, min, max, widest) };
        // A `u128` goes on past that end too.
        let is_clamped = is_clamped || (rules.width == Width::U128 && max.is_some());
        (Type::Integer(rules), is_exact && !is_clamped && conjunction.types.contains(Types::PLAIN_INTEGER))
    }
}

/// `i64`, unless a stated bound needs more, or a `format` does where no bound is stated.
pub(super) fn integer_rules<'a>(
    types: Types,
    min: Option<i128>,
    max: Option<i128>,
    format: Option<IntegerFormat>,
) -> IntegerRules<'a> {
    let (least, greatest) = match format {
        None => (min, max),
        Some(IntegerFormat::Uint64) => (min, max.or(Some(u64::MAX.into()))),
        Some(IntegerFormat::Int128) => (min.or(Some(i128::MIN)), max.or(Some(i128::MAX))),
        Some(IntegerFormat::Uint128) => (min, max.or(Some(i128::MAX))),
    };
    let holds = |width: Width| {
        [least, greatest].into_iter().flatten().all(|bound| (width.range().0..=width.range().1).contains(&bound))
    };
    let width = if holds(Width::I64) {
        Width::I64
    } else if holds(Width::U64) && min.is_some() {
        Width::U64
    } else if format == Some(IntegerFormat::Uint128) && min >= Some(0) && greatest == Some(i128::MAX) {
        Width::U128
    } else {
        Width::I128
    };
    IntegerRules {
        width,
        min: min.unwrap_or(width.range().0),
        max: max.unwrap_or(width.range().1),
        divisor: None,
        listed: None,
        is_plain: types.and(Types::INTEGER) == Types::PLAIN_INTEGER,
    }
}
