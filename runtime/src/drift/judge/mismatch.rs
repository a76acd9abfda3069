//! Finds where a Rust type and a schema's shape part ways.

use super::strings::{contains, same};
use crate::drift::describe::{InF32, Path, Shape, Type};
use crate::drift::holds::{Derived, Holds};

/// What the comparison may take for granted.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct Assumptions {
    /// The type is a consumer's, and not a producer's.
    pub(super) reads: bool,
    /// The conversion may fail at run time.
    pub(super) is_fallible: bool,
    /// The field itself is marked `try_from`, which leaves ranges and formats to run time.
    pub(super) is_lenient: bool,
    /// The trait system has a conversion, so named types are the right ones.
    pub(super) is_linked: bool,
}

/// The innermost place where the two disagree.
#[derive(Clone, Copy)]
pub(super) struct Mismatch {
    pub(super) kind: MismatchKind,
    pub(super) shape: &'static Shape,
    /// How many lists, maps and tuples lie around it.
    pub(super) depth: usize,
}

#[derive(Clone, Copy)]
pub(super) enum MismatchKind {
    /// Another kind of value altogether.
    Type,
    /// A Rust type that driftlock knows nothing of.
    Unknown,
    /// The sender may give null, and the receiver has no room for it.
    Null,
    /// A producer has an `Option` in an `Option`, and null could stand for only one of them.
    TwoNulls,
    /// The sender may leave the key out, and the receiver has no room for that.
    Absent,
    /// An integer type, with its name and range, is too small.
    Integer(&'static str, i128, i128),
    /// A float type, with its name and significand, is too small.
    Float(&'static str, u32),
    /// The type is for the other formats given here.
    Format(&'static [&'static str]),
    /// The type can refuse a value, and the consumer is not marked `try_from`.
    Fallible,
    /// The nested consumer needs arguments.
    Locals(&'static Derived),
    /// The nested consumer or producer is for other contracts.
    OtherContract(&'static Derived),
    /// It is another generated type.
    Generated(&'static Type),
}

/// The usual ways to fit, on either side and on any assumed. The interpreter is quick with so small a function.
pub(super) const fn agrees(shape: &Shape, holds: &Holds) -> bool {
    match (shape, holds) {
        (Shape::Text | Shape::Formatted(_), Holds::Text)
        | (Shape::Bool, Holds::Bool)
        | (Shape::Number(_, InF32::Fits), Holds::Float(..))
        | (Shape::Number(..), Holds::Float(_, f64::MANTISSA_DIGITS)) => true,
        (Shape::Integer(least, most), Holds::Integer(_, own_least, own_most)) => {
            *least >= *own_least && *most <= *own_most
        }
        (Shape::Wide(_), Holds::Integer(name, ..)) => same(name, "u128"),
        (Shape::Nullable(shape), Holds::Nullable(holds)) | (Shape::List(shape), Holds::List(holds)) => {
            agrees(shape, holds)
        }
        _ => false,
    }
}

pub(super) const fn mismatch(shape: &'static Shape, holds: &'static Holds, assumed: Assumptions) -> Option<Mismatch> {
    if agrees(shape, holds) {
        return None;
    }
    let checks_at_run_time = !assumed.reads || assumed.is_lenient;
    let kind = match (shape, holds) {
        (Shape::Any, Holds::Any) | (Shape::Null, Holds::Null) | (Shape::Never, Holds::Never) | (_, Holds::Reported) => {
            return None;
        }
        (Shape::Number(_, InF32::TooCoarse), Holds::Float(name, bits)) if assumed.reads => {
            MismatchKind::Float(name, *bits)
        }
        (Shape::Integer(..) | Shape::Wide(_), Holds::Integer(..)) | (Shape::Number(..), Holds::Float(..))
            if checks_at_run_time =>
        {
            return None;
        }
        (Shape::Number(..), Holds::Integer(..)) if !assumed.reads => return None,
        (Shape::Integer(..) | Shape::Wide(_), Holds::Integer(name, least, most)) => {
            MismatchKind::Integer(name, *least, *most)
        }
        (Shape::Number(..), Holds::Float(name, bits)) => MismatchKind::Float(name, *bits),
        (Shape::Integer(least, most), Holds::Float(name, bits)) if assumed.reads => {
            if *least >= -(1 << *bits) && *most <= 1 << *bits || assumed.is_lenient {
                return None;
            }
            MismatchKind::Float(name, *bits)
        }
        (_, Holds::Unknown) => MismatchKind::Unknown,

        (Shape::Nullable(_), Holds::Nullable(Holds::Nullable(_))) if !assumed.reads => MismatchKind::TwoNulls,
        (Shape::Omittable(shape), Holds::Omittable(holds)) | (Shape::Nullable(shape), Holds::Nullable(holds)) => {
            return mismatch(shape, holds, assumed);
        }
        (Shape::Omittable(inner), _) => {
            return wrapped(assumed.reads, MismatchKind::Absent, shape, mismatch(inner, holds, assumed));
        }
        (_, Holds::Omittable(inner)) => {
            return wrapped(!assumed.reads, MismatchKind::Absent, shape, mismatch(shape, inner, assumed));
        }
        (Shape::Nullable(inner), _) => {
            return wrapped(assumed.reads, MismatchKind::Null, shape, mismatch(inner, holds, assumed));
        }
        (_, Holds::Nullable(inner)) => {
            return wrapped(!assumed.reads, MismatchKind::Null, shape, mismatch(shape, inner, assumed));
        }

        (Shape::List(shape), Holds::List(holds)) | (Shape::Map(shape), Holds::Map(holds)) => {
            return deeper(mismatch(shape, holds, assumed));
        }
        (Shape::Tuple(shapes), Holds::Tuple(holds)) if shapes.len() == holds.len() => {
            return deeper(first_mismatch(shapes, holds, assumed));
        }

        (Shape::Formatted(format), Holds::Formatted(formats))
            if !formats.is_empty() && !contains(formats, format) && !assumed.is_lenient =>
        {
            MismatchKind::Format(formats)
        }
        (Shape::Text | Shape::Formatted(_), Holds::Formatted(_)) if assumed.is_fallible => return None,
        (Shape::Text | Shape::Formatted(_), Holds::Formatted(_)) => MismatchKind::Fallible,
        (Shape::Mapped(_), Holds::Formatted(_)) if assumed.is_linked => return None,

        (Shape::Labels(_), Holds::Text) if assumed.reads => return None,
        (Shape::Named(_, path) | Shape::Labels(path), Holds::Generated(other)) => {
            if assumed.is_linked || is_at(other, *path) {
                return None;
            }
            MismatchKind::Generated(other)
        }
        (Shape::Named(_, path) | Shape::Labels(path), Holds::Derived(derived)) => {
            if !assumed.is_linked && !names(derived, *path) {
                MismatchKind::OtherContract(derived)
            } else if derived.has_locals {
                MismatchKind::Locals(derived)
            } else if derived.is_fallible && !assumed.is_fallible {
                MismatchKind::Fallible
            } else {
                return None;
            }
        }
        _ => MismatchKind::Type,
    };
    Some(Mismatch { kind, shape, depth: 0 })
}

/// One side has an `Option` or `Omittable` that the other lacks, which is a fault on the sender's side.
/// A wrong type inside it is the greater one.
const fn wrapped(
    is_senders: bool,
    kind: MismatchKind,
    shape: &'static Shape,
    inner: Option<Mismatch>,
) -> Option<Mismatch> {
    if is_senders && !matches!(inner, Some(Mismatch { kind: MismatchKind::Type, .. })) {
        Some(Mismatch { kind, shape, depth: 0 })
    } else {
        inner
    }
}

const fn deeper(inner: Option<Mismatch>) -> Option<Mismatch> {
    match inner {
        Some(inner) => Some(Mismatch { depth: inner.depth + 1, ..inner }),
        None => None,
    }
}

const fn first_mismatch(shapes: &'static [Shape], holds: &[&'static Holds], assumed: Assumptions) -> Option<Mismatch> {
    let ([shape, other_shapes @ ..], [first, other_holds @ ..]) = (shapes, holds) else { return None };
    match mismatch(shape, first, assumed) {
        None => first_mismatch(other_shapes, other_holds, assumed),
        found => found,
    }
}

const fn is_at(generated: &Type, path: Path) -> bool {
    same(generated.name, path.name) && same(generated.module.path, path.module)
}

/// Whether a consumer or producer stands for the generated type with this path.
pub(super) const fn names(derived: &Derived, path: Path) -> bool {
    let mut contracts = derived.contracts;
    while let [contract, rest @ ..] = contracts {
        if is_at(contract, path) {
            return true;
        }
        contracts = rest;
    }
    false
}
