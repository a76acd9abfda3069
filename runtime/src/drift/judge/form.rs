//! Is the user's item, or variant, the same kind of thing as the contract's?

use super::message::Arg::{Ident, Member, Rust, Text, Values};
use super::message::Message;
use super::plan::{Own, Plan, Seat};
use crate::drift::describe::{Form, Role, Shape, Type};

/// A struct stands for a struct, and an enum for an enum.
#[track_caller]
pub const fn suits(plan: &Plan) -> bool {
    match (plan.own, plan.contract.form) {
        (Own::Struct, Form::Struct) | (Own::Newtype, Form::Newtype) | (Own::Enum, Form::Enum | Form::Union) => true,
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
        Own::Struct => "a struct with named fields",
        Own::Newtype => "a newtype",
        Own::Enum => "an enum",
    };
    let mut message = Message::new("`{}` is {}, but {} is ", &[name, Text(own), Text(contract.title)]);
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
    if matches!(plan.own, Own::Newtype) {
        message.say("; to wrap the whole value, write `#[contract(transparent)]` and no contract", &[]);
    }
    message
}

/// A unit variant stands for a variant that holds no data.
#[track_caller]
pub const fn bare(seat: Seat) -> usize {
    let part = seat.part();
    if matches!(part.role, Role::Data) {
        let mut message = unlike(seat, "holds nothing");
        message.help("declare it as `{}({})`", &[Ident(seat.plan.members.list[seat.member].name), Rust(&part.shape)]);
        if matches!(part.shape, Shape::Named(Form::Struct, _)) {
            message.say(", or give it a named field for each property", &[]);
        }
        message.fail();
    }
    seat.index
}

/// A variant with named fields stands for a variant that holds a struct.
#[track_caller]
pub const fn fields(seat: Seat, payload: &Type) -> bool {
    if !matches!(payload.form, Form::Struct) {
        let (part, name) = (seat.part(), Ident(seat.plan.members.list[seat.member].name));
        let mut message = unlike(seat, "stands for an object");
        match part.role {
            Role::Data => message.help("declare it as `{}({})`", &[name, Rust(&part.shape)]),
            _ => message.help("declare it as `{}`, with no fields", &[name]),
        };
        message.fail();
    }
    true
}

/// Says what the user's variant is, and what the contract's is.
pub(super) const fn unlike(seat: Seat, own: &str) -> Message {
    let (plan, part) = (seat.plan, seat.part());
    let mut message = Message::new("{} {}, but `{}` ", &[Member(plan, seat.member), Text(own), Text(part.key)]);
    match part.role {
        Role::Data => message.say("holds {}", &[Values(&part.shape)]),
        _ => message.say("holds no data", &[]),
    };
    message.say(" in {}", &[Text(plan.contract.title)]).cite(plan.contract, part);
    message
}
