//! The `Contract` impl of each root, and the table that gives its rejections their title.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::emit::Emitter;
use crate::schema::fingerprint::digest;
use crate::schema::load::Safeguard;
use crate::types::model::{RootType, TypeId};

impl Emitter<'_, '_> {
    pub(super) fn contract_impl(
        &self,
        RootType { root, id, .. }: &RootType,
        schema: &TokenStream,
    ) -> Option<TokenStream> {
        let (runtime, path) = (&self.options.runtime, self.path_of(*id));
        let entry = self.options.entry(&self.model[self.module])?;
        let (name, version) = (entry.contract.name_of(root), entry.contract.version.to_string());
        let marks = [(Safeguard::Quotes, quote!(QUOTING)), (Safeguard::RuntimeEnum, quote!(RUNTIME_ENUMS))];
        let marks = marks.map(|(mark, constant)| {
            let strings = self.table.marked_strings(&self.model.graph, root.node, mark)?;
            Some(quote!(const #constant: Option<rt::StringMarks> = Some(#strings);))
        });
        let fingerprint = match &root.definition {
            Some(definition) => digest(&format!("{}#{definition}", entry.fingerprint)),
            None => entry.fingerprint.clone(),
        };
        let is_trusted = entry.contract.rules.numbering.is_own() && entry.contract.version.series().is_some();
        let distrust = (!is_trusted).then(|| quote! { const READS_LATER_VERSIONS: bool = false; });
        Some(quote! {
            #[automatically_derived]
            impl #runtime::Contract for #path {
                const NAME: &'static str = #name;
                const VERSION: &'static str = #version;
                const SCHEMA: &'static str = #schema;
                const FINGERPRINT: &'static str = #fingerprint;
                #(#marks)*
                #distrust
            }
        })
    }

    /// An expression for the node of a type, and the table that it needs if it is a root that the module's does not name.
    pub(super) fn node_of(&self, id: TypeId) -> (TokenStream, Option<TokenStream>) {
        let (module, node) = (&self.model[self.module], self.model[id].node);
        let own = self.roots.get(&id).map(|(contract, root)| (contract.title_of(root), contract.rules.limits));
        let Some((title, limits)) = own.filter(|(title, _)| *title != module.title) else {
            return (self.table.node(node), None);
        };
        let (name, row) = (format_ident!("TABLE_{}", self.model[id].name), self.table.id(node));
        let table = self.table.titled(&title, limits, &self.options.runtime);
        (quote!(#name.node(#row)), Some(quote!(static #name: rt::Table<'static> = #table;)))
    }
}
