//! Words a mismatch: what each side says, where the schema says it, and the fix.

use super::message::Arg::{ARust, AType, Binding, Nested, Number, Path, Rust, Text, Title, Values};
use super::message::Message;
use super::mismatch::{Mismatch, MismatchKind};
use super::paths::note_source;
use super::plan::Pairing;
use super::wording::narrowest;
use crate::drift::describe::{Form, InF32, Shape};
use crate::drift::holds::Holds;
use crate::drift::nested::{NULLABLE, OMITTABLE};

pub(super) const fn explain(pairing: Pairing, written: &str, holds: &Holds, mismatch: Mismatch) -> Message {
    let (plan, part) = (pairing.plan, pairing.part());
    let whole = match plan.contract.form {
        Form::Newtype => Message::new("the data", &[]),
        _ => Message::new("`{}`", &[Text(part.key)]),
    };
    let inner = Message::new(if mismatch.depth == 0 { "{}" } else { "a value inside {}" }, &[Nested(&whole)]);
    let verb = Text(if plan.is_enum() { "holds" } else { "is" });
    let mut message = Message::new("{} {} {}, but ", &[Binding(plan, pairing.binding), verb, AType(written)]);
    match (mismatch.kind, plan.reads()) {
        (MismatchKind::Type | MismatchKind::Unknown, _) => {
            message.say("{} is {}", &[Nested(&whole), Values(&part.shape)])
        }
        (MismatchKind::Null, true) => message.say("{} may be null", &[Nested(&inner)]),
        (MismatchKind::Null, false) => message.say("{} may not be null", &[Nested(&inner)]),
        (MismatchKind::TwoNulls, _) => message.say("{} has only one null", &[Nested(&inner)]),
        (MismatchKind::Absent, true) => message.say("{} may be absent", &[Nested(&inner)]),
        (MismatchKind::Absent, false) => message.say("{} is required", &[Nested(&inner)]),
        _ => message.say("{} is {}", &[Nested(&inner), Values(mismatch.shape)]),
    };
    message.say(" in {}", &[Title(plan.contract)]).cite(plan.contract, part);
    match mismatch.kind {
        MismatchKind::Type | MismatchKind::Unknown => wrong_type(&mut message, pairing, mismatch.kind),
        MismatchKind::Null | MismatchKind::Absent if plan.reads() => {
            if mismatch.depth == 0 {
                let layer = if matches!(mismatch.kind, MismatchKind::Null) { NULLABLE } else { OMITTABLE };
                note_source(&mut message, pairing, layer);
            }
            no_room(&mut message, pairing, written, holds, mismatch);
        }
        MismatchKind::Null | MismatchKind::TwoNulls | MismatchKind::Absent => {
            not_allowed(&mut message, pairing, mismatch);
        }
        MismatchKind::Integer(..) | MismatchKind::Float(..) => too_small(&mut message, mismatch),
        _ => unsuited(&mut message, pairing, mismatch),
    }
    message
}

const fn wrong_type(message: &mut Message, pairing: Pairing, kind: MismatchKind) {
    let (plan, shape) = (pairing.plan, &pairing.part().shape);
    let derive = Text(plan.derive());
    match (leaf(shape), kind, plan.reads()) {
        (Shape::Mapped(_), ..) => {
            message.note("driftlock.toml chooses that type, and a field can only have the same", &[])
        }
        (_, MismatchKind::Unknown, true) => {
            message.note("driftlock knows no way to fill this type without changing the value", &[])
        }
        (_, MismatchKind::Unknown, false) => message.note("driftlock knows no way to send this type", &[]),
        _ => message,
    };
    message.help("make the field {}, or convert it with `#[contract(with = function)]`", &[ARust(shape)]);
    match (leaf(shape), kind) {
        (Shape::Named(_, path) | Shape::Labels(path), _) => {
            message.help(
                "a type of your own can stand for `{}` if it derives `{}` with that contract",
                &[Path(*path), derive],
            );
        }
        (Shape::Mapped(_), _) | (_, MismatchKind::Type) => {}
        (leaf, _) => {
            message.help("a newtype of your own needs `#[derive({})]` and `#[contract(transparent)]`", &[derive]);
            if matches!(leaf, Shape::Formatted(_)) {
                message.help(
                    "a type from uuid, jiff, chrono, url or rust_decimal needs driftlock's feature of that name",
                    &[],
                );
            }
        }
    }
}

/// The shape inside all wrappers and collections.
const fn leaf(shape: &Shape) -> &Shape {
    match shape {
        Shape::Nullable(inner) | Shape::Omittable(inner) | Shape::List(inner) | Shape::Map(inner) => leaf(inner),
        _ => shape,
    }
}

