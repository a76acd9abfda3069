//! Is the user's item, or variant, the same kind of thing as the contract's?

use super::message::Arg::{Binding, Ident, Rust, Text, Title, Values};
use super::message::Message;
use super::plan::{ItemKind, Pairing, Plan};
use crate::drift::describe::{Form, Role, Shape, Type};

/// A struct stands for a struct, and an enum for an enum.
#[track_caller]
pub const fn suits(plan: &Plan) -> bool {
    match (plan.own, plan.contract.form) {
        (ItemKind::Struct, Form::Struct)
        | (ItemKind::Newtype, Form::Newtype)
        | (ItemKind::Enum, Form::Enum | Form::Union) => true,
        (_, Form::Foreign) => foreign(plan).fail(),
        _ => other_form(plan).fail(),
    }
}

const fn foreign(plan: &Plan) -> Message {
    let mut message = Message::new(
        "`{}` names `{}` as its contract, but that is not a struct or enum that driftlock generated",
        &[Text(plan.name), Text(plan.written)],
    );
    message
        .help("name a type from the module that holds `driftlock::include_contracts!()`", &[])
        .say("; a newtype around a plain value takes `#[contract(transparent)]` and no contract", &[]);
    message
}

const fn other_form(plan: &Plan) -> Message {
    let (name, contract) = (Text(plan.name), plan.contract);
    let own = match plan.own {
        ItemKind::Struct => "a struct with named fields",
        ItemKind::Newtype => "a newtype",
        ItemKind::Enum => "an enum",
    };
    let mut message = Message::new("`{}` is {}, but {} is ", &[name, Text(own), Title(contract)]);
    match (contract.form, contract.parts) {
        (Form::Newtype, [only]) => message
            .say("{}", &[Values(&only.shape)])
            .cite_type(contract)
            .help("declare it as `struct {}({});`", &[name, Rust(&only.shape)]),
        (Form::Enum | Form::Union, _) => message
            .say("a choice among {}s", &[Text(plan.part_noun())])
            .cite_type(contract)
            .help("make `{}` an enum with a variant for each", &[name]),
        _ => message
            .say("an object", &[])
            .cite_type(contract)
            .help("make `{}` a struct with a named field for each property", &[name]),
    };
    if matches!(plan.own, ItemKind::Newtype) {
        message.say("; to wrap the whole value, write `#[contract(transparent)]` and no contract", &[]);
    }
    message
}

/// A unit variant stands for a variant that holds no data.
#[track_caller]
pub const fn bare(pairing: Pairing) -> usize {
    let part = pairing.part();
    if matches!(part.role, Role::Data) {
        let mut message = unlike(pairing, "holds nothing");
        message.help(
            "declare it as `{}({})`",
            &[Ident(pairing.plan.bindings.list[pairing.binding].name), Rust(&part.shape)],
        );
        if matches!(part.shape, Shape::Named(Form::Struct, _)) {
            message.say(", or give it a named field for each property", &[]);
        }
        message.fail();
    }
    pairing.index
}

/// A variant with named fields stands for a variant that holds a struct.
#[track_caller]
pub const fn fields(pairing: Pairing, payload: &Type) -> bool {
    if !matches!(payload.form, Form::Struct) {
        let (part, name) = (pairing.part(), Ident(pairing.plan.bindings.list[pairing.binding].name));
        let mut message = unlike(pairing, "stands for an object");
        match part.role {
            Role::Data => message.help("declare it as `{}({})`", &[name, Rust(&part.shape)]),
            _ => message.help("declare it as `{}`, with no fields", &[name]),
        };
        message.fail();
    }
    true
}

/// Says what the user's variant is, and what the contract's is.
pub(super) const fn unlike(pairing: Pairing, own: &str) -> Message {
    let (plan, part) = (pairing.plan, pairing.part());
    let mut message = Message::new("{} {}, but `{}` ", &[Binding(plan, pairing.binding), Text(own), Text(part.key)]);
    match part.role {
        Role::Data => message.say("holds {}", &[Values(&part.shape)]),
        _ => message.say("holds no data", &[]),
    };
    message.say(" in {}", &[Title(plan.contract)]).cite(plan.contract, part);
    message
}
