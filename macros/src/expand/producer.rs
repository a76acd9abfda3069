//! The impls of `#[derive(Producer)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::verdicts::{Judged, JudgedField, JudgedPayload, Strategy};
use super::{Conversion, call_with, implement, self_type, unreachable, variable};
use crate::ast::{Body, Item};

pub(super) fn expand(item: &Item, conversions: &[Conversion]) -> TokenStream {
    conversions.iter().map(|conversion| convert(item, conversion)).collect()
}

/// `TryFrom`, and the impl that lets other producers nest this one. Only the outermost value is validated.
fn convert(item: &Item, Conversion { path, gated, judged }: &Conversion) -> TokenStream {
    let (generics, _, where_clause) = item.input.generics.split_for_impl();
    let (ty, value) = (self_type(item), variable("value"));
    let produces = implement(item, &[], &quote!(__drift::Produces<#path>), &quote!());
    let body = judged.as_ref().map_or_else(unreachable, |judged| body(item, judged));
    quote! {
        #[automatically_derived]
        impl #generics ::core::convert::TryFrom<#ty> for #path #where_clause {
            type Error = __drift::Rejection;
            fn try_from(#value: #ty) -> ::core::result::Result<Self, __drift::Rejection> {
                __drift::validated::<#gated>(<#ty as __drift::Produces<#path>>::produce(#value))
            }
        }
        #produces {
            fn produce(self) -> ::core::result::Result<#path, __drift::ConvertError> { #body }
        }
    }
}

fn body(item: &Item, judged: &Judged) -> TokenStream {
    let (contract, slots) = (&judged.contract, variable("slots"));
    if let Body::Struct(_) = item.body {
        let (pattern, value) = (bindings(&judged.fields), built(judged, &writes(judged, &judged.fields)));
        return quote!(let Self #pattern = self; ::core::result::Result::Ok(#value));
    }
    let arms = judged.variants.iter().map(|variant| {
        let (ident, at) = (variant.ident, &variant.at);
        let (fields, writes) = match &variant.payload {
            JudgedPayload::Unit => (&[][..], quote!(__drift::choose::<#contract, #at>(&mut #slots);)),
            JudgedPayload::Value(field) => {
                let fields = std::slice::from_ref(field);
                (fields, writes(judged, fields))
            }
            JudgedPayload::Fields(inner) => {
                let value = built(inner, &writes(inner, &inner.fields));
                (&inner.fields[..], quote!(__drift::put::<#contract, #at>(&mut #slots, #value);))
            }
        };
        let pattern = bindings(fields);
        quote!(Self::#ident #pattern => { #writes })
    });
    let value = built(judged, &quote!(match self { #(#arms)* }));
    quote!(::core::result::Result::Ok(#value))
}

/// A block that fills fresh slots and makes the contract's value of them.
fn built(Judged { contract, .. }: &Judged, writes: &TokenStream) -> TokenStream {
    let slots = variable("slots");
    quote!({
        let mut #slots = __drift::blank::<#contract>();
        #writes
        __drift::close::<#contract>(#slots)
    })
}

fn binding(index: usize) -> proc_macro2::Ident {
    variable(&format!("field_{index}"))
}

fn bindings(fields: &[JudgedField]) -> TokenStream {
    let members = fields.iter().map(|judged| &judged.field.member);
    let bindings = (0..fields.len()).map(binding);
    quote!({ #(#members: #bindings,)* .. })
}

fn writes(Judged { contract, .. }: &Judged, fields: &[JudgedField]) -> TokenStream {
    let slots = variable("slots");
    let write = |(index, JudgedField { field: own, at, strategy }): (usize, &JudgedField)| {
        let field = binding(index);
        let value = match strategy {
            Strategy::Plain(_) => {
                return quote!(__drift::write::<#contract, #at, __drift::Given, _, _>(&mut #slots, #field)?;);
            }
            Strategy::Convert(conversion) => {
                return quote!(__drift::write::<#contract, #at, #conversion, _, _>(&mut #slots, #field)?;);
            }
            Strategy::With(with) => {
                let part = quote!(__drift::Value<#contract, #at>);
                let call = call_with(with, &own.ty.to_token_stream(), &part, &field.to_token_stream());
                if with.is_fallible { quote!(__drift::tried::<#contract, #at, _, _>(#call)?) } else { call }
            }
            Strategy::Stopped(verdict) => quote!(__drift::refused::<#verdict, _>()),
        };
        quote!(__drift::put::<#contract, #at>(&mut #slots, #value);)
    };
    fields.iter().enumerate().map(write).collect()
}
