//! The names that a type's parts once had, so that an error can say what became of them.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Part, Role};
use crate::emit::Emitter;
use crate::schema::load::{Element, Version};
use crate::types::model::{ModuleId, TypeId};

impl<'a> Emitter<'_, 'a> {
    /// What `x-renamed-from` states, then what a comparison with the previous version suggests.
    pub(super) fn former_names(&self, id: TypeId, parts: &[Part<'_, '_>]) -> Vec<TokenStream> {
        let stated: Vec<_> = parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| self.old_keys(part).map(move |key| (key, index)))
            .collect();
        let mut former: Vec<_> = stated
            .iter()
            .map(|&(key, index)| {
                let index = Literal::usize_unsuffixed(index);
                quote!(drift::Former::renamed(#key, #index))
            })
            .collect();
        let Some((version, old_id)) = self.predecessor(id) else { return former };

        let old_parts = self.parts(old_id);
        let old_keys: HashSet<_> = old_parts.iter().map(|part| part.key.as_str()).collect();
        let new_keys: HashSet<_> =
            parts.iter().map(|part| part.key.as_str()).chain(stated.iter().map(|&(key, _)| key)).collect();
        let is_stated = |index| stated.iter().any(|&(_, successor)| successor == index);
        let gone = changed(&old_parts, |_, part| !new_keys.contains(part.key.as_str()));
        let added = changed(parts, |index, part| !old_keys.contains(part.key.as_str()) && !is_stated(index));

        let version = version.to_string();
        for (index, part) in old_parts.iter().enumerate() {
            let likeness = likeness(part);
            let Some(rivals) = gone.get(&likeness).filter(|rivals| rivals.contains(&index)) else { continue };
            let successor = match (rivals.as_slice(), added.get(&likeness).map(Vec::as_slice).unwrap_or_default()) {
                ([_], &[only]) => Some(only),
                (_, candidates) => candidates.contains(&index).then_some(index),
            };
            let (key, successor) =
                (&part.key, successor.map(Literal::usize_unsuffixed).map(|index| quote!(.now(#index))));
            former.push(quote!(drift::Former::last_in(#key, #version) #successor));
        }
        former
    }

    fn old_keys(&self, part: &Part<'_, '_>) -> impl Iterator<Item = &'a str> + use<'a> {
        self.model.graph.former_names(part.declaration.as_slice()).into_iter().filter_map(Element::as_str)
    }

    /// The type of the same name and kind in the version before this one.
    fn predecessor(&self, id: TypeId) -> Option<(Version, TypeId)> {
        let named = &self.model[id];
        let earlier = &self.model[ModuleId(named.module.0.checked_sub(1)?)];
        let (own, old) = (self.model[named.module].contract.as_ref()?, earlier.contract.as_ref()?);
        let is_alike = |&other: &TypeId| {
            let other = &self.model[other];
            other.name == named.name && std::mem::discriminant(&other.kind) == std::mem::discriminant(&named.kind)
        };
        earlier.types.iter().copied().find(is_alike).filter(|_| old.name == own.name).map(|other| (old.version, other))
    }
}

/// The indexes of the parts that only one of two versions has, by their [`likeness`].
fn changed(parts: &[Part<'_, '_>], is_changed: impl Fn(usize, &Part<'_, '_>) -> bool) -> HashMap<String, Vec<usize>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (index, part) in parts
        .iter()
        .enumerate()
        .filter(|&(index, part)| !matches!(part.role, Role::Matching | Role::Rest) && is_changed(index, part))
    {
        groups.entry(likeness(part)).or_default().push(index);
    }
    groups
}

/// A part's shape without the names of generated types, which follow the version and the key.
fn likeness(part: &Part<'_, '_>) -> String {
    part.shape.to_string().replace("HERE", "").split('"').step_by(2).collect()
}
