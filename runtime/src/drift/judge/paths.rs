//! Does a `path` lead through objects, and what can lie at its end?

use super::message::Arg::{Binding, Text, Title, Values};
use super::message::Message;
use super::plan::Pairing;
use crate::drift::describe::{Form, Part, Shape};
use crate::drift::nested::{NULLABLE, OMITTABLE};

/// The layers of a shape, and the shape inside them.
const fn peeled(shape: &'static Shape) -> (u8, &'static Shape) {
    match shape {
        Shape::Omittable(Shape::Nullable(core)) => (OMITTABLE | NULLABLE, core),
        Shape::Omittable(core) => (OMITTABLE, core),
        Shape::Nullable(core) => (NULLABLE, core),
        core => (0, core),
    }
}

/// The layers around an object that a path leads through.
#[track_caller]
pub const fn object(pairing: Pairing) -> u8 {
    let (plan, part) = (pairing.plan, pairing.part());
    let (layers, core) = peeled(&part.shape);
    if !matches!(core, Shape::Named(Form::Struct, _)) {
        Message::new(
            "the `path` of {} leads through `{}`, which is {} in {}",
            &[Binding(plan, pairing.binding), Text(part.key), Values(core), Title(plan.contract)],
        )
        .cite(plan.contract, part)
        .note("a path leads only through objects that declare their properties", &[])
        .help("end the path at `{}`, and pick from it with `#[contract(with = function)]`", &[Text(part.key)])
        .fail();
    }
    layers
}

/// The layers that a property has by itself.
pub const fn own_layers(pairing: Pairing) -> u8 {
    peeled(&pairing.plan.contract.parts[pairing.index].shape).0
}

/// The layers of a property and of the objects around it.
pub const fn all_layers(pairing: Pairing) -> u8 {
    match pairing.plan.outer {
        Some(outer) => own_layers(pairing) | all_layers(outer),
        None => own_layers(pairing),
    }
}

/// The values of a nested property whose path is not absent. Only a constant can give a new shape an address, so
/// [`lifted`] takes this one from a constant.
pub const fn when_present(pairing: Pairing) -> Shape {
    let (_, core) = peeled(&pairing.part().shape);
    if all_layers(pairing) & NULLABLE == 0 { *core } else { Shape::Nullable(core) }
}

/// A nested property as its path finds it.
pub const fn lifted(pairing: Pairing, when_present: &'static Shape) -> Part {
    let shape = if all_layers(pairing) & OMITTABLE == 0 { *when_present } else { Shape::Omittable(when_present) };
    Part { shape, ..*pairing.part() }
}

/// Names the object to which a nested property owes a layer.
pub(super) const fn note_source(message: &mut Message, mut pairing: Pairing, layer: u8) {
    if own_layers(pairing) & layer != 0 {
        return;
    }
    while let Some(outer) = pairing.plan.outer {
        if own_layers(outer) & layer != 0 {
            let state = Text(if layer == NULLABLE { "null" } else { "absent" });
            message.note("the path leads through `{}`, which may be {}", &[Text(outer.part().key), state]);
            return;
        }
        pairing = outer;
    }
}
