//! The impls of `#[derive(Consumer)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Member, Path, parse_quote};

use super::verdicts::{Judged, JudgedField, JudgedPayload, JudgedVariant, Strategy};
use super::{Conversion, call_with, direct, implement, self_type, unreachable, variable};
use crate::ast::{Body, Field, Item};
use crate::attr::Group;

pub(super) fn expand(item: &Item, conversions: &[Conversion]) -> TokenStream {
    if !item.locals().is_empty() {
        return with_locals(item, conversions);
    }
    let mut impls: TokenStream = conversions.iter().map(|conversion| convert(item, conversion)).collect();
    let asking = |option: fn(&Group) -> bool| {
        let groups = || item.attrs.groups.iter().filter(|group| option(group));
        conversions.iter().find(|conversion| groups().any(|group| group.holds_for(conversion.path)))
    };
    impls.extend(asking(|group| group.deserialize.is_some()).map(|conversion| deserialize(item, conversion)));
    impls.extend(asking(|group| group.from_json.is_some()).map(|conversion| direct::from_json(item, conversion)));
    if item.reads_text() {
        impls.extend(conversions.iter().map(|conversion| direct::from_text(item, conversion)));
    }
    impls
}

/// `From` or `TryFrom`, and the impls that let other consumers nest and flatten this one.
fn convert(item: &Item, conversion: &Conversion) -> TokenStream {
    let (Conversion { path, gated, judged }, value) = (conversion, variable("value"));
    let outcome = quote!(::core::result::Result<Self, __drift::ConvertError>);
    let call = quote!(<Self as __drift::Consumes<#path>>::consume(#value));
    let public = if item.is_fallible() {
        let head = implement(item, &[], &quote!(::core::convert::TryFrom<#path>), &quote!());
        quote! {
            #head {
                type Error = __drift::Rejection;
                fn try_from(#value: #path) -> ::core::result::Result<Self, __drift::Rejection> {
                    __drift::rejected::<#gated, Self>(#call)
                }
            }
        }
    } else {
        let head = implement(item, &[], &quote!(::core::convert::From<#path>), &quote!());
        let body = judged.as_ref().map_or_else(unreachable, |_| quote!(__drift::settled::<#gated, Self>(#call)));
        quote!(#head { #[inline] fn from(#value: #path) -> Self { #body } })
    };

    let (gather, body) = match (&item.body, judged) {
        (_, None) => (Some(gather(item, path, None)), unreachable()),
        (Body::Enum(_), Some(judged)) => (None, variants(item, judged)),
        (Body::Struct(_), Some(judged)) => {
            let body = quote!(<Self as __drift::Gather<#path>>::gather(&mut __drift::open::<#gated>(#value)));
            (Some(gather(item, path, Some(judged))), body)
        }
    };
    let consumes = implement(item, &[], &quote!(__drift::Consumes<#path>), &quote!());
    quote!(#public #gather #consumes { #[inline] fn consume(#value: #path) -> #outcome { #body } })
}

/// The impl that reads a struct's fields from slots, which may be those of a consumer that flattens it.
fn gather(item: &Item, path: &Path, judged: Option<&Judged>) -> TokenStream {
    let head = implement(item, &[], &quote!(__drift::Gather<#path>), &quote!());
    let (plan, slots_type, slots, body) = match judged {
        None => (quote!(None), quote!(()), quote!(_), unreachable()),
        Some(judged @ Judged { plan, contract, .. }) => {
            let body = assembled(item, judged, &quote!(Self));
            (quote!(Some(#plan)), quote!(__drift::Slots<#contract>), slots(judged).into_token_stream(), body)
        }
    };
    quote! {
        #head {
            const PLAN: ::core::option::Option<&'static __drift::Plan> = ::core::option::Option::#plan;
            type Slots = #slots_type;
            #[inline]
            fn gather(#slots: &mut #slots_type) -> ::core::result::Result<Self, __drift::ConvertError> { #body }
        }
    }
}

fn deserialize(item: &Item, Conversion { gated, .. }: &Conversion) -> TokenStream {
    let head = implement(item, &[parse_quote!('__de)], &quote!(__drift::Deserialize<'__de>), &quote!());
    let input = variable("input");
    quote! {
        #head {
            fn deserialize<__D: __drift::Deserializer<'__de>>(#input: __D) -> ::core::result::Result<Self, __D::Error> {
                __drift::deserialize::<#gated, Self, __D>(#input)
            }
        }
    }
}

/// A constructor that takes the `local` fields, in place of `From`.
fn with_locals(item: &Item, conversions: &[Conversion]) -> TokenStream {
    let (value, locals) = (variable("value"), item.locals());
    let types: Vec<_> = locals.iter().map(|field| field.ty).collect();
    let (constructor, output) = if item.is_fallible() {
        (quote!(try_from_contract), quote!(::core::result::Result<Self, __drift::Rejection>))
    } else {
        (quote!(from_contract), quote!(Self))
    };
    let assemble = |contract: &TokenStream| quote!(__drift::Assemble<#contract, (#(#types,)*), #output>);

    let impls = conversions.iter().map(|Conversion { path, gated, judged }| {
        let head = implement(item, &[], &assemble(&quote!(#path)), &quote!());
        let tuple = variable("locals");
        let body = judged.as_ref().map_or_else(unreachable, |judged| {
            let locals = locals.iter().enumerate().map(|(index, field)| {
                let (member, index) = (&field.member, syn::Index::from(index));
                quote!(#member: #tuple.#index,)
            });
            let (opened, built) = (
                open(judged, &quote!(#value)),
                built(judged, &quote!(Self), &locals.collect(), &[], item.is_fallible()),
            );
            if item.is_fallible() {
                quote!(#opened __drift::rejected::<#gated, Self>((|| ::core::result::Result::Ok(#built))()))
            } else {
                quote!(#opened #built)
            }
        });
        quote!(#head { fn assemble(#value: #path, #tuple: (#(#types,)*)) -> #output { #body } })
    });

    let (contract, parameter, bound) = if let [Conversion { path, .. }] = conversions {
        (quote!(#path), None, None)
    } else {
        let bound = assemble(&quote!(__Contract));
        (quote!(__Contract), Some(quote!(<__Contract>)), Some(quote!(where Self: #bound)))
    };
    let names = locals.iter().map(|field| match &field.member {
        Member::Named(ident) => ident.clone(),
        Member::Unnamed(index) => format_ident!("field_{}", index.index),
    });
    let names: Vec<_> = names.collect();
    let (generics, _, where_clause) = item.input.generics.split_for_impl();
    let (ty, visibility, assemble) = (self_type(item), &item.input.vis, assemble(&contract));
    let errors =
        item.is_fallible().then(|| quote!(#[doc = "\n # Errors\n\n When a field cannot hold its value unchanged."]));
    quote! {
        #(#impls)*
        impl #generics #ty #where_clause {
            /// Builds the value from the contract's, and from the fields that come from elsewhere.
            #errors
            #visibility fn #constructor #parameter(#value: #contract, #(#names: #types),*) -> #output #bound {
                <Self as #assemble>::assemble(#value, (#(#names,)*))
            }
        }
    }
}

/// Turns the variable `value` into a `Result` of the enum.
fn variants(item: &Item, judged: &Judged) -> TokenStream {
    let (contract, slots, is_fallible) = (&judged.contract, slots(judged), item.is_fallible());
    let branches = judged.variants.iter().map(|JudgedVariant { ident, at, payload }| {
        let value = match payload {
            JudgedPayload::Unit => quote!(Self::#ident {}),
            JudgedPayload::Value(field) => {
                let field = initializer(judged, field, None, is_fallible);
                quote!(Self::#ident { #field })
            }
            JudgedPayload::Fields(inner) => {
                let opened = open(inner, &quote!(__drift::take::<#contract, #at>(#slots)));
                let assembled = assembled(item, inner, &quote!(Self::#ident));
                quote!({ #opened #assembled? })
            }
        };
        quote!(if __drift::is::<#contract, #at>(#slots) { return ::core::result::Result::Ok(#value); })
    });
    let opened = open(judged, &variable("value").to_token_stream());
    let otherwise = if is_fallible { quote!(::core::result::Result::Err(__drift::left_out())) } else { unreachable() };
    quote!(#opened #(#branches)* #otherwise)
}

/// The variable that has the slots of a scope.
pub(super) fn slots(judged: &Judged) -> Ident {
    variable(&format!("slots{}", judged.plan).to_lowercase().replace("__", "_"))
}

fn open(judged: &Judged, value: &TokenStream) -> TokenStream {
    let (contract, slots) = (&judged.contract, slots(judged));
    quote!(let #slots = &mut __drift::open::<#contract>(#value);)
}

/// A `Result` of the struct or variant `name`, made from the slots of `judged`.
fn assembled(item: &Item, judged: &Judged, name: &TokenStream) -> TokenStream {
    if item.reads_text() {
        return direct::assemble_from_slots(judged);
    }
    let built = built(judged, name, &quote!(), &[], item.is_fallible());
    quote!(::core::result::Result::Ok(#built))
}

/// A block that makes the struct or variant `name` from the slots of `judged`, and from the `other` initializers.
///
/// `lent` has, for each of the scope's own fields, the `Option` that it may have been read into.
pub(super) fn built(
    judged: &Judged,
    name: &TokenStream,
    other: &TokenStream,
    lent: &[Option<Ident>],
    is_fallible: bool,
) -> TokenStream {
    let (mut entries, mut fields, mut scopes) = (TokenStream::new(), TokenStream::new(), vec![judged]);
    let mut lent = lent.iter().map(Option::as_ref);
    while let Some(scope) = scopes.pop() {
        let outer = slots(scope);
        fields.extend(scope.fields.iter().map(|field| initializer(scope, field, lent.next().flatten(), is_fallible)));
        fields.extend(scope.flattened.iter().map(|(Field { member, .. }, contract)| {
            let gathered = quote!(__drift::gather::<#contract, _>(#outer));
            if is_fallible {
                quote!(#member: #gathered?,)
            } else {
                quote!(#member: __drift::settled::<#contract, _>(#gathered),)
            }
        }));
        for nested in &scope.nested {
            let (contract, slots) = (&nested.contract, slots(nested));
            entries.extend(quote!(let #slots = &mut __drift::enter::<#contract>(#outer);));
            scopes.push(nested);
        }
    }
    quote!({ #entries #name { #fields #other } })
}

fn initializer(
    judged @ Judged { contract, .. }: &Judged,
    JudgedField { field, at, strategy }: &JudgedField,
    lent: Option<&Ident>,
    is_fallible: bool,
) -> TokenStream {
    let (member, slots) = (&field.member, slots(judged));
    let value = match strategy {
        Strategy::Plain(via) if is_fallible => {
            quote!(__drift::try_read::<#contract, #at, __drift::Taken, _, #via>(#slots)?)
        }
        Strategy::Plain(via) => quote!(__drift::read_plain::<#contract, #at, _, #via>(#slots)),
        Strategy::Convert(conversion) if is_fallible => {
            quote!(__drift::try_read::<#contract, #at, #conversion, _, _>(#slots)?)
        }
        Strategy::Convert(conversion) => quote!(__drift::read::<#contract, #at, #conversion, _, _>(#slots)),
        Strategy::With(with) => {
            let part = quote!(__drift::Value<#contract, #at>);
            let call =
                call_with(with, &part, &field.ty.to_token_stream(), &quote!(__drift::take::<#contract, #at>(#slots)));
            if with.is_fallible { quote!(__drift::tried::<#contract, #at, _, _>(#call)?) } else { call }
        }
        Strategy::Stopped(verdict) => quote!(__drift::refused::<#verdict, _>()),
    };
    let Some(lent) = lent else { return quote!(#member: #value,) };
    quote!(#member: if let ::core::option::Option::Some(#lent) = #lent { #lent } else { #value },)
}
