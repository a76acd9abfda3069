//! What a type would like to be called. Names are settled once all types are known.

use driftlock::__private::NodeId;

use super::{Shaper, core_of};
use crate::graph::Conjunction;
use crate::identifier::{Case, case_of, is_usable, name_for};
use crate::model::{Alias, Type, TypeId};

#[derive(Clone)]
pub(super) struct Hint {
    /// In `PascalCase`.
    pub(super) word: String,
    pub(super) rank: Rank,
    /// The type that it is written in, whose name goes before the word when that is needed.
    pub(super) parent: Option<TypeId>,
    /// The schema that it is written as.
    pub(super) origin: NodeId,
}

/// The strength of a claim to a name, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Root,
    /// By `x-rust-name`.
    Chosen,
    /// By its key in `$defs`.
    Defined,
    /// By its property or tag. It gets its parent's name as well if another wants the word too.
    Placed,
    /// By a word that means nothing without its parent's name.
    Qualified,
}

impl Hint {
    /// The hint for what a list or map with this hint holds.
    pub(super) fn followed_by(&self, suffix: &str) -> Self {
        Self { word: format!("{}{suffix}", self.word), rank: self.rank.max(Rank::Placed), ..self.clone() }
    }
}

impl<'a> Shaper<'a, '_> {
    pub(super) fn hint_inside(&self, parent: TypeId, word: &str, rank: Rank) -> Hint {
        Hint { word: word.to_owned(), rank, parent: Some(parent), origin: self.types[parent.0].origin }
    }

    /// The `x-rust-name` of a node, if it is one for names of this case.
    pub(super) fn chosen_name(&self, node: NodeId, case: Case) -> Option<&'a str> {
        self.graph.schema(node).text_of("x-rust-name").filter(|name| is_usable(name) && case_of(name) == case)
    }

    /// Refines a hint by the schema that the value is written as.
    pub(super) fn written_as(&self, node: Option<NodeId>, hint: Hint) -> Hint {
        let Some(origin) = node else { return hint };
        match self.chosen_name(origin, Case::Pascal).filter(|_| hint.rank != Rank::Root) {
            Some(name) => Hint { word: name.to_owned(), rank: Rank::Chosen, parent: None, origin },
            None => Hint { origin, ..hint },
        }
    }

    /// A definition has its own name, wherever it is reached from.
    pub(super) fn defined_as(&self, conjunction: &Conjunction, hint: Hint) -> Hint {
        self.definitions.get(conjunction).and_then(|&node| self.definition_hint(node)).unwrap_or(hint)
    }

    pub(super) fn definition_hint(&self, origin: NodeId) -> Option<Hint> {
        let name = self.graph.notes(origin).name?;
        // A name such as `HTTPError` is kept as its author wrote it.
        let is_fit = is_usable(name) && case_of(name) == Case::Pascal && !name.contains('_');
        let word = if is_fit { name.to_owned() } else { name_for(name, Case::Pascal) };
        Some(self.written_as(Some(origin), Hint { word, rank: Rank::Defined, parent: None, origin }))
    }

    pub(super) fn index_definitions(&mut self) {
        for node in self.graph.ids().filter(|&node| self.graph.notes(node).name.is_some()) {
            let conjunction = core_of(&self.graph.conjunction(&[node]));
            // One that only passes on another definition, or only names types, becomes an alias.
            let members = conjunction.nodes().count();
            let is_own = conjunction.nodes().any(|member| member == node);
            let passes_on =
                self.graph.reference_chain(node).skip(1).any(|target| self.graph.notes(target).name.is_some());
            if is_own {
                self.definitions.insert(conjunction, node);
            } else if members > 1 && !passes_on {
                self.definitions.entry(conjunction).or_insert(node);
            }
        }
    }

    /// Notes the definitions that `node` stands for, so that each has its name even if it has no type of its own.
    pub(super) fn note_aliases(&mut self, node: NodeId, conjunction: &Conjunction, value: &Type<'a>) {
        for node in self.graph.reference_chain(node) {
            let Some(hint) = self.definition_hint(node) else { continue };
            if self.graph.conjunction(&[node]) == *conjunction {
                self.modules[self.module.0].aliases.push(Alias { name: hint.word, node, target: value.clone() });
            }
        }
    }
}
