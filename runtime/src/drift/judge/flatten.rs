//! Can a consumer share its contract's properties with the one that it flattens?

use super::message::Arg::{AType, Binding, Nested, Path, Text, Title};
use super::message::Message;
use super::mismatch::names;
use super::plan::{BindingKind, Flattened, Plan, binding_of};
use crate::drift::holds::Holds;

/// A flattened field is a consumer of the same contract, and uses no property that is spoken for.
/// `is_gathered` says whether the trait system can read it from that contract's slots.
#[track_caller]
pub const fn flattens<After>(plan: &Plan, index: usize, holds: &Holds, is_gathered: bool) -> bool {
    let field = &plan.flattened[index];
    let Some(inner) = field.plan else {
        // Without a plan, a type that is gathered has an error of its own.
        if !is_gathered {
            unsuited(plan, field, holds).fail();
        }
        return true;
    };
    if inner.is_fallible && !plan.is_fallible {
        Message::new("{} flattens `{}`, whose conversion can fail", &[Nested(&name(plan, field)), Text(inner.name)])
            .cite_type(plan.contract)
            .help(
                "add `try_from` to the `#[contract(..)]` of `{}`, which then gets `TryFrom` in place of `From`",
                &[Text(plan.name)],
            )
            .fail();
    }
    let mut part = 0;
    while part < plan.contract.parts.len() {
        if inner.uses(part) {
            unshared(plan, index, part);
        }
        part += 1;
    }
    true
}

/// Nothing but the flattened field at `index` stands for a part.
#[track_caller]
const fn unshared(plan: &Plan, index: usize, part: usize) {
    const MOVED: &str = "a value is moved and not copied, so leave it to one of the two";
    let (own, title) = (name(plan, &plan.flattened[index]), Title(plan.contract));
    let key = Text(plan.contract.parts[part].key);
    let (mut message, help) = match (binding_of(&plan.bindings.list, part), plan.flattened_user(part)) {
        (Some(binding), _) if matches!(plan.bindings.list[binding].kind, BindingKind::Ignored) => (
            Message::new("`{}` is ignored, but {} uses it in {}", &[key, Nested(&own), title]),
            "remove it from `ignore(..)`",
        ),
        (Some(binding), _) => {
            (Message::new("{} and {} both use `{}` in {}", &[Binding(plan, binding), Nested(&own), key, title]), MOVED)
        }
        (None, Some(first)) if first < index => {
            let first = name(plan, &plan.flattened[first]);
            (Message::new("{} and {} both use `{}` in {}", &[Nested(&first), Nested(&own), key, title]), MOVED)
        }
        (None, _) => return,
    };
    message.cite(plan.contract, &plan.contract.parts[part]).help(help, &[]).fail();
}

const fn unsuited(plan: &Plan, field: &Flattened, holds: &Holds) -> Message {
    let mut message = Message::new("{} flattens {}, which ", &[Nested(&name(plan, field)), AType(field.written)]);
    match holds {
        Holds::Derived(derived) if derived.has_locals && names(derived, plan.contract.path()) => message
            .say("has `local` fields", &[])
            .cite_type(plan.contract)
            .help("move them to `{}`, whose constructor then takes them", &[Text(plan.name)]),
        _ => message
            .say("is not a consumer of {}", &[Title(plan.contract)])
            .cite_type(plan.contract)
            .help(
                "flatten a struct that derives `Consumer` and names `{}` as its contract",
                &[Path(plan.contract.path())],
            )
            .help("a consumer of a nested object needs no `flatten`: name the field after that property", &[]),
    };
    message
}

const fn name(plan: &Plan, field: &Flattened) -> Message {
    Message::new("`{}::{}`", &[Text(plan.name), Text(field.name)])
}
