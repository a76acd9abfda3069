//! The root type's constant for each provider, such as `Triage::OPENAI`.

use driftlock_core::Provider;
use proc_macro2::Literal;
use quote::{format_ident, quote};

use super::Emitter;
use super::print::Printer;
use super::wire::quoted;
use crate::providers::export::constant_name;
use crate::types::identifier::ident;
use crate::types::model::TypeId;

/// The name of a provider's variant in the runtime's enum.
pub(super) fn provider_variant(provider: Provider) -> syn::Ident {
    format_ident!("{}", format!("{provider:?}"))
}

impl Emitter<'_, '_> {
    pub(super) fn print_exports(&self, printer: &mut Printer) {
        self.model[self.module].contract_types().for_each(|root| self.print_exports_of(printer, root.id));
    }

    fn print_exports_of(&self, printer: &mut Printer, root: TypeId) {
        let runtime = &self.options.runtime;
        let constants = self.options.exports.of(root).iter().map(|exported| {
            let doc = format!(" This contract as `{}` takes it.", exported.provider);
            let name = ident(&constant_name(exported.provider));
            let provider = provider_variant(exported.provider);
            let (request, is_wrapped) = (quoted(&exported.request), exported.is_wrapped);
            let start = exported.request.find(&exported.schema).expect("a request holds its schema as it is");
            let [start, end] = [start, start + exported.schema.len()].map(Literal::usize_unsuffixed);
            let template = exported.template.as_deref().map(quoted).map(|template| quote!(.with_template(#template)));
            quote! {
                #[doc = #doc]
                pub const #name: #runtime::Export<Self> =
                    #runtime::Export::new(#runtime::Provider::#provider, #request, #start..#end, #is_wrapped) #template;
            }
        });
        if constants.len() > 0 {
            let root = ident(self.model.name_in(self.module, root));
            printer.items(quote!(impl #root { #(#constants)* }));
        }
    }
}
