//! What can be told of a field's type from its tokens.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, GenericParam, Generics, PathArguments, Type};

/// The tokens as a person would write them.
pub(crate) fn written(tokens: &impl ToTokens) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut text = String::new();
    for piece in tokens.to_token_stream().to_string().split_whitespace() {
        let follows_comma = text.ends_with([',', ';']) && !piece.starts_with(')');
        if follows_comma || text.ends_with(is_word) && piece.starts_with(|next| is_word(next) || next == '[') {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text
}

/// The spans of the first and the last token. Stable Rust cannot join them, but rustc does for an
/// expression that starts at one and ends at the other.
pub(crate) fn extent(tokens: &impl ToTokens) -> (Span, Span) {
    let mut spans = tokens.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

/// The `Via` of the runtime's traits, if the type is made only of the common primitives, `String`,
/// `Option` and `Vec`. Such a plain type needs no probing and no inference, which halves its cost.
pub(crate) fn plain_via(ty: &Type) -> Option<TokenStream> {
    const LEAVES: &[&str] = &["bool", "String", "f64", "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64"];
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
    let segment = path.segments.first().filter(|_| path.segments.len() == 1)?;
    let name = segment.ident.to_string();
    match (&segment.arguments, name.as_str()) {
        (PathArguments::None, _) => LEAVES.contains(&name.as_str()).then(|| quote!(())),
        (PathArguments::AngleBracketed(list), "Option" | "Vec") => {
            let GenericArgument::Type(inner) = list.args.first()? else { return None };
            plain_via(inner).map(|inner| quote!((#inner,)))
        }
        _ => None,
    }
}

pub(crate) fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|segment| segment.ident == "PhantomData"))
}

/// The first name in the tokens that is wanted, unless it is a lifetime or comes after `::`.
pub(crate) fn mention(tokens: TokenStream, is_wanted: &impl Fn(&Ident) -> bool) -> Option<Ident> {
    let mut is_qualified = false;
    tokens.into_iter().find_map(|token| {
        let starts_path = !is_qualified;
        is_qualified = matches!(&token, TokenTree::Punct(punct) if matches!(punct.as_char(), ':' | '\''));
        match token {
            TokenTree::Ident(ident) => (starts_path && is_wanted(&ident)).then_some(ident),
            TokenTree::Group(group) => mention(group.stream(), is_wanted),
            _ => None,
        }
    })
}

/// The first type or const parameter in the tokens. `Self` stands for all of them.
pub(crate) fn parameter_in(tokens: &impl ToTokens, generics: &Generics) -> Option<Ident> {
    let types = generics.type_params().map(|parameter| &parameter.ident);
    let names: Vec<_> = types.chain(generics.const_params().map(|parameter| &parameter.ident)).collect();
    if names.is_empty() {
        return None;
    }
    mention(tokens.to_token_stream(), &|ident| ident == "Self" || names.contains(&ident))
}

/// Whether the type has a lifetime of its item, and no other.
pub(crate) fn may_borrow(ty: &Type, generics: &Generics) -> bool {
    let text = written(ty);
    let has_lifetime = text.contains('\'') || mention(ty.to_token_stream(), &|ident| ident == "Self").is_some();
    generics.lifetimes().next().is_some() && has_lifetime && !text.contains("'static")
}

/// The type for use outside the impl, where neither `Self` nor the item's lifetimes are in scope.
pub(crate) fn standalone(tokens: TokenStream, owner: &Ident, generics: &Generics) -> TokenStream {
    let mut is_lifetime = false;
    let replace = |token: TokenTree| {
        let follows_quote = is_lifetime;
        is_lifetime = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match token {
            TokenTree::Ident(ident) if follows_quote => vec![Ident::new("static", ident.span()).into()],
            TokenTree::Ident(ident) if ident == "Self" => {
                let lifetimes =
                    generics.params.iter().filter(|parameter| matches!(parameter, GenericParam::Lifetime(_)));
                let statics = lifetimes.map(|_| quote!('static));
                quote!(#owner<#(#statics),*>).into_iter().collect()
            }
            TokenTree::Group(group) => {
                let mut replaced = Group::new(group.delimiter(), standalone(group.stream(), owner, generics));
                replaced.set_span(group.span());
                vec![replaced.into()]
            }
            other => vec![other],
        }
    };
    tokens.into_iter().flat_map(replace).collect()
}
