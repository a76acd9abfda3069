//! Writes the verdicts and the impls.

mod consumer;
mod direct;
mod members;
mod producer;
mod transparent;
mod verdicts;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, Path};
pub(crate) use verdicts::call;
use verdicts::{Judged, Verdicts};

use crate::ast::{Item, Side};
use crate::attr::With;
use crate::ty;

/// One contract of an item, ready for its impls.
struct Conversion<'a> {
    /// The contract as the user wrote it, for signatures.
    path: &'a Path,
    /// The contract for bodies: if it is not a fitting type, rustc has said so and says no more.
    gated: TokenStream,
    /// Missing when the declaration was not understood.
    judged: Option<Judged<'a>>,
}

/// The impls of a sound declaration, which rest on its verdicts.
pub(crate) fn judged(item: &Item) -> TokenStream {
    if item.is_transparent() {
        return scoped(item, &transparent::expand(item));
    }
    let mut verdicts = Verdicts::new(item);
    let convert = |path| {
        let judged = verdicts.judge(path);
        Conversion { path, gated: judged.contract.to_token_stream(), judged: Some(judged) }
    };
    let conversions: Vec<_> = item.contracts().into_iter().map(convert).collect();
    let mut items = verdicts.finish();
    items.extend(impls(item, &conversions));
    scoped(item, &items)
}

/// The impls of an item without their bodies, to stand beside an error.
pub(crate) fn stubs(item: &Item) -> TokenStream {
    let contracts = item.contracts().into_iter().filter(|path| ty::parameter_in(path, &item.input.generics).is_none());
    let conversions: Vec<_> =
        contracts.map(|path| Conversion { path, gated: path.to_token_stream(), judged: None }).collect();
    scoped(item, &if conversions.is_empty() { transparent::stub(item) } else { impls(item, &conversions) })
}

fn impls(item: &Item, conversions: &[Conversion]) -> TokenStream {
    let name = item.input.ident.to_string();
    let contracts = conversions.iter().map(|conversion| conversion.path);
    let reads = item.side == Side::Consumer;
    let (is_fallible, has_locals) = (reads && item.is_fallible(), reads && !item.locals().is_empty());
    let side = side(item);
    let target = implement(item, &[], &quote!(__drift::Target<#side, ()>), &quote!());
    let own = if reads { consumer::expand(item, conversions) } else { producer::expand(item, conversions) };
    quote! {
        #target {
            const HOLDS: &'static __drift::Holds = &__drift::Holds::Derived(&__drift::Derived {
                name: #name,
                contracts: &[#(__drift::Inspect::<#contracts>::TYPE),*],
                is_fallible: #is_fallible,
                has_locals: #has_locals,
            });
        }
        #own
    }
}

fn scoped(item: &Item, items: &TokenStream) -> TokenStream {
    let krate = item.attrs.krate.as_ref().map_or_else(|| quote!(::driftlock), ToTokens::to_token_stream);
    quote! {
        // The verdicts on a type with thousands of parts are long, and they do end.
        #[allow(long_running_const_eval)]
        const _: () = {
            use #krate::__private::drift as __drift;
            use __drift::Fallback as _;
            #items
        };
    }
}

fn side(item: &Item) -> TokenStream {
    match item.side {
        Side::Consumer => quote!(__drift::Reads),
        Side::Producer => quote!(__drift::Writes),
    }
}

/// The head of `impl Trait for Item`, with more parameters and bounds than the item has.
fn implement(item: &Item, parameters: &[GenericParam], name: &TokenStream, bounds: &TokenStream) -> TokenStream {
    let own = &item.input.generics;
    let extended = Generics { params: parameters.iter().chain(&own.params).cloned().collect(), ..own.clone() };
    let (parameters, ..) = extended.split_for_impl();
    let predicates = own.where_clause.iter().flat_map(|clause| &clause.predicates);
    let ty = self_type(item);
    quote!(#[automatically_derived] impl #parameters #name for #ty where #(#predicates,)* #bounds)
}

fn self_type(item: &Item) -> TokenStream {
    let (ident, (_, arguments, _)) = (&item.input.ident, item.input.generics.split_for_impl());
    quote!(#ident #arguments)
}

/// A variable that the user's own names can neither see nor shadow.
pub(crate) fn variable(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// Calls a user's conversion. By way of a function pointer, a wrong signature is one error that shows
/// both signatures, and rustc offers no edits to code that the user has not written.
fn call_with(with: &With, from: &TokenStream, to: &TokenStream, value: &TokenStream) -> TokenStream {
    let (function, convert) = (&with.function, variable("convert"));
    let to = if with.is_fallible { &quote!(::core::result::Result<#to, _>) } else { to };
    quote!({
        let #convert: fn(#from) -> #to;
        #convert = #function;
        #convert(#value)
    })
}

/// The body of a conversion that an error has already stopped.
fn unreachable() -> TokenStream {
    quote!(__drift::stopped())
}
