//! Pairs what a user's type declares with the parts of a contract.

use super::strings::same;
use crate::drift::describe::{Form, Part, Type};

/// A user's struct, enum or variant beside one of its contracts.
pub struct Plan {
    /// Which derive this is.
    pub side: Side,
    /// The user's name for it, such as `Row` or `Command::Lock`.
    pub name: &'static str,
    /// What kind of item it is.
    pub own: ItemKind,
    /// The contract's path, as the user wrote it.
    pub written: &'static str,
    /// The contract.
    pub contract: &'static Type,
    /// Its fields or variants, then the names it ignores.
    pub bindings: &'static Bindings<[Binding]>,
    /// Its fields that are marked `flatten`.
    pub flattened: &'static [Flattened],
    /// If the contract is an object that paths lead through, the property that holds it.
    pub outer: Option<Pairing>,
    /// The path of that object, as the user wrote it.
    pub path: &'static str,
    /// Whether it is marked `partial`.
    pub is_partial: bool,
    /// Whether it is marked `try_from`.
    pub is_fallible: bool,
    /// Whether it names other contracts too.
    pub has_siblings: bool,
}

/// A field that is marked `flatten`.
pub struct Flattened {
    /// The field's name.
    pub name: &'static str,
    /// Its type, as the user wrote it.
    pub written: &'static str,
    /// The plan of that type for the same contract, if it has one.
    pub plan: Option<&'static Plan>,
}

/// The two derives.
#[derive(Clone, Copy)]
pub enum Side {
    /// `Consumer`.
    Reads,
    /// `Producer`.
    Writes,
}

/// The kinds of item that a user can declare.
#[derive(Clone, Copy)]
pub enum ItemKind {
    /// A struct, or a variant with named fields.
    Struct,
    /// A struct with one unnamed field.
    Newtype,
    /// An enum.
    Enum,
}

/// A name by which the user's type refers to a part of the contract: a field, a variant, or a name in `ignore(..)`.
pub struct Binding {
    pub(super) name: &'static str,
    /// The name to look for.
    pub(super) wants: &'static str,
    pub(super) kind: BindingKind,
    pub(super) found: Found,
}

/// Bindings that have been looked up.
pub struct Bindings<List: ?Sized> {
    /// Whether each binding stands for a part, and each part has a binding.
    pub(super) are_complete: bool,
    pub(super) list: List,
}

#[derive(Clone, Copy)]
pub(super) enum BindingKind {
    Plain,
    Renamed,
    Recased,
    /// One step of a `path`.
    Step,
    Ignored,
}

/// A field or variant that goes by its own name.
pub const fn binding(name: &'static str) -> Binding {
    Binding { name, wants: name, kind: BindingKind::Plain, found: Found::Missing }
}

impl Binding {
    /// The binding has `rename`, which gives the name that it `wants`.
    pub const fn renamed(self, wants: &'static str) -> Self {
        Self { wants, kind: BindingKind::Renamed, ..self }
    }

    /// The binding is under `rename_all`, which gives the name that it `wants`.
    pub const fn recased(self, wants: &'static str) -> Self {
        Self { wants, kind: BindingKind::Recased, ..self }
    }

    /// The binding is one step of a `path`, which gives the name that it `wants`.
    pub const fn step(self, wants: &'static str) -> Self {
        Self { wants, kind: BindingKind::Step, ..self }
    }

    /// The binding is a name in `ignore(..)`.
    pub const fn ignored(self) -> Self {
        Self { kind: BindingKind::Ignored, ..self }
    }
}

/// Which part a binding stands for.
#[derive(Clone, Copy)]
pub(super) enum Found {
    /// The part with this index.
    At(usize),
    /// The part that the earlier binding with this index stands for.
    Taken(usize),
    /// The contract has no such part.
    Missing,
}

