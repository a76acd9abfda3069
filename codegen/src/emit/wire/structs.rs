//! Decoding and encoding structs.

use driftlock::__private::Literal as Json;
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Index;

use super::{Impls, quoted};
use crate::emit::Emitter;
use crate::identifier::ident;
use crate::model::Struct;

impl Emitter<'_, '_> {
    pub(super) fn object_impls(&self, path: &TokenStream, inner: &Struct<'_>) -> Impls {
        let declared = self.fill_slots(inner, &quote!(Err(rt::Failed)));
        let read = match self.route_undeclared(inner) {
            Some(undeclared) => quote!(input.open_object(Self::KEYS, #declared, |input, key| #undeclared)?;),
            None => quote!(input.object(Self::KEYS, #declared)?;),
        };

        let members = inner.fields.iter().map(|field| {
            let method = if field.is_required { quote!(member) } else { quote!(omittable) };
            let (prefix, name, codec) =
                (quoted(&format!("{}:", Json::String(field.key))), ident(&field.name), self.codec(&field.value));
            quote!(output.#method(#prefix, &self.#name, &#codec);)
        });
        let buckets = inner.buckets.iter().enumerate().map(|(index, bucket)| {
            let earlier = inner.buckets[..index].iter().filter_map(|bucket| bucket.pattern).map(|pattern| self.table.pattern(pattern));
            let own = bucket.pattern.map(|pattern| self.table.pattern(pattern)).into_iter();
            let (name, codec) = (ident(&bucket.name), self.codec(&bucket.value));
            // With several patterns the validator judges the whole object, so no list of them is needed.
            let earlier = earlier.take(1);
            quote!(output.members(&self.#name, &#codec, |key| !Self::KEYS.contains(key) #(&& !#earlier.is_match(key))* #(&& #own.is_match(key))*);)
        });
        let write: TokenStream = members.chain(buckets).collect();
        let output = if write.is_empty() { quote!(_) } else { quote!(output) };

        let (keys, count) = (inner.fields.iter().map(|field| field.key), Literal::usize_unsuffixed(inner.fields.len()));
        Impls {
            decode: assemble(inner, &read, &quote!(::std::collections::BTreeMap::new())),
            encode: quote!(output.object(|#output| { #write });),
            others: quote! {
                impl #path {
                    const KEYS: &'static rt::Names<#count> = &rt::Names::new([#(#keys),*]);
                }
            },
        }
    }

    pub(super) fn array_impls(&self, inner: &Struct<'_>) -> Impls {
        let rest = inner.buckets.first().map(|bucket| (ident(&bucket.name), self.codec(&bucket.value)));
        let further = rest
            .as_ref()
            .map_or_else(|| quote!(Err(rt::Failed)), |(_, codec)| quote!(input.push(&mut others.0, &#codec)));
        let items = self.fill_slots(inner, &further);
        let first = inner.fields.iter().map(|field| {
            let method = if field.is_required { quote!(item) } else { quote!(omittable) };
            let (name, codec) = (ident(&field.name), self.codec(&field.value));
            quote!(array.#method(&self.#name, &#codec);)
        });
        let rest = rest.map(|(name, codec)| quote!(array.items(&self.#name, &#codec);));
        Impls {
            decode: assemble(inner, &quote!(input.array(#items)?;), &quote!(Vec::new())),
            encode: quote!(output.array(|array| { #(#first)* #rest });),
            ..Impls::default()
        }
    }

    /// A closure that reads the field at an index into its slot.
    fn fill_slots(&self, inner: &Struct<'_>, otherwise: &TokenStream) -> TokenStream {
        if inner.fields.is_empty() {
            return quote!(|_, _| #otherwise);
        }
        let arms = inner.fields.iter().enumerate().map(|(index, field)| {
            let (index, codec) = (Index::from(index), self.codec(&field.value));
            quote!(#index => input.fill(&mut slots.#index, &#codec),)
        });
        quote!(|input, index| match index { #(#arms)* _ => #otherwise })
    }

    /// An expression that puts an undeclared key in the first bucket that takes it.
    fn route_undeclared(&self, inner: &Struct<'_>) -> Option<TokenStream> {
        let mut arms = Vec::new();
        for (index, bucket) in inner.buckets.iter().enumerate() {
            let (index, codec) = (Index::from(index), self.codec(&bucket.value));
            let insert = quote!(input.insert(&mut others.#index, key, &#codec));
            match bucket.pattern.map(|pattern| self.table.pattern(pattern)) {
                Some(pattern) => arms.push(quote!(if #pattern.is_match(&key) { #insert } else)),
                None if arms.is_empty() => return Some(insert),
                None => return Some(quote!(#(#arms)* { #insert })),
            }
        }
        (!arms.is_empty()).then(|| quote!(#(#arms)* { Err(rt::Failed) }))
    }
}

/// Declares the slots, runs `read`, and builds the struct if every required slot is filled.
fn assemble(inner: &Struct<'_>, read: &TokenStream, empty_bucket: &TokenStream) -> TokenStream {
    let (mut patterns, mut values) = (Vec::new(), Vec::new());
    for (index, field) in inner.fields.iter().enumerate() {
        // By place and not by name, since a field may be called anything, `others` included.
        let (name, value) = (ident(&field.name), quote::format_ident!("v{index}"));
        patterns.push(if field.is_required { quote!(Some(#value)) } else { quote!(#value) });
        values.push(if field.is_required { quote!(#name: #value) } else { quote!(#name: rt::omittable(#value)) });
    }
    for (index, bucket) in inner.buckets.iter().enumerate() {
        let (name, index) = (ident(&bucket.name), Index::from(index));
        values.push(quote!(#name: others.#index));
    }
    let (nones, empties) = (inner.fields.iter().map(|_| quote!(None)), inner.buckets.iter().map(|_| empty_bucket));
    let slots = (!inner.fields.is_empty()).then(|| quote!(let mut slots = (#(#nones,)*);));
    let others = (!inner.buckets.is_empty()).then(|| quote!(let mut others = (#(#empties,)*);));
    let missing = inner.fields.iter().any(|field| field.is_required).then(|| quote!(else { return Err(rt::Failed) }));
    let take = slots.as_ref().map(|_| quote!(let (#(#patterns,)*) = slots #missing;));
    quote! {
        #slots
        #others
        #read
        #take
        Ok(Self { #(#values),* })
    }
}
