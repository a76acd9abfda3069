//! `build!`: a struct literal whose fields the compiler judges and converts.

mod parse;

use parse::{Field, Kind, Literal, Value};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Error, Member, Result};

use crate::expand::{call, variable};
use crate::ty;

/// `input` is the path of the runtime in brackets, and then the user's tokens.
pub(crate) fn expand(input: TokenStream) -> Result<TokenStream> {
    let usage = |span| Error::new(span, "expected a struct literal, as in `build!(TextContent { text: \"hi\" })`");
    let mut tokens: Vec<_> = input.into_iter().collect();
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(punct) if punct.as_char() == ','));
    let [TokenTree::Group(runtime), literal @ ..] = &tokens[..] else { return Err(usage(Span::call_site())) };
    let value = Value::parse(literal.iter().cloned().collect())?;
    if !value.has_literal() {
        return Err(usage(ty::extent(&value.tokens).0));
    }
    let (runtime, value) = (runtime.stream(), built(&value));
    Ok(quote!({
        use #runtime::__private::drift as __drift;
        use __drift::{Fallback as _, NoList as _};
        #value
    }))
}

/// The expression with its struct literals built.
fn built(value: &Value) -> TokenStream {
    match &value.kind {
        Kind::Literal(own) => literal(own),
        Kind::List(head, items) if value.has_literal() => {
            let items = items.iter().map(built);
            quote!(#head [#(#items),*])
        }
        Kind::Constructor(head, arguments) if value.has_literal() => {
            let arguments = arguments.iter().map(built);
            quote!(#head (#(#arguments),*))
        }
        _ => value.tokens.clone(),
    }
}

fn literal(Literal { path, fields, base }: &Literal) -> TokenStream {
    let (draft, slot, target) = (variable("draft"), variable("slot"), variable("target"));
    let (written, has_base) = (ty::written(path), base.is_some());
    let contract = quote!(__drift::Inspect::<#path>::TYPE, #written);
    let names = fields.iter().map(|Field { attributes, member, .. }| {
        let name = name(member);
        quote!(#(#attributes)* #name)
    });
    let verdict = call("complete", None, &quote!(#contract, &[#(#names),*], #has_base), ty::extent(path));
    let start = quote!(__drift::draft::<__drift::Gated<__drift::Gate<{ #verdict }>, #path>>());

    let fields = fields.iter().map(|Field { attributes, member, value }| {
        let (name, own, value) = (name(member), variable("own"), converted(value, &target));
        let verdict = call("named", None, &quote!(#contract, #name), ty::extent(member));
        let prepare = quote! {
            let #slot = __drift::Field::<{ #verdict }>;
            let #target = #slot.target(&#draft, |#own| &#own.#member);
        };
        if has_base {
            quote!(#(#attributes)* #member: { #prepare #value },)
        } else {
            quote!(#(#attributes)* { #prepare #slot.set(&mut #draft, #value); })
        }
    });
    if let Some(base) = base {
        quote!({ let #draft = #start; #path { #(#fields)* ..#base } })
    } else {
        quote!({ let mut #draft = #start; #(#fields)* #draft.finish() })
    }
}

/// The expression, converted to the type of the place in the variable `target`.
fn converted(value: &Value, target: &Ident) -> TokenStream {
    let expression = match &value.kind {
        // Converted, it would make up a value for an optional key.
        Kind::Default => {
            let tokens = &value.tokens;
            return quote!(#target.exactly(#tokens));
        }
        // An empty array has no type of item for a conversion to start from.
        Kind::List(_, items) if items.is_empty() => quote!(#target.item().none()),
        Kind::List(head, items) => {
            let items = items.iter().map(|item| converted(item, target));
            quote!({ let #target = #target.item(); #head [#(#items),*] })
        }
        _ => built(value),
    };
    // A conversion that is missing is reported at the value.
    let span = ty::extent(&value.tokens).0.resolved_at(Span::mixed_site());
    // A `match` keeps the expression's temporaries alive, as in `name: format!("{x}").trim()`.
    quote_spanned!(span=> match #target.give(#expression) {
        __given => {
            let __conversion = __given.link().conversion();
            __given.convert(__conversion)
        }
    })
}

fn name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}
