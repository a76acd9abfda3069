//! The impls with which a consumer reads text directly: `from_json`, and the reading of a nested consumer.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse_quote;

use super::consumer::{built, slots};
use super::verdicts::{Judged, JudgedField, JudgedPayload, JudgedVariant, Strategy};
use super::{Conversion, implement, self_type, unreachable, variable};
use crate::ast::{Body, Item};
use crate::ty;

/// `FromText`, by which `from_json` and the consumers that hold this one read it.
pub(super) fn from_text(item: &Item, Conversion { path, judged, .. }: &Conversion) -> TokenStream {
    let lifetimes: Vec<_> = item.input.generics.lifetimes().map(|parameter| &parameter.lifetime).collect();
    let head = if lifetimes.is_empty() {
        let parameters = [parse_quote!('__text), parse_quote!(__Mode)];
        implement(item, &parameters, &quote!(__drift::FromText<'__text, #path, __Mode>), &quote!())
    } else {
        let name = quote!(__drift::FromText<'__text, #path, __drift::Borrowing>);
        implement(item, &[parse_quote!('__text)], &name, &quote!(#('__text: #lifetimes,)*))
    };
    let body = judged.as_ref().map_or_else(unreachable, |judged| match item.body {
        Body::Struct(_) => read_struct(item, judged),
        Body::Enum(_) => read_enum(item, judged),
    });
    let assemblers = judged.iter().flat_map(|judged| {
        let own = matches!(item.body, Body::Struct(_)).then(|| assembler(item, judged, &quote!(Self)));
        own.into_iter().chain(judged.variants.iter().filter_map(|JudgedVariant { ident, payload, .. }| match payload {
            JudgedPayload::Fields(inner) => Some(assembler(item, inner, &quote!(Self::#ident))),
            _ => None,
        }))
    });
    let (generics, _, where_clause) = item.input.generics.split_for_impl();
    let (ty, json) = (self_type(item), variable("json"));
    quote! {
        impl #generics #ty #where_clause { #(#assemblers)* }
        #head {
            #[inline]
            fn read(#json: &mut __drift::Reader<'__text>) -> __drift::Decoded<Self> {
                use __drift::{Indirect as _, Whole as _};
                #body
            }
        }
    }
}

pub(super) fn from_json(item: &Item, Conversion { gated, judged, .. }: &Conversion) -> TokenStream {
    let (generics, _, where_clause) = item.input.generics.split_for_impl();
    let (ty, visibility, text) = (self_type(item), &item.input.vis, variable("text"));
    let lifetimes: Vec<_> = item.input.generics.lifetimes().map(|parameter| &parameter.lifetime).collect();
    let (parameter, lifetime) = match lifetimes[..] {
        [] => (None, None),
        [only] => (None, Some(quote!(#only))),
        _ => (Some(quote!(<'__text: #(#lifetimes)+*>)), Some(quote!('__text))),
    };
    let body = judged.as_ref().map_or_else(unreachable, |_| quote!(__drift::from_json::<#gated, Self>(#text)));
    quote! {
        impl #generics #ty #where_clause {
            /// Reads strict JSON. The whole contract is enforced, and only these fields are built.
            ///
            /// # Errors
            ///
            /// When the contract refuses the text, or a field cannot hold its value unchanged.
            #visibility fn from_json #parameter(#text: &#lifetime str) -> ::core::result::Result<Self, __drift::Rejection> {
                #body
            }
        }
    }
}

/// For each field of a scope, the variable that it may be lent into.
fn lent_variables(judged: &Judged) -> Vec<Option<Ident>> {
    let named = |(position, field): (usize, &JudgedField)| {
        matches!(field.strategy, Strategy::Convert(_)).then(|| variable(&format!("lent{position}")))
    };
    judged.fields.iter().enumerate().map(named).collect()
}

fn assembler_name(judged: &Judged) -> Ident {
    format_ident!("__assemble{}", slots(judged).to_string().trim_start_matches('_'))
}

/// The function that makes the struct or variant `name` from what has been lent, and from slots for the rest.
///
/// The conversion calls it too, so that rustc reports a mistake in a field once.
fn assembler(item: &Item, judged: &Judged, name: &TokenStream) -> TokenStream {
    let (function, contract, slots, lent) =
        (assembler_name(judged), &judged.contract, slots(judged), lent_variables(judged));
    let types = judged.fields.iter().zip(&lent).filter(|(_, lent)| lent.is_some()).map(|(own, _)| own.field.ty);
    let (values, built) = (lent.iter().flatten(), built(judged, name, &quote!(), &lent, item.is_fallible()));
    quote! {
        #[inline]
        fn #function(
            #slots: &mut __drift::Slots<#contract>,
            (#(#values,)*): (#(::core::option::Option<#types>,)*),
        ) -> ::core::result::Result<Self, __drift::ConvertError> {
            ::core::result::Result::Ok(#built)
        }
    }
}

/// A call of the [`assembler`] with nothing lent.
pub(super) fn assemble_from_slots(judged: &Judged) -> TokenStream {
    let (function, slots) = (assembler_name(judged), slots(judged));
    let nones = lent_variables(judged).into_iter().flatten().map(|_| quote!(::core::option::Option::None));
    quote!(Self::#function(#slots, (#(#nones,)*)))
}

/// A block that reads the object that comes next as the struct or variant of a scope.
fn read_struct(item: &Item, judged: &Judged) -> TokenStream {
    let (Judged { contract, plan, .. }, slots, function) = (judged, slots(judged), assembler_name(judged));
    let (json, index, lent) = (variable("json"), variable("index"), lent_variables(judged));
    let offers = judged.fields.iter().zip(&lent).filter_map(|(field, value)| {
        let (at, call) = (&field.at, lend(item, contract, field, value.as_ref()?)?);
        Some(quote!(if __drift::is_part::<#contract, #at>(#index) { return #call; }))
    });
    let values: Vec<_> = lent.iter().flatten().collect();
    quote!({
        const __USED: &[bool] = &__drift::used::<{ __drift::part_count(#plan) }>(#plan);
        let #slots = &mut __drift::blank::<#contract>();
        #(let mut #values = ::core::option::Option::None;)*
        __drift::read_parts::<#contract>(#json, #slots, __USED, #[inline(always)] |#json, #index| {
            #(#offers)*
            ::core::result::Result::Ok(false)
        })?;
        __drift::converted(Self::#function(#slots, (#(#values,)*)), #json)
    })
}

fn read_enum(item: &Item, judged: &Judged) -> TokenStream {
    let (contract, json, index, value) = (&judged.contract, variable("json"), variable("index"), variable("lent"));
    let some = quote!(::core::option::Option::Some);
    let offers = judged.variants.iter().filter_map(|JudgedVariant { ident, at, payload }| {
        let is_it = quote!(__drift::is_part::<#contract, #at>(#index));
        match payload {
            JudgedPayload::Unit => None,
            JudgedPayload::Value(field) => lend(item, contract, field, &value).map(|call| {
                quote!(if #is_it {
                    let mut #value = ::core::option::Option::None;
                    #call?;
                    return ::core::result::Result::Ok(#value.map(Self::#ident));
                })
            }),
            JudgedPayload::Fields(inner) => {
                let read = read_struct(item, inner);
                Some(quote!(if #is_it && __drift::HoldsNamed::<#contract, #at>::YES { return (#read).map(#some); }))
            }
        }
    });
    quote!(__drift::Variants::<#contract, Self>::read(#json, |#json, #index| {
        #(#offers)*
        ::core::result::Result::Ok(::core::option::Option::None)
    }))
}

/// A call that reads a field into the `Option` named `value` if its type allows that, and says whether it has.
///
/// A field of a plain type, or with a function of the user's, has nothing to gain.
fn lend(item: &Item, contract: &Ident, field: &JudgedField, value: &Ident) -> Option<TokenStream> {
    let JudgedField { field, at, strategy: Strategy::Convert(conversion) } = field else { return None };
    let (ty, json) = (field.ty, variable("json"));
    let mode = if ty::may_borrow(ty, &item.input.generics) { quote!(Borrowing) } else { quote!(Owning) };
    Some(quote!(__drift::Lender::<#contract, #at, #conversion, #ty, __drift::#mode, _>::lend(#json, &mut #value)))
}
