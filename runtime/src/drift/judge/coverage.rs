//! Does the user's type account for every part of the contract?

use super::message::Arg::{Ident, Nested, Number, Rust, Text, Title};
use super::message::Message;
use super::names::{LISTED, meant};
use super::plan::{Binding, BindingKind, Found, Plan, binding_of};
use crate::drift::describe::{Part, Role, Shape};

/// A consumer uses or ignores every part, and a producer supplies every required one.
#[track_caller]
pub const fn covered<After>(plan: &Plan) {
    let is_waived = if plan.reads() { plan.is_partial } else { plan.is_enum() };
    // A producer's bindings can be complete with names that it only ignores.
    if is_waived || plan.bindings.are_complete && plan.reads() || needs(plan) == claims(plan) || flattens_a_fault(plan)
    {
        return;
    }
    let uncovered = Uncovered::of(plan);
    if uncovered.count > 0 {
        uncovered.message(plan).fail();
    }
}

/// Whether a flattened consumer has an error of its own, which leaves in doubt what it uses.
const fn flattens_a_fault(plan: &Plan) -> bool {
    let mut fields = plan.flattened;
    while let [field, rest @ ..] = fields {
        let Some(inner) = field.plan else { return true };
        let mut bindings = &inner.bindings.list;
        while let [binding, others @ ..] = bindings {
            if matches!(binding.found, Found::Missing) && !matches!(binding.kind, BindingKind::Ignored) {
                return true;
            }
            bindings = others;
        }
        if flattens_a_fault(inner) {
            return true;
        }
        fields = rest;
    }
    false
}

/// How many parts have to be accounted for.
const fn needs(plan: &Plan) -> usize {
    let (mut count, mut parts) = (0, plan.contract.parts);
    while let [part, rest @ ..] = parts {
        count += is_needed(plan, part) as usize;
        parts = rest;
    }
    count
}

/// How many of those the type's own bindings account for.
const fn claims(plan: &Plan) -> usize {
    let (mut count, mut bindings) = (0, &plan.bindings.list);
    while let [binding, rest @ ..] = bindings {
        if let Found::At(part) = binding.found {
            count += (counts(plan, binding) && is_needed(plan, &plan.contract.parts[part])) as usize;
        }
        bindings = rest;
    }
    count
}

/// The parts that bindings without one were probably meant for. A rename leaves a binding without a part
/// and a part without a binding, but it is one mistake.
struct Misspelt {
    parts: [usize; 64],
    count: usize,
}

impl Misspelt {
    const fn of(plan: &Plan) -> Self {
        let mut misspelt = Self { parts: [0; _], count: 0 };
        let mut index = 0;
        while index < plan.bindings.list.len() && misspelt.count < misspelt.parts.len() {
            let binding = &plan.bindings.list[index];
            // Nothing is said about an ignored name that another version has.
            let has_own_error = !matches!(binding.kind, BindingKind::Ignored) || plan.reads() && !plan.has_siblings;
            if has_own_error
                && matches!(binding.found, Found::Missing)
                && let Some(part) = meant(plan, index)
            {
                misspelt.parts[misspelt.count] = part;
                misspelt.count += 1;
            }
            index += 1;
        }
        misspelt
    }

    const fn has(&self, part: usize) -> bool {
        let mut index = 0;
        while index < self.count && self.parts[index] != part {
            index += 1;
        }
        index < self.count
    }
}

/// The parts that are not accounted for.
struct Uncovered {
    first: [usize; LISTED],
    count: usize,
}

impl Uncovered {
    const fn of(plan: &Plan) -> Self {
        let misspelt = Misspelt::of(plan);
        let mut uncovered = Self { first: [0; LISTED], count: 0 };
        let mut index = 0;
        while index < plan.contract.parts.len() {
            if is_needed(plan, &plan.contract.parts[index]) && !is_claimed(plan, index) && !misspelt.has(index) {
                if uncovered.count < LISTED {
                    uncovered.first[uncovered.count] = index;
                }
                uncovered.count += 1;
            }
            index += 1;
        }
        uncovered
    }

    const fn listed(&self) -> &[usize] {
        self.first.split_at(if self.count < LISTED { self.count } else { LISTED }).0
    }

    /// Writes each listed part in one way, with commas between them.
    const fn join(&self, plan: &Plan, style: Style) -> Message {
        let mut list = Message::new("", &[]);
        let mut indexes = self.listed();
        while let [index, rest @ ..] = indexes {
            let part = &plan.contract.parts[*index];
            match (style, part.role) {
                (Style::Key, _) => list.say("`{}`", &[Text(part.key)]),
                (Style::Declaration, _) if plan.outer.is_some() => list
                    .say("`#[contract(path = \"{}/{}\")] {}`", &[Text(plan.path), Text(part.name), Ident(part.name)]),
                (Style::Name, _) if plan.outer.is_some() => list.say("\"{}/{}\"", &[Text(plan.path), Text(part.name)]),
                (Style::Declaration, _) if !plan.is_enum() => {
                    list.say("`{}: {}`", &[Ident(part.name), Rust(&part.shape)])
                }
                (Style::Declaration, Role::Data) => list.say("`{}({})`", &[Ident(part.name), Rust(&part.shape)]),
                (Style::Declaration, _) => list.say("`{}`", &[Ident(part.name)]),
                (Style::Name, _) => list.say("{}", &[Ident(part.name)]),
            };
            list.say(if rest.is_empty() { "" } else { ", " }, &[]);
            indexes = rest;
        }
        list
    }

    const fn message(&self, plan: &Plan) -> Message {
        let mut keys = self.join(plan, Style::Key);
        if self.count > LISTED {
            keys.say(" and {} more", &[Number((self.count - LISTED) as i128)]);
        }
        let headline = match (plan.is_enum(), plan.reads()) {
            (true, _) => "`{}` has no variant for {}, which {} allows",
            (false, true) => "`{}` neither uses nor ignores {}, which {} has",
            (false, false) => "`{}` does not supply {}, which {} requires",
        };
        let mut message = Message::new(headline, &[Text(plan.name), Nested(&keys), Title(plan.contract)]);
        let mut indexes = self.listed();
        while let [index, rest @ ..] = indexes {
            message.cite(plan.contract, &plan.contract.parts[*index]);
            indexes = rest;
        }
        let plural = Text(if self.count == 1 { "" } else { "s" });
        message.help(
            "add the {}{} {}",
            &[Text(plan.binding_noun()), plural, Nested(&self.join(plan, Style::Declaration))],
        );
        if plan.reads() && (!plan.is_enum() || plan.is_fallible) {
            message.say(", or add `ignore({})` to `#[contract(..)]`", &[Nested(&self.join(plan, Style::Name))]);
        }
        message
    }
}

#[derive(Clone, Copy)]
enum Style {
    Key,
    Declaration,
    Name,
}

const fn is_needed(plan: &Plan, part: &Part) -> bool {
    match part.role {
        _ if plan.is_enum() => true,
        Role::Data => plan.reads() || !matches!(part.shape, Shape::Omittable(_)),
        Role::Matching => plan.reads(),
        Role::Fixed | Role::Rest => false,
    }
}

/// To ignore a property is not to supply it.
const fn counts(plan: &Plan, binding: &Binding) -> bool {
    plan.reads() || !matches!(binding.kind, BindingKind::Ignored)
}

const fn is_claimed(plan: &Plan, part: usize) -> bool {
    matches!(binding_of(&plan.bindings.list, part), Some(binding) if counts(plan, &plan.bindings.list[binding]))
        || plan.flattened_user(part).is_some()
}
