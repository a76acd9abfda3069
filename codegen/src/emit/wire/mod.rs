//! The private module of impls. It only dispatches: loops, checks and words are the runtime's.

mod contracts;
mod enums;
mod json_schema;
mod library;
mod structs;
mod unions;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use self::json_schema::Schemas;
use super::Emitter;
use super::describe::nested;
use super::print::Printer;
use crate::types::model::{Check, Kind, Struct, TypeId};

impl Emitter<'_, '_> {
    pub(super) fn print_wire(&self, printer: &mut Printer) {
        let module = &self.model[self.module];
        let runtime = &self.options.runtime;
        let Schemas { roots, document, rows } = self.schemas();
        let contracts = module.contract_types().zip(&roots).map(|(root, schema)| self.contract_impl(root, schema));
        printer.items(quote! {
            use #runtime::__private::{self as rt, Keyword as K, Literal as L, Proof, Selection as By, Types as T};

            #(#contracts)*
        });
        for &id in &module.types {
            self.print_wire_impl(id, printer);
        }
        let paths = module.types.iter().map(|&id| self.path_of(id));
        let views = self.partial_view_impls();
        let table = self.table.items(&module.title, module.limits, runtime);
        printer.items(quote! {
            #views
            rt::impl_serde!(#(#paths),*);
            #table
            #document
        });
        printer.table("rt::impl_json_schema", rows);
    }

    fn print_wire_impl(&self, id: TypeId, printer: &mut Printer) {
        let (named, path) = (&self.model[id], self.path_of(id));
        let (node, (own_node, own_table)) = (self.table.node(named.node), self.node_of(id));
        let proof = match (named.check, &named.kind) {
            (_, Kind::Struct(Struct { key_rule: Some(rule), .. })) => {
                let rule = structs::key_rule(rule);
                quote!(Proof::Keys(#node, &#rule))
            }
            (Check::Never, _) => quote!(Proof::Never),
            (Check::WithUndeclaredKeys, _) => quote!(Proof::WithUndeclaredKeys(#node)),
            (Check::Always, _) => quote!(Proof::Always(#node)),
        };
        printer.items(own_table.unwrap_or_default());
        let mut print_struct = |layout: TokenStream, rows| {
            let rows = nested(rows, |group| quote!({ #(#group)* }));
            printer.table("rt::impl_struct", quote!(#path, #layout, #own_node, #proof; #(#rows)*));
        };
        match &named.kind {
            Kind::Struct(inner) => print_struct(quote!(Object), self.object_rows(inner)),
            Kind::Positional(inner) => print_struct(quote!(Array), self.array_rows(inner)),
            Kind::Newtype(inner) => print_struct(quote!(Value), vec![self.newtype_row(inner)]),
            Kind::Union { tag, preference, variants, .. } => {
                let rows =
                    nested(self.variant_rows(*tag, preference.as_ref(), variants), |group| quote!({ #(#group)* }));
                let tag = tag.map_or(quote!(None), |tag| quote!(Some(#tag)));
                let preference = preference.as_ref().map_or(quote!(None), |preference| {
                    // A variant could hide an associated constant.
                    let name = format_ident!("PREFERENCE_{}", named.name);
                    let preference = self.preference(preference, variants);
                    printer.items(quote!(const #name: rt::Preference<'static> = #preference;));
                    quote!(Some(&#name))
                });
                printer.table("rt::impl_union", quote!(#path, #own_node, #proof, #tag, #preference; #(#rows)*));
            }
            Kind::Constants(constants, unknown) => {
                let head = quote!(#path, #own_node, #proof);
                self.print_constants(&head, &path, constants, named.kind.labels(), unknown.as_ref(), printer);
            }
        }
        printer.items(self.debug_impl(id).unwrap_or_default());
    }
}

/// A literal for JSON text. It is a raw string, unless that would take anything but plain text.
pub(super) fn quoted(json: &str) -> TokenStream {
    let is_plain = |letter: char| matches!(letter, ' '..='~') || letter.is_alphanumeric();
    match syn::parse_str::<syn::LitStr>(&format!("r#\"{json}\"#")) {
        Ok(raw) if json.contains('"') && json.chars().all(is_plain) && raw.value() == json => quote!(#raw),
        _ => quote!(#json),
    }
}
