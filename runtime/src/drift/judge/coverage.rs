//! Does the user's type account for every part of the contract?

use super::message::Arg::{Ident, Nested, Number, Rust, Text};
use super::message::Message;
use super::names::{LISTED, is_misspelt};
use super::plan::{Found, Kind, Plan, claimant};
use crate::drift::describe::{Part, Role, Shape};

/// A consumer uses or ignores every part, and a producer supplies every required one.
#[track_caller]
pub const fn covered<After>(plan: &Plan) {
    let is_waived = if plan.reads() { plan.is_partial } else { plan.is_enum() };
    if is_waived || claims_everything(plan) {
        return;
    }
    let gaps = Gaps::of(plan);
    if gaps.count > 0 {
        gaps.message(plan).fail();
    }
}

const fn claims_everything(plan: &Plan) -> bool {
    let mut claims = 0;
    let (mut found, mut members) = (plan.found, plan.members);
    while let ([first, other_found @ ..], [member, other_members @ ..]) = (found, members) {
        if matches!(first, Found::At(_)) && (!matches!(member.kind, Kind::Ignored) || plan.reads()) {
            claims += 1;
        }
        found = other_found;
        members = other_members;
    }
    claims == plan.contract.parts.len()
}

/// The parts that are not accounted for.
struct Gaps {
    first: [usize; LISTED],
    count: usize,
}

impl Gaps {
    const fn of(plan: &Plan) -> Self {
        let mut gaps = Self { first: [0; LISTED], count: 0 };
        let mut index = 0;
        while index < plan.contract.parts.len() {
            if is_needed(plan, &plan.contract.parts[index]) && !is_claimed(plan, index) && !is_misspelt(plan, index) {
                if gaps.count < LISTED {
                    gaps.first[gaps.count] = index;
                }
                gaps.count += 1;
            }
            index += 1;
        }
        gaps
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
        let mut message = Message::new(headline, &[Text(plan.name), Nested(&keys), Text(plan.contract.title)]);
        let mut indexes = self.listed();
        while let [index, rest @ ..] = indexes {
            message.cite(plan.contract, &plan.contract.parts[*index]);
            indexes = rest;
        }
        let plural = Text(if self.count == 1 { "" } else { "s" });
        message
            .help("add the {}{} {}", &[Text(plan.member_noun()), plural, Nested(&self.join(plan, Style::Declaration))]);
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
    plan.is_enum() || matches!(part.role, Role::Data) && (plan.reads() || !matches!(part.shape, Shape::Omittable(_)))
}

/// To ignore a property is not to supply it.
const fn is_claimed(plan: &Plan, part: usize) -> bool {
    matches!(claimant(plan.found, part), Some(member) if plan.reads() || !matches!(plan.members[member].kind, Kind::Ignored))
}
