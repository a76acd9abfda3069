//! The impls of enums of constants: labels, or any other JSON values.

use driftlock_core::table::Literal as Json;
use driftlock_core::text::Decimal;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::Emitter;
use crate::emit::print::Printer;
use crate::emit::table::literals;
use crate::types::identifier::ident;
use crate::types::model::{Constant, Selection, Variant};

/// `as_i64`, for an enum of named integers.
fn integer_method(constants: &[Constant<'_>], unknown: Option<&Variant<'_>>) -> Option<TokenStream> {
    let arm = |Constant { name, value, .. }: &Constant<'_>| {
        let Json::Number(literal) = value else { return None };
        let (name, value) = (ident(name), Literal::i64_unsuffixed(Decimal::new(literal).to_i128()?.try_into().ok()?));
        Some(quote!(Self::#name => #value))
    };
    let mut arms = constants.iter().map(arm).collect::<Option<Vec<_>>>()?;
    arms.extend(unknown.map(|variant| ident(&variant.name)).map(|name| quote!(Self::#name(number) => number)));
    Some(quote! {
        /// The number, as documents have it.
        #[must_use]
        pub const fn as_i64(self) -> i64 {
            match self { #(#arms),* }
        }
    })
}

impl Emitter<'_, '_> {
    /// `head` is the type's path, node and proof.
    pub(super) fn print_constants(
        &self,
        head: &TokenStream,
        path: &TokenStream,
        constants: &[Constant<'_>],
        labels: Option<Vec<&str>>,
        unknown: Option<&Variant<'_>>,
        printer: &mut Printer,
    ) {
        let other = unknown.map(|variant| {
            let node = if let Selection::Unknown(branch) = variant.selection { branch } else { variant.node };
            let (name, codec, node) = (ident(&variant.name), self.codec(&variant.value).value, self.table.node(node));
            quote!(else #name = #codec => #node;)
        });
        let names = constants.iter().map(|constant| ident(&constant.name));
        if let Some(labels) = labels {
            return printer.table("rt::impl_labels", quote!(#head; [#(#names #labels),*]; #other));
        }
        let values = literals(&constants.iter().map(|constant| constant.value).collect::<Vec<_>>());
        let indices = (0..constants.len()).map(Literal::usize_unsuffixed);
        let method = integer_method(constants, unknown);
        printer.items(quote!(impl #path { const VALUES: &'static [L<'static>] = #values; #method }));
        printer.table("rt::impl_constants", quote!(#head; [#(#names #indices),*]; #other));
    }
}
