//! Does the contract have what a field, a variant or an `ignore` names?

use driftlock_core::suggest::FoldedName;

use super::message::Arg::{Binding, Ident, Literal, Number, Text, Title};
use super::message::Message;
use super::plan::{BindingKind, Found, Pairing, Plan, binding_of, search};
use super::strings::same;
use crate::drift::describe::{Former, Part, Role, Type};

/// How many names a message lists.
pub(super) const LISTED: usize = 8;

/// The part that a field or variant stands for.
#[track_caller]
pub const fn find<After>(plan: &'static Plan, binding: usize) -> Pairing {
    match plan.bindings.list[binding].found {
        Found::At(index) => Pairing { plan, binding, index, lifted: None },
        Found::Taken(earlier) => taken(plan, binding, earlier).fail(),
        Found::Missing => missing(plan, binding).fail(),
    }
}

/// A name in `ignore(..)` must be a part of at least one of the contracts that it is written beside.
#[track_caller]
pub const fn ignored<After>(mut uses: &[(&Plan, usize)]) {
    let mut is_known = false;
    while let [(plan, binding), rest @ ..] = uses {
        match plan.bindings.list[*binding].found {
            Found::At(_) => is_known = true,
            Found::Taken(earlier) => taken(plan, *binding, earlier).fail(),
            Found::Missing if rest.is_empty() && !is_known => ignores_nothing(plan, *binding).fail(),
            Found::Missing => {}
        }
        uses = rest;
    }
}

/// The part that a binding without one was probably meant for.
pub(super) const fn meant(plan: &Plan, binding: usize) -> Option<usize> {
    meant_among(plan.contract, plan.bindings.list[binding].wants, &plan.bindings.list)
}

/// The part that a name was probably meant for, of those that no binding stands for.
pub(super) const fn meant_among(contract: &Type, wants: &str, bindings: &[super::plan::Binding]) -> Option<usize> {
    let wants = FoldedName::of(wants);
    if let Some(former) = former(contract, &wants) {
        return former.successor;
    }
    let mut best = None;
    let mut fewest = usize::MAX;
    let mut index = 0;
    while index < contract.parts.len() {
        if let Some(edits) = typo_distance(&wants, &contract.parts[index])
            && edits < fewest
            && binding_of(bindings, index).is_none()
        {
            (best, fewest) = (Some(index), edits);
        }
        index += 1;
    }
    best
}

const fn typo_distance(wants: &FoldedName, part: &Part) -> Option<usize> {
    match wants.typo_distance(&FoldedName::of(part.name)) {
        None if !same(part.name, part.key) => wants.typo_distance(&FoldedName::of(part.key)),
        edits => edits,
    }
}

const fn former(contract: &Type, wants: &FoldedName) -> Option<&'static Former> {
    let mut candidates = contract.former;
    while let [former, rest @ ..] = candidates {
        if matches!(wants.typo_distance(&FoldedName::of(former.key)), Some(0)) {
            return Some(former);
        }
        candidates = rest;
    }
    None
}

const fn missing(plan: &Plan, index: usize) -> Message {
    let binding = &plan.bindings.list[index];
    if let Some(part) = search(plan.contract.parts, binding.wants, true, 0) {
        return contested(plan, index, &plan.contract.parts[part]);
    }
    let verb = match (plan.is_enum(), plan.reads()) {
        (true, _) => "stands for",
        (false, true) => "reads",
        (false, false) => "sends",
    };
    let mut message = Message::new(
        "{} {} the {} `{}`, which {} does not have",
        &[Binding(plan, index), Text(verb), Text(plan.part_noun()), Text(binding.wants), Title(plan.contract)],
    );
    let noun = Text(plan.binding_noun());
    if let Some(part) = explain(&mut message, plan, index) {
        let key = Literal(part.key);
        match binding.kind {
            BindingKind::Plain => {
                message.help("call the {} `{}`, or add `#[contract(rename = {})]`", &[noun, Ident(part.name), key])
            }
            BindingKind::Step => {
                message.help("write `{}` in its place in the `path`", &[Text(part.name)]);
                return message;
            }
            _ => message.help("give the {} `#[contract(rename = {})]`", &[noun, key]),
        };
        if plan.has_siblings {
            message.help("for this version alone, write `#[contract(rename({} = {}))]`", &[Text(plan.written), key]);
        }
        return message;
    }
    if former(plan.contract, &FoldedName::of(binding.wants)).is_none() {
        list_free(&mut message, plan);
    }
    if matches!(binding.kind, BindingKind::Step) {
        message.help("remove the field, or correct its `path`", &[]);
        return message;
    }
    message.help("remove the {}, or say what it stands for with `#[contract(rename = \"..\")]`", &[noun]);
    match (plan.is_enum(), plan.reads()) {
        (true, _) => {}
        (false, true) => _ = message.say("; if its value comes from elsewhere, mark it `#[contract(local)]`", &[]),
        (false, false) => _ = message.say("; if it is not to be sent, mark it `#[contract(local)]`", &[]),
    }
    message
}

