//! The rows of a struct's table: for each member its kind, field, key and codec.

use driftlock_core::table::{KeyRule, KeyTerm};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use crate::emit::Emitter;
use crate::emit::codec::Codec;
use crate::types::identifier::ident;
use crate::types::model::{Field, Struct, Type};

impl Emitter<'_, '_> {
    pub(super) fn object_rows(&self, inner: &Struct<'_>) -> Vec<TokenStream> {
        let fields = inner.fields.iter().map(|field| {
            let (kind, name, key) = (kind_of(field), ident(&field.name), field.key);
            let Codec { rust_type, value } = self.codec(&field.value);
            let Some(node) = field.conditional.map(|node| self.table.node(node)) else {
                return quote!(#kind #name #key: #rust_type = #value;);
            };
            quote!(Conditional #name: #rust_type = (#key, #node, #value);)
        });
        let buckets = inner.buckets.iter().map(|bucket| {
            let (name, Codec { rust_type, value }) = (ident(&bucket.name), self.codec(&bucket.value));
            let pattern = bucket.pattern.map(|pattern| self.table.pattern(pattern));
            let pattern = pattern.map_or(quote!(None), |pattern| quote!(Some(&#pattern)));
            quote!(Rest #name: #rust_type = (#pattern, #value);)
        });
        fields.chain(buckets).collect()
    }

    pub(super) fn array_rows(&self, inner: &Struct<'_>) -> Vec<TokenStream> {
        let fields = inner.fields.iter().map(|field| (kind_of(field), &field.name, &field.value));
        let further = inner.buckets.iter().map(|bucket| (quote!(Further), &bucket.name, &bucket.value));
        let row = |(kind, name, value): (TokenStream, &String, &Type<'_>)| {
            let (name, Codec { rust_type, value }) = (ident(name), self.codec(value));
            quote!(#kind #name: #rust_type = #value;)
        };
        fields.chain(further).map(row).collect()
    }

    pub(super) fn newtype_row(&self, inner: &Type<'_>) -> TokenStream {
        let Codec { rust_type, value } = self.codec(inner);
        quote!(Required 0: #rust_type = #value;)
    }
}

pub(super) fn key_rule(KeyRule { unlisted, term }: &KeyRule<'_>) -> TokenStream {
    let term = key_term(term);
    quote!(rt::KeyRule { unlisted: &[#(#unlisted),*], term: #term })
}

fn key_term(term: &KeyTerm<'_>) -> TokenStream {
    let number =
        |number| if number == u32::MAX { quote!(!0) } else { Literal::u32_unsuffixed(number).into_token_stream() };
    let (variant, arguments) = match *term {
        KeyTerm::Has(field) => (quote!(Has), vec![number(field)]),
        KeyTerm::Size(min, max) => (quote!(Size), vec![number(min), number(max)]),
        KeyTerm::Among(min, max, terms) => {
            let terms = terms.iter().map(key_term);
            (quote!(Among), vec![number(min), number(max), quote!(&[#(#terms),*])])
        }
    };
    quote!(rt::KeyTerm::#variant(#(#arguments),*))
}

fn kind_of(field: &Field<'_>) -> TokenStream {
    if field.is_required { quote!(Required) } else { quote!(Optional) }
}