/// Looks every binding up.
pub const fn resolve<const N: usize>(contract: &Type, mut list: [Binding; N]) -> Bindings<[Binding; N]> {
    let parts = contract.parts;
    let mut are_complete = N == parts.len();
    // Bindings mostly keep the schema's order, so each search starts where the last one ended.
    let mut next = 0;
    let mut frontier = 0;
    let mut index = 0;
    while index < N {
        if let Some(part) = look_up(parts, &list[index], next) {
            next = part + 1;
            list[index].found = if part >= frontier {
                frontier = next;
                Found::At(part)
            } else if let Some(earlier) = binding_of(&list, part) {
                are_complete = false;
                Found::Taken(earlier)
            } else {
                Found::At(part)
            };
        } else {
            are_complete = false;
        }
        index += 1;
    }
    Bindings { are_complete, list }
}

/// A name that the user spelt out is a JSON key first, and any other a Rust name first. A Rust name
/// that two keys have wanted stands for neither: `user_id` may have been written for `userId`.
const fn look_up(parts: &[Part], binding: &Binding, start: usize) -> Option<usize> {
    let key_first = matches!(binding.kind, BindingKind::Renamed | BindingKind::Recased | BindingKind::Step);
    match search(parts, binding.wants, key_first, start) {
        None => match search(parts, binding.wants, !key_first, start) {
            Some(part) if parts[part].is_contested && matches!(binding.kind, BindingKind::Plain) => None,
            found => found,
        },
        found => found,
    }
}

pub(super) const fn search(parts: &[Part], wants: &str, by_key: bool, start: usize) -> Option<usize> {
    let count = parts.len();
    let mut step = start;
    while step < start + count {
        let index = step % count;
        if same(if by_key { parts[index].key } else { parts[index].name }, wants) {
            return Some(index);
        }
        step += 1;
    }
    None
}

/// The binding that stands for a part.
pub(super) const fn binding_of(bindings: &[Binding], part: usize) -> Option<usize> {
    let mut rest = bindings;
    while let [earlier @ .., last] = rest {
        if matches!(last.found, Found::At(index) if index == part) {
            return Some(earlier.len());
        }
        rest = earlier;
    }
    None
}

/// A binding, paired with the part that it stands for.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub(super) plan: &'static Plan,
    pub(super) binding: usize,
    /// The index of the part.
    pub index: usize,
    /// The part as a `path` finds it.
    pub(super) lifted: Option<&'static Part>,
}

/// The pairing of a binding that [`find`](super::find) has passed.
pub const fn pairing<After>(plan: &'static Plan, binding: usize) -> Pairing {
    let Found::At(index) = plan.bindings.list[binding].found else { panic!("`After` rests on `find`") };
    Pairing { plan, binding, index, lifted: None }
}

impl Pairing {
    /// The pairing of a nested property, which is absent or null wherever an object around it is.
    pub const fn lifted(self, part: &'static Part) -> Self {
        Self { lifted: Some(part), ..self }
    }

    pub(super) const fn part(self) -> &'static Part {
        if let Some(part) = self.lifted { part } else { &self.plan.contract.parts[self.index] }
    }
}

impl Plan {
    /// Whether a field stands for the part, here or in a flattened consumer.
    pub(in crate::drift) const fn uses(&self, part: usize) -> bool {
        match binding_of(&self.bindings.list, part) {
            Some(binding) => !matches!(self.bindings.list[binding].kind, BindingKind::Ignored),
            None => self.flattened_user(part).is_some(),
        }
    }

    /// The first flattened field that uses the part.
    pub(super) const fn flattened_user(&self, part: usize) -> Option<usize> {
        let mut index = 0;
        while index < self.flattened.len() {
            if matches!(self.flattened[index].plan, Some(inner) if inner.uses(part)) {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    pub(super) const fn reads(&self) -> bool {
        matches!(self.side, Side::Reads)
    }

    pub(super) const fn is_enum(&self) -> bool {
        matches!(self.own, ItemKind::Enum)
    }

    /// What the user calls a binding.
    pub(super) const fn binding_noun(&self) -> &'static str {
        if self.is_enum() { "variant" } else { "field" }
    }

    /// What the schema calls a part.
    pub(super) const fn part_noun(&self) -> &'static str {
        match self.contract.form {
            Form::Enum => "value",
            Form::Union => "variant",
            _ => "property",
        }
    }

    pub(super) const fn derive(&self) -> &'static str {
        if self.reads() { "Consumer" } else { "Producer" }
    }
}