/// The binding is spelt like the key of `part`, but another key wants that Rust name too.
const fn contested(plan: &Plan, index: usize, part: &Part) -> Message {
    let mut message = Message::new(
        "{} could stand for more than one {} of {}, or of the version before",
        &[Binding(plan, index), Text(plan.part_noun()), Title(plan.contract)],
    );
    message.cite(plan.contract, part).help("say which, as in `#[contract(rename = {})]`", &[Literal(part.key)]);
    message
}

const fn ignores_nothing(plan: &Plan, index: usize) -> Message {
    let mut message = Message::new(
        "`{}` ignores the {} `{}`, which {} does not have",
        &[Text(plan.name), Text(plan.part_noun()), Text(plan.bindings.list[index].wants), Title(plan.contract)],
    );
    match explain(&mut message, plan, index) {
        Some(part) => message.help("write `{}` in its place", &[Ident(part.name)]),
        None => message.help("remove it from `ignore(..)`", &[]),
    };
    message
}

/// Cites the schema, says what became of the name, and returns the part that was probably meant.
const fn explain(message: &mut Message, plan: &Plan, index: usize) -> Option<&'static Part> {
    let part = match meant(plan, index) {
        Some(part) => Some(&plan.contract.parts[part]),
        None => None,
    };
    note_history(message, plan.contract, plan.bindings.list[index].wants, part);
    part
}

/// Cites the schema, and says what became of a name. `part` is the one that was probably meant.
pub(super) const fn note_history(message: &mut Message, contract: &Type, wants: &str, part: Option<&Part>) {
    match part {
        Some(part) => message.cite(contract, part),
        None => message.cite_type(contract),
    };
    match (former(contract, &FoldedName::of(wants)), part) {
        (Some(Former { key, version: None, .. }), Some(part)) => {
            message.note("`{}` was renamed to `{}`", &[Text(key), Text(part.key)])
        }
        (Some(Former { key, version: Some(version), .. }), Some(part)) => message.note(
            "version {} had `{}`, and `{}` seems to be its new name",
            &[Text(version), Text(key), Text(part.key)],
        ),
        (Some(Former { key, version: Some(version), .. }), None) => {
            message.note("`{}` was removed after version {}", &[Text(key), Text(version)])
        }
        (_, Some(part)) => message.note("did you mean `{}`?", &[Text(part.key)]),
        (_, None) => message,
    };
}

/// Lists the parts that no binding stands for, as one of them may be the one that was meant.
const fn list_free(message: &mut Message, plan: &Plan) {
    let mut count = 0;
    let mut index = 0;
    while index < plan.contract.parts.len() {
        let part = &plan.contract.parts[index];
        if (plan.is_enum() || matches!(part.role, Role::Data))
            && binding_of(&plan.bindings.list, index).is_none()
            && plan.flattened_user(index).is_none()
        {
            if count == 0 {
                message.note("`{}` has no {} for `{}`", &[Text(plan.name), Text(plan.binding_noun()), Text(part.key)]);
            } else if count < LISTED {
                message.say(", `{}`", &[Text(part.key)]);
            }
            count += 1;
        }
        index += 1;
    }
    if count > LISTED {
        message.say(" and {} more", &[Number((count - LISTED) as i128)]);
    }
}

const fn taken(plan: &Plan, index: usize, earlier: usize) -> Message {
    let Found::At(part) = plan.bindings.list[earlier].found else { panic!("the first claim stands") };
    let part = &plan.contract.parts[part];
    let (key, title) = (Text(part.key), Title(plan.contract));
    let (mut message, help) = match (plan.bindings.list[earlier].kind, plan.bindings.list[index].kind) {
        (BindingKind::Ignored, _) => {
            (Message::new("`{}` ignores `{}` twice in {}", &[Text(plan.name), key, title]), "remove one of the two")
        }
        (_, BindingKind::Ignored) => (
            Message::new("`{}` is ignored, but {} stands for it in {}", &[key, Binding(plan, earlier), title]),
            "remove it from `ignore(..)`",
        ),
        (_, BindingKind::Step) => (
            Message::new(
                "{} stands for `{}` in {}, and the `path` of {} leads through it",
                &[Binding(plan, earlier), key, title, Binding(plan, index)],
            ),
            "a value is moved and not copied, so take either the object or its properties",
        ),
        _ => (
            Message::new(
                "{} and {} both stand for `{}` in {}",
                &[Binding(plan, earlier), Binding(plan, index), key, title],
            ),
            "a value is moved and not copied, so remove one of the two or correct its `rename`",
        ),
    };
    message.cite(plan.contract, part).help(help, &[]);
    message
}
