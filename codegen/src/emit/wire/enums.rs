//! Decoding and encoding enums.

use driftlock::__private::Types;
use proc_macro2::Literal;
use quote::quote;

use super::Impls;
use crate::emit::Emitter;
use crate::emit::codec::Codecs;
use crate::emit::table::{literals, types};
use crate::identifier::ident;
use crate::model::{Constant, Selection, Variant};

pub(super) fn constant_impls(constants: &[Constant<'_>], labels: Option<Vec<&str>>) -> Impls {
    let (names, count) =
        (constants.iter().map(|constant| ident(&constant.name)), Literal::usize_unsuffixed(constants.len()));
    let all = quote! {
        #[doc = " Every value, in schema order."]
        pub const ALL: &'static [Self] = &[#(Self::#names),*];
    };
    let Some(labels) = labels else {
        let values = literals(&constants.iter().map(|constant| constant.value).collect::<Vec<_>>());
        return Impls {
            decode: quote!(json.constant(Self::VALUES, Self::ALL)),
            encode: quote!(json.constant(&Self::VALUES[*self as usize]);),
            associated: quote!(#all const VALUES: &'static [L<'static>] = #values;),
        };
    };
    Impls {
        decode: quote!(json.label(Self::LABELS, Self::ALL)),
        encode: quote!(json.string(self.as_str());),
        associated: quote! {
            #all
            const LABELS: &'static rt::Names<#count> = &rt::Names::new([#(#labels),*]);

            /// The label, as documents spell it.
            #[must_use]
            pub const fn as_str(self) -> &'static str {
                Self::LABELS.name(self as usize)
            }
        },
    }
}

impl Emitter<'_, '_> {
    pub(super) fn union_impls(&self, tag: Option<&str>, variants: &[Variant<'_>], codecs: &mut Codecs) -> Impls {
        let (mut tagged, mut steps, mut arms) = (Vec::new(), Vec::new(), Vec::new());
        for variant in variants {
            let (name, codec, types) =
                (ident(&variant.name), self.codec(&variant.name, &variant.value, codecs), types(variant.types));
            let read = quote!(json.value(&#codec).map(Self::#name));
            match &variant.selection {
                Selection::ByTag(labels) => tagged.push(quote!(#(#labels)|* => #read,)),
                Selection::ByType => steps.push(quote!(if json.is_at(#types) { return #read; })),
                Selection::ByAttempt(node) => {
                    let node = self.table.node(*node);
                    steps.push(quote!(if let Some(value) = json.attempt(#types, #node, &#codec)? { return Ok(Self::#name(value)); }));
                }
            }
            arms.push(quote!(Self::#name(value) => { json.value(value, &#codec); }));
        }
        let by_tag = tag.map(|tag| quote!(match &*json.tag(#tag)? { #(#tagged)* _ => Err(rt::Failed) }));
        let decode = match by_tag {
            Some(by_tag) if steps.is_empty() => by_tag,
            Some(by_tag) => {
                let object = types(Types::OBJECT);
                quote!(if json.is_at(#object) { return #by_tag; } #(#steps)* Err(rt::Failed))
            }
            None => quote!(#(#steps)* Err(rt::Failed)),
        };
        Impls { decode, encode: quote!(match self { #(#arms)* }), ..Impls::default() }
    }
}
