//! Can a field's type hold what the contract's part can be?

use super::buffer::Buffer;
use super::explain::explain;
use super::form::unlike;
use super::message::Arg::{AType, Binding, Ident, Rust, Text, Title};
use super::message::Message;
use super::mismatch::{Assumptions, Mismatch, MismatchKind, agrees, mismatch};
use super::plan::Pairing;
use super::strings::same;
use super::wording::plain_type;
use crate::drift::convert::{ABSENT_AS_NONE, ABSENT_OR_NULL_AS_NONE, CONVERT, KEEP, NONE_AS_ABSENT, UNCHANGED};
use crate::drift::describe::{Form, Shape};
use crate::drift::holds::{Holds, Reads, Target};

/// What the compiler and the attributes say of a field's type.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct FieldFacts {
    /// The type as the user wrote it.
    pub written: &'static str,
    /// Its values.
    pub holds: &'static Holds,
    /// Whether the value can be moved as it is.
    pub is_kept: bool,
    /// Whether the trait system has a conversion.
    pub is_linked: bool,
    /// Whether the field is marked `try_from`.
    pub is_lenient: bool,
    /// Whether `None` stands for an absent key.
    pub none_is_absent: bool,
}

/// Chooses the conversion for a field.
#[track_caller]
pub const fn fits(pairing: Pairing, field: FieldFacts) -> u8 {
    if pairing.plan.is_enum() && matches!(pairing.plan.contract.form, Form::Enum) {
        let name = Ident(pairing.plan.bindings.list[pairing.binding].name);
        unlike(pairing, "holds a value").help("declare it as `{}`, with no fields", &[name]).fail();
    }
    if field.is_kept {
        return KEEP;
    }
    let reads = pairing.plan.reads();
    let (shape, holds) = match (&pairing.part().shape, field.holds) {
        (Shape::Omittable(shape), Holds::Nullable(holds)) if field.none_is_absent && !reads => (*shape, *holds),
        (Shape::Omittable(shape), holds) if field.none_is_absent => (*shape, holds),
        other => other,
    };
    let assumed = Assumptions {
        reads,
        is_fallible: pairing.plan.is_fallible,
        is_lenient: field.is_lenient,
        is_linked: field.is_linked,
    };
    let mismatch = match mismatch(shape, holds, assumed) {
        None if field.is_linked => return CONVERT,
        None => Mismatch { kind: MismatchKind::Type, shape, depth: 0 },
        Some(mismatch) => mismatch,
    };
    explain(pairing, field.written, field.holds, mismatch).fail()
}

/// [`fits`] for a type made only of primitives, `String`, `Option` and `Vec`, where the shapes tell all.
/// Gives the index of the part, so that such a field costs one constant.
#[track_caller]
pub const fn fits_plainly<T: Target<Reads, Via>, Via>(pairing: Pairing) -> usize {
    if !agrees(&pairing.plan.contract.parts[pairing.index].shape, T::HOLDS) {
        judge_plain(pairing, T::HOLDS);
    }
    pairing.index
}

#[track_caller]
const fn judge_plain(pairing: Pairing, holds: &'static Holds) {
    let plan = pairing.plan;
    let assumed =
        Assumptions { reads: plan.reads(), is_fallible: plan.is_fallible, is_lenient: false, is_linked: false };
    if let Some(mismatch) = mismatch(&pairing.part().shape, holds, assumed) {
        explain(pairing, plain_type(&mut Buffer::new(), holds).as_str(), holds, mismatch).fail();
    }
}

/// Chooses the step for a field whose `None` stands for an absent key.
#[track_caller]
pub const fn absent(pairing: Pairing, written: &str, is_option: bool, is_option_twice: bool) -> u8 {
    let (plan, part) = (pairing.plan, pairing.part());
    let (binding, key, title) = (Binding(plan, pairing.binding), Text(part.key), Title(plan.contract));
    if !is_option {
        Message::new(
            "{} is {}, which has no `None` to stand for an absent `{}` in {}",
            &[binding, AType(written), key, title],
        )
        .cite(plan.contract, part)
        .help("make the field an `Option`, or remove the attribute", &[])
        .fail();
    }
    match (&part.shape, plan.reads()) {
        (Shape::Omittable(Shape::Nullable(_)), true) if !is_option_twice => ABSENT_OR_NULL_AS_NONE,
        (Shape::Omittable(_), true) => ABSENT_AS_NONE,
        (Shape::Omittable(_), false) => NONE_AS_ABSENT,
        // Another version that the consumer names may let the key be absent.
        (_, true) => UNCHANGED,
        (shape, false) => {
            Message::new("{} leaves `{}` out when it is `None`, but {} requires that key", &[binding, key, title])
                .cite(plan.contract, part)
                .help("remove the attribute", &[])
                .say(
                    if matches!(shape, Shape::Nullable(_)) {
                        ", and `None` is sent as null"
                    } else {
                        " and the `Option`"
                    },
                    &[],
                )
                .fail()
        }
    }
}

/// Refuses a field whose type depends on a parameter: rustc evaluates a generic constant only when it builds.
#[track_caller]
pub const fn generic(pairing: Pairing, parameter: &str) -> bool {
    let (plan, part) = (pairing.plan, pairing.part());
    Message::new(
        "the type of {} depends on the parameter `{}`, so `cargo check` cannot compare it with `{}` in {}",
        &[Binding(plan, pairing.binding), Text(parameter), Text(part.key), Title(plan.contract)],
    )
    .cite(plan.contract, part)
    .help("use a concrete type, such as `{}`, or convert it with `#[contract(with = function)]`", &[Rust(&part.shape)])
    .fail();
}

/// Refuses a serde option that fills a consumer's field with a default: `default`, `skip` or `skip_deserializing`.
#[track_caller]
pub const fn defaulted(pairing: Pairing, option: &str) -> bool {
    let (plan, part) = (pairing.plan, pairing.part());
    let rule =
        if matches!(part.shape, Shape::Omittable(_)) { "gives an absent key no value" } else { "requires that key" };
    Message::new(
        if same(option, "default") {
            "`#[serde({})]` would invent a value for {} when `{}` is missing, but {} {}"
        } else {
            "`#[serde({})]` would invent a value for {} in place of reading `{}`, but {} {}"
        },
        &[Text(option), Binding(plan, pairing.binding), Text(part.key), Title(plan.contract), Text(rule)],
    )
    .cite(plan.contract, part)
    .help("remove it; for a `Deserialize` that goes through the contract, add `deserialize` to `#[contract(..)]`", &[])
    .fail();
}
