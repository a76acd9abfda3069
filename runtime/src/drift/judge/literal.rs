//! Does a literal in `build!` name each required field of its struct, and no other?

use super::message::Arg::{Ident, Nested, Number, Rust, Text, Title};
use super::message::Message;
use super::names::{LISTED, meant_among, note_history};
use super::plan::search;
use super::strings::contains;
use crate::drift::describe::{Form, Part, Role, Shape, Type};

/// The index of the field `name`. `written` is the type's path, as the user wrote it.
#[track_caller]
pub const fn named(contract: &Type, written: &str, name: &str) -> usize {
    match search(contract.parts, name, false, 0) {
        Some(index) => index,
        // `complete` reports a type that is no struct.
        None if !is_struct(contract) => 0,
        None => unknown(contract, written, name).fail(),
    }
}

/// The type is a generated struct, and `names` has each of its required fields once. With `..base`, none is required.
#[track_caller]
pub const fn complete(contract: &Type, written: &str, names: &[&str], has_base: bool) -> bool {
    if !is_struct(contract) {
        no_struct(contract, written).fail();
    }
    let mut rest = names;
    while let [name, later @ ..] = rest {
        if contains(later, name) {
            Message::new("`{}` is given the field `{}` twice", &[Text(written), Ident(name)]).fail();
        }
        rest = later;
    }
    let mut index = 0;
    while index < contract.parts.len() && !has_base {
        if is_lacking(contract, names, index) {
            lacking(contract, written, names).fail();
        }
        index += 1;
    }
    true
}

const fn is_struct(contract: &Type) -> bool {
    matches!(contract.form, Form::Struct | Form::Newtype)
}

/// A field that a wrong name was meant for is not lacking too: a rename is one mistake.
const fn is_lacking(contract: &Type, mut names: &[&str], index: usize) -> bool {
    let part = &contract.parts[index];
    let is_required =
        matches!(part.role, Role::Data) && !part.is_constant && !matches!(part.shape, Shape::Omittable(_));
    if !is_required || contains(names, part.name) {
        return false;
    }
    while let [name, rest @ ..] = names {
        if search(contract.parts, name, false, 0).is_none()
            && matches!(meant_among(contract, name, &[]), Some(meant) if meant == index)
        {
            return false;
        }
        names = rest;
    }
    true
}

const fn lacking(contract: &Type, written: &str, names: &[&str]) -> Message {
    let (mut keys, mut places, mut fields) = (Message::new("", &[]), Message::new("", &[]), Message::new("", &[]));
    let (mut index, mut count, mut has_nullable) = (0, 0, false);
    while index < contract.parts.len() {
        let part = &contract.parts[index];
        if is_lacking(contract, names, index) {
            if count < LISTED {
                let comma = Text(if count == 0 { "" } else { ", " });
                keys.say("{}`{}`", &[comma, Text(part.key)]);
                fields.say("{}`{}: {}`", &[comma, Ident(part.name), Rust(&part.shape)]);
                places.cite(contract, part);
                has_nullable |= matches!(part.shape, Shape::Nullable(_));
            }
            count += 1;
        }
        index += 1;
    }
    if count > LISTED {
        keys.say(" and {} more", &[Number((count - LISTED) as i128)]);
    }
    let mut message =
        Message::new("`{}` is built without {}, which {} requires", &[Text(written), Nested(&keys), Title(contract)]);
    message.append(&places);
    if has_nullable {
        message.note("a key that may be null still has to be there; `None` is sent as null", &[]);
    }
    message.help("add the field{} {}", &[Text(if count == 1 { "" } else { "s" }), Nested(&fields)]);
    message
}

const fn unknown(contract: &Type, written: &str, name: &str) -> Message {
    if let Some(index) = search(contract.parts, name, true, 0) {
        let part = &contract.parts[index];
        let mut message = Message::new(
            "`{}` is a key of {}, but a literal takes the name of its field",
            &[Text(name), Title(contract)],
        );
        message.cite(contract, part).help("call the field `{}`", &[Ident(part.name)]);
        return message;
    }
    let mut message = Message::new(
        "`{}` is built with the field `{}`, which {} does not have",
        &[Text(written), Ident(name), Title(contract)],
    );
    let meant = match meant_among(contract, name, &[]) {
        Some(index) => Some(&contract.parts[index]),
        None => None,
    };
    note_history(&mut message, contract, name, meant);
    match (meant, contract.parts.last()) {
        (Some(part), _) => message.help("call the field `{}`", &[Ident(part.name)]),
        (None, Some(Part { role: Role::Rest, shape: Shape::Map(_), name, .. })) => {
            message.help("remove it; a key that the schema does not declare goes in `{}`", &[Ident(name)])
        }
        (None, _) => message.help("remove it", &[]),
    };
    message
}

const fn no_struct(contract: &Type, written: &str) -> Message {
    let mut message = Message::new("`{}` is not a struct that driftlock generated", &[Text(written)]);
    match contract.form {
        Form::Foreign => message.help("to keep `build!` from reading a literal, put it in parentheses", &[]),
        _ => message
            .cite_type(contract)
            .help("it is an enum: name one of its variants, or build the struct that a variant holds", &[]),
    };
    message
}
