//! Which traits each type derives.

use proc_macro2::TokenStream;
use quote::quote;

use super::checked_path;
use super::masks::Masks;
use crate::schema::load::Settings;
use crate::types::model::{Kind, Model, Type, TypeId};

/// What each type holds, at any depth, that rules a trait out.
pub(super) struct Derives {
    lacks_eq: Vec<bool>,
    lacks_order: Vec<bool>,
    is_copy: Vec<bool>,
    extra: Vec<String>,
    extra_for_enums: Vec<String>,
}

impl Derives {
    pub(super) fn new(model: &Model<'_>, large: &[bool], settings: &Settings) -> Self {
        let paths = |paths: &[toml::Spanned<String>]| paths.iter().map(|path| path.get_ref().clone()).collect();
        let holds = |test: fn(&Type<'_>) -> bool| {
            settle(model, |id, known| {
                parts(model, id).any(|part| test(part) || matches!(part, Type::Named(inner) if known[inner.0]))
            })
        };
        // A type that holds itself never gets here, as is right for one with a `Box`.
        let is_copy = settle(model, |id, known| {
            let has_bucket =
                matches!(&model[id].kind, Kind::Struct(inner) | Kind::Positional(inner) if !inner.buckets.is_empty());
            !has_bucket
                && parts(model, id).all(|part| match part {
                    Type::Text(_) | Type::Raw(_) | Type::Foreign(..) | Type::List { .. } | Type::Map { .. } => false,
                    Type::Named(inner) => known[inner.0] && !large[inner.0],
                    _ => true,
                })
        });
        Self {
            lacks_eq: holds(has_no_eq),
            lacks_order: holds(|part| matches!(part, Type::Raw(_))),
            is_copy,
            extra: paths(&settings.derives),
            extra_for_enums: paths(&settings.enum_derives),
        }
    }

    pub(super) fn attribute(&self, model: &Model<'_>, masks: &Masks, id: TypeId) -> syn::Attribute {
        let debug = (!masks.has_own_debug(id)).then(|| quote!(Debug,));
        let (has_eq, has_order) = (!self.lacks_eq[id.0], !self.lacks_order[id.0]);
        let copy = self.is_copy[id.0].then(|| quote!(Copy,));
        let eq = has_eq.then(|| quote!(Eq, Hash,));
        let for_enums = self.extra_for_enums.iter().filter(|_| matches!(model[id].kind, Kind::Constants(_, None)));
        let mut extra: Vec<&String> = Vec::new();
        for path in self.extra.iter().chain(for_enums) {
            let applies = match path.rsplit("::").next() {
                Some("Clone" | "Copy" | "Debug" | "PartialEq" | "Eq" | "Hash") => false,
                Some("PartialOrd") => has_order,
                Some("Ord") => has_order && has_eq,
                _ => true,
            };
            if applies && !extra.contains(&path) {
                extra.push(path);
            }
        }
        let extra: Vec<TokenStream> = extra.into_iter().map(|path| checked_path(path)).collect();
        syn::parse_quote!(#[derive(Clone, #copy #debug PartialEq, #eq #(#extra),*)])
    }
}

fn has_no_eq(part: &Type<'_>) -> bool {
    matches!(part, Type::Float(_) | Type::Foreign(..))
}

fn parts<'m, 'a>(model: &'m Model<'a>, id: TypeId) -> impl Iterator<Item = &'m Type<'a>> {
    model[id].kind.members().into_iter().flat_map(Type::parts)
}

/// The types of which `rule` is true, given those of which it is known to be true.
fn settle(model: &Model<'_>, rule: impl Fn(TypeId, &[bool]) -> bool) -> Vec<bool> {
    let mut known = vec![false; model.types.len()];
    let mut holders = vec![Vec::new(); known.len()];
    let mut pending: Vec<_> = (0..known.len()).map(TypeId).collect();
    for &id in &pending {
        model[id].kind.members().into_iter().flat_map(Type::named).for_each(|inner| holders[inner.0].push(id));
    }
    while let Some(id) = pending.pop() {
        if !known[id.0] && rule(id, &known) {
            known[id.0] = true;
            holders[id.0].dedup();
            pending.extend(&holders[id.0]);
        }
    }
    known
}
