//! The rows of a union's table: for each variant its codec, and how a value is known to belong to it.

use driftlock_core::table::Types;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::Emitter;
use crate::emit::codec::Codec;
use crate::emit::table::{slice, types};
use crate::types::identifier::ident;
use crate::types::model::{Kind, Preference, Selection, Type, Variant};

impl Emitter<'_, '_> {
    /// An expression for the runtime's `Preference`.
    pub(super) fn preference(&self, preference: &Preference<'_>, variants: &[Variant<'_>]) -> TokenStream {
        let is_struct = |value: &Type<'_>| match *value {
            Type::Named(id) => {
                matches!(&self.model[id].kind, Kind::Struct(inner) if inner.unconditional().len() == inner.fields.len())
            }
            _ => false,
        };
        let are_structs = preference.candidates.iter().all(|own| is_struct(&variants[own.variant].value));
        let candidates = slice(preference.candidates.iter().map(|own| {
            let (keys, labels) = (slice(own.keys.iter().map(slice)), slice(&own.labels));
            let variant = Literal::usize_unsuffixed(own.variant);
            quote!(rt::Candidate { variant: #variant, keys: #keys, labels: #labels })
        }));
        let discriminator = preference.discriminator.map_or(quote!(None), |key| quote!(Some(#key)));
        quote!(rt::Preference { discriminator: #discriminator, candidates: #candidates, are_structs: #are_structs })
    }

    pub(super) fn variant_rows(
        &self,
        tag: Option<&str>,
        preference: Option<&Preference<'_>>,
        variants: &[Variant<'_>],
    ) -> Vec<TokenStream> {
        let row = |(index, variant): (usize, &Variant<'_>)| {
            let attempt = |left| {
                let (types, node) = (types(left), self.table.node(variant.node));
                quote!(By::Attempt(#types, #node))
            };
            let selection = match &variant.selection {
                Selection::ByTag(labels) => quote!(By::Tag(&[#(#labels),*])),
                Selection::ByType => {
                    let types = types(variant.types);
                    quote!(By::Type(#types))
                }
                // Objects are for the preference to place.
                Selection::ByAttempt if preference.is_some() => attempt(variant.types.without(Types::OBJECT)),
                Selection::ByAttempt => attempt(variant.types),
                Selection::Unknown(branch) => {
                    let selection = if tag.is_some() { quote!(By::OtherTag) } else { attempt(variant.types) };
                    let node = self.table.node(*branch);
                    quote!(#selection => #node)
                }
            };
            let (index, name) = (Literal::usize_unsuffixed(index), ident(&variant.name));
            let Codec { rust_type, value } = self.codec(&variant.value);
            quote!(#index #name: #rust_type = #value, #selection;)
        };
        variants.iter().enumerate().map(row).collect()
    }
}