/// A consumer has no room for null or for an absent key.
const fn no_room(message: &mut Message, pairing: Pairing, written: &str, holds: &Holds, mismatch: Mismatch) {
    let shape = &pairing.part().shape;
    match (mismatch.kind, shape) {
        (MismatchKind::Null, Shape::Nullable(_)) if matches!(holds, Holds::Omittable(_)) && mismatch.depth == 0 => {
            message
                .note("`Omittable` stands for an absent key, and null is not absence", &[])
                .help("make the field {}", &[ARust(shape)])
        }
        (MismatchKind::Null, Shape::Nullable(_)) if mismatch.depth == 0 => {
            message.help("make the field an `Option<{}>`", &[Text(written)])
        }
        (MismatchKind::Null, _) => message.help("put that value in an `Option`, as in `{}`", &[Rust(shape)]),
        _ if matches!(holds, Holds::Nullable(_)) => {
            message.note("`Option` stands for null, and an absent key is not null", &[]).help(
                "make the field {}, or add `#[contract(absent_as_none)]` to read an absent key as `None`",
                &[ARust(shape)],
            )
        }
        _ => message.help("make the field {}, or an `Option` marked `#[contract(absent_as_none)]`", &[ARust(shape)]),
    };
}

/// A producer could send null, or leave a key out, where the contract does not allow it.
const fn not_allowed(message: &mut Message, pairing: Pairing, mismatch: Mismatch) {
    let shape = &pairing.part().shape;
    match (mismatch.kind, shape) {
        (MismatchKind::Null, Shape::Omittable(_)) if mismatch.depth == 0 => message.help(
            "make the field {}, or add `#[contract(none_as_absent)]` to leave the key out for `None`",
            &[ARust(shape)],
        ),
        (MismatchKind::Null, _) => message.help("remove the `Option`, as in `{}`", &[Rust(shape)]),
        (MismatchKind::TwoNulls, _) => message.help("use one `Option`, as in `{}`", &[Rust(shape)]),
        _ => message.help("remove the `Omittable`, as in `{}`", &[Rust(shape)]),
    };
}

const fn too_small(message: &mut Message, mismatch: Mismatch) {
    let (name, wider) = match (mismatch.kind, mismatch.shape) {
        (MismatchKind::Integer(name, own_least, own_most), Shape::Integer(least, most)) => {
            message.note("`{}` holds {} to {}", &[Text(name), Number(own_least), Number(own_most)]);
            (name, narrowest(*least, *most, own_least >= 0))
        }
        (MismatchKind::Integer(name, ..), Shape::Wide(_)) => (name, "u128"),
        (MismatchKind::Float(name, bits), Shape::Integer(least, most)) => {
            message.note(
                "`{}` holds every integer only from -{} to {}",
                &[Text(name), Number(1 << bits), Number(1 << bits)],
            );
            (name, narrowest(*least, *most, false))
        }
        (_, Shape::Number(_, InF32::TooCoarse)) => {
            message.note("`f32` keeps about 7 digits, so it would change some of those multiples", &[]);
            message.help("use `f64` in place of `f32`", &[]);
            return;
        }
        _ => {
            message.note("`f32` holds every whole number only from -16777216 to 16777216", &[]);
            ("f32", "f64")
        }
    };
    message
        .help("use `{}` in place of `{}`, or bound the value in the schema", &[Text(wider), Text(name)])
        .help("to check each value at run time instead, mark the field `#[contract(try_from)]`", &[]);
}

/// The type is one that driftlock knows, but is meant for another place.
const fn unsuited(message: &mut Message, pairing: Pairing, mismatch: Mismatch) {
    let (name, shape) = (Text(pairing.plan.name), Rust(mismatch.shape));
    match mismatch.kind {
        MismatchKind::Format(mut formats) => {
            message.note("that type is for the format ", &[]);
            while let [format, rest @ ..] = formats {
                message.say(if rest.is_empty() { "`{}`" } else { "`{}` or " }, &[Text(format)]);
                formats = rest;
            }
            message.help("use `String`, or a type for the schema's format", &[])
        }
        MismatchKind::Locals(derived) => message
            .note("`{}` has `local` fields, and `{}` has no values for them", &[Text(derived.name), name])
            .help("use `{}` in its place, or convert it with `#[contract(with = function)]`", &[shape]),
        MismatchKind::OtherContract(derived) => {
            message.note("`{}` stands for ", &[Text(derived.name)]);
            let mut contracts = derived.contracts;
            while let [contract, rest @ ..] = contracts {
                message.say(if rest.is_empty() { "`{}`" } else { "`{}` and " }, &[Path(contract.path())]);
                contracts = rest;
            }
            message.help("name `{}` in the `#[contract(..)]` of `{}`", &[shape, Text(derived.name)])
        }
        MismatchKind::Generated(other) => {
            message.note("the field has `{}`, which is another type", &[Path(other.path())]).help(
                "use `{}`, or a type of your own that derives `{}` and names both",
                &[shape, Text(pairing.plan.derive())],
            )
        }
        _ => message.note("that type cannot hold every such value, so the conversion can fail", &[]).help(
            "add `try_from` to the `#[contract(..)]` of `{}`, which then gets `TryFrom` in place of `From`",
            &[name],
        ),
    };
}
