//! Settles the names in each module, once all its types are known.

use std::collections::{HashMap, HashSet};

use super::{Hint, Rank};
use crate::identifier::{Case, Scope};
use crate::model::{Model, ModuleId, Type, TypeId};

/// A parent's name stops being added at this length, so that names do not grow with depth.
const MAX_PREFIX: usize = 48;

pub(super) fn settle_names(model: &mut Model<'_>, hints: &[Hint]) {
    // A parent is declared before what it holds.
    let mut depths = Vec::with_capacity(hints.len());
    for hint in hints {
        depths.push(hint.parent.and_then(|parent| depths.get(parent.0)).map_or(0, |depth| depth + 1));
    }
    let mut shared_names = Scope::default();
    let mut scopes = Vec::new();
    for module in (0..model.modules.len()).map(ModuleId) {
        if model[module].contract.is_none() {
            model.modules[module.0].path[1] = shared_names.claim(&model[module].path[1], Case::Snake);
        }
        scopes.push(name_types(model, module, hints, &depths));
    }
    for (module, scope) in scopes.iter_mut().enumerate() {
        import_types(model, ModuleId(module), scope);
    }
}

fn name_types(model: &mut Model<'_>, module: ModuleId, hints: &[Hint], depths: &[usize]) -> Scope {
    let mut order = model[module].types.clone();
    order.sort_by_key(|id| (hints[id.0].rank.min(Rank::Placed), depths[id.0]));
    let (given, derived) = order.split_at(order.partition_point(|id| hints[id.0].rank < Rank::Placed));
    let mut scope = Scope::default();
    for id in given {
        model.types[id.0].name = scope.claim(&hints[id.0].word, Case::Pascal);
    }
    name_aliases(model, module, hints, &mut scope);

    let mut rivals = HashMap::<_, usize>::new();
    for id in derived.iter().filter(|id| hints[id.0].rank == Rank::Placed) {
        *rivals.entry((&hints[id.0].word, depths[id.0])).or_default() += 1;
    }
    for id in derived {
        let Hint { word, rank, parent, .. } = &hints[id.0];
        let stands_alone =
            *rank == Rank::Placed && scope.is_free(word) && rivals[&(word, depths[id.0])] == 1 && !is_in_prelude(word);
        let prefix = parent.filter(|_| !stands_alone).map_or("", |parent| match &model[parent].name {
            name if name.len() > MAX_PREFIX || name.is_empty() => &hints[parent.0].word,
            name => name,
        });
        let prefix = if prefix.len() > MAX_PREFIX { "" } else { prefix };
        model.types[id.0].name = scope.claim(&format!("{}{word}", prefix.trim_end_matches('_')), Case::Pascal);
    }
    scope
}

/// A property called `result` should not give its module a type that hides `Result`.
fn is_in_prelude(word: &str) -> bool {
    matches!(
        word,
        "Option"
            | "Result"
            | "String"
            | "Vec"
            | "Box"
            | "Default"
            | "From"
            | "Into"
            | "Copy"
            | "Clone"
            | "Send"
            | "Sync"
            | "Drop"
            | "Self_"
    )
}

/// Keeps one alias for each definition whose name no type has.
fn name_aliases(model: &mut Model<'_>, module: ModuleId, hints: &[Hint], scope: &mut Scope) {
    let mut aliases = std::mem::take(&mut model.modules[module.0].aliases);
    let mut seen = HashSet::new();
    aliases.retain(|alias| {
        let is_own_name = |id: TypeId| hints[id.0].word == alias.name && hints[id.0].rank < Rank::Placed;
        seen.insert(alias.node)
            && !alias.target.named().any(is_own_name)
            && scope.is_free(&alias.name)
            && !scope.claim(&alias.name, Case::Pascal).is_empty()
    });
    model.modules[module.0].aliases = aliases;
}

fn import_types(model: &mut Model<'_>, module: ModuleId, scope: &mut Scope) {
    let aliased = model[module].aliases.iter().map(|alias| &alias.target).flat_map(Type::named);
    let used = model.reachable(model[module].types.iter().copied().chain(aliased));
    let foreign = used.into_iter().filter(|&id| model[id].module != module);
    let imports = foreign.map(|id| {
        let name = &model[id].name;
        (id, scope.claim(&if scope.is_free(name) { name.clone() } else { format!("Shared{name}") }, Case::Pascal))
    });
    model.modules[module.0].imports = imports.collect();
}
