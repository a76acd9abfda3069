//! The lists from which the runtime's macros give methods to unions and to inner types.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Item;

use super::Emitter;
use super::declare::unboxed;
use crate::types::identifier::{Casing, ident, name_for};
use crate::types::model::{Kind, Type, TypeId, Variant};

impl Emitter<'_, '_> {
    pub(super) fn methods(&self) -> TokenStream {
        let (types, runtime) = (&self.model[self.module].types, &self.options.runtime);
        let unions: TokenStream = types.iter().filter_map(|&id| self.union_entry(id)).collect();
        let is_inner = |id: &&TypeId| !self.roots.contains_key(id) && self.model[**id].kind.only_constant().is_none();
        let inner: Vec<_> = types.iter().filter(is_inner).map(|&id| ident(&self.model[id].name)).collect();
        let unions = (!unions.is_empty()).then(|| quote!(#runtime::__private::impl_unions! { #unions }));
        let inner = (!inner.is_empty()).then(|| quote!(#runtime::__private::impl_inner!(#(#inner)*);));
        quote!(#unions #inner)
    }

    fn union_entry(&self, id: TypeId) -> Option<TokenStream> {
        let (Kind::Union { variants, .. }, Item::Enum(declared)) = (&self.model[id].kind, self.declarations.item(id))
        else {
            return None;
        };
        let fields = declared.variants.iter().flat_map(|variant| &variant.fields);
        let values: Vec<_> = variants.iter().zip(fields).map(|(own, field)| unboxed(&own.value, &field.ty)).collect();
        let spellings: Vec<_> = values.iter().map(|(value, _)| value.to_token_stream().to_string()).collect();
        // With a word before it, a name such as `Crate` is no keyword that needs a mark.
        let stem = |variant: &Variant<'_>| name_for(&format!("as {}", variant.name), Casing::Snake).split_off(2);
        let stems: Vec<_> = variants.iter().map(stem).collect();
        let (spelling_counts, stem_counts) = (counts(&spellings), counts(&stems));
        let is_list = |value: &Type<'_>| matches!(value.unchecked(), Type::List { .. });
        let lists = variants.iter().filter(|variant| is_list(&variant.value)).count();

        let entry = |(index, Variant { name, value, .. }): (usize, &Variant<'_>)| {
            let (variant, (written, is_boxed), stem) = (ident(name), values[index], &stems[index]);
            // Names such as `Url` and `URL` would want the same accessors.
            let accessors = (stem_counts[stem] == 1).then(|| ["as", "into"].map(|verb| format_ident!("{verb}{stem}")));
            // A user's type may be an alias of any other.
            let is_ambiguous = spelling_counts[&spellings[index]] > 1
                || value.parts().any(|part| matches!(part, Type::Foreign(..)))
                || matches!(value.unchecked(), Type::Named(own) if *own == id);
            let flags = match (is_boxed, is_ambiguous) {
                (true, true) => quote!([boxed ambiguous]),
                (true, false) => quote!([boxed]),
                (false, true) => quote!([ambiguous]),
                (false, false) if matches!(value.unchecked(), Type::Text(_)) => quote!([text]),
                (false, false) if is_list(value) && lists == 1 => quote!([list]),
                (false, false) => quote!(),
            };
            let accessors = accessors.iter().flatten();
            quote!(#variant(#written) #(#accessors)* #flags)
        };
        let (name, entries) = (ident(&self.model[id].name), variants.iter().enumerate().map(entry));
        Some(quote!(#name { #(#entries),* }))
    }
}

fn counts(names: &[String]) -> HashMap<&String, usize> {
    let mut counts = HashMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
}
