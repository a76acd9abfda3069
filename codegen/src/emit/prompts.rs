//! A version's `prompts` module: one struct for each revision.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::Emitter;
use super::print::Printer;
use super::wire::quoted;
use crate::checks::prompt::{Prompt, Role, Turns};
use crate::types::identifier::ident;
use crate::versions::lock::PromptRecord;

impl Emitter<'_, '_> {
    pub(super) fn print_prompts(&self, printer: &mut Printer) {
        let module = &self.model[self.module];
        let Some((entry, root)) = self.options.entry(module).zip(module.document()) else { return };
        let prompts = self.options.history.prompts_of(entry);
        if prompts.is_empty() {
            return;
        }
        printer.module(&quote!(#[doc = " The revisions of this version's prompt."] pub), "prompts", |printer| {
            for prompt in prompts {
                printer.items(self.prompt_items(prompt, &entry.fingerprint, &self.path_of(root)));
            }
        });
    }

    fn prompt_items(&self, prompt: &Prompt, bound_to: &str, reply: &TokenStream) -> TokenStream {
        let Prompt { revision, sent_settings: settings, turns: Turns { template, .. }, .. } = prompt;
        let name = format_ident!("Revision{revision}");
        let (label, variables) = (name.to_string(), template.variables().into_iter());
        let doc = format!(" Revision {revision}, with a value for each of its variables.");
        let fields = template.variables().into_iter().map(|variable| {
            let (doc, field) = (format!(" The text for `{{{{{variable}}}}}`."), ident(variable));
            quote!(#[doc = #doc] pub #field: &'a str)
        });
        let pieces = template.slots.iter().map(|(variable, fixed)| {
            let field = ident(variable);
            quote!((self.#field, #fixed))
        });
        let runtime = &self.options.runtime;
        let (declaration, lifetime, suffix) = if template.slots.is_empty() {
            (quote!(;), None, quote!(String::new()))
        } else {
            (
                quote!(<'a> { #(#fields),* }),
                Some(quote!(<'_>)),
                quote!(#runtime::__private::fill_prompt(Self::PREFIX, &[#(#pieces),*])),
            )
        };
        let model = prompt.model.as_ref().map_or(quote!(None), |model| quote!(Some(#model)));
        let (prefix, settings) = (&template.prefix, quoted(settings));
        let (revision, fingerprint) =
            (Literal::u32_unsuffixed(*revision), PromptRecord::of(prompt, bound_to).fingerprint);
        let size_limit = prompt
            .size_limit
            .map(Literal::usize_unsuffixed)
            .map(|bytes| quote!(const SIZE_LIMIT: Option<usize> = Some(#bytes);));
        let roles = self.role_items(&prompt.turns);
        quote! {
            #[doc = #doc]
            #[derive(Clone, Copy)]
            pub struct #name #declaration

            // The variables hold users' text, which no schema has marked.
            #[automatically_derived]
            impl ::core::fmt::Debug for #name #lifetime {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.debug_struct(#label) #(.field(#variables, &#runtime::__private::Masked))* .finish()
                }
            }

            #[automatically_derived]
            impl #runtime::Prompt for #name #lifetime {
                type Reply = #reply;
                const REVISION: u32 = #revision;
                const MODEL: Option<&'static str> = #model;
                const SETTINGS: &'static str = #settings;
                const PREFIX: &'static str = #prefix;
                const FINGERPRINT: &'static str = #fingerprint;
                #size_limit
                #roles

                fn suffix(&self) -> String {
                    #suffix
                }
            }
        }
    }

    /// What a prompt of several turns has beyond the trait's defaults.
    fn role_items(&self, turns: &Turns) -> Option<TokenStream> {
        let runtime = &self.options.runtime;
        let leading = turns.leading.iter().map(|turn| {
            let text = &turn.text;
            match turn.role {
                Role::System => quote!(#runtime::PromptTurn::System(#text)),
                Role::User => quote!(#runtime::PromptTurn::User(#text)),
                Role::Assistant => quote!(#runtime::PromptTurn::Assistant(#text)),
                Role::Cache => quote!(#runtime::PromptTurn::CacheMark),
            }
        });
        let start = &turns.template.prefix[turns.last_start..];
        (!turns.leading.is_empty()).then(|| {
            quote! {
                const LEADING_TURNS: &'static [#runtime::PromptTurn] = &[#(#leading),*];

                fn last_turn(&self) -> String {
                    [#start, &self.suffix()].concat()
                }
            }
        })
    }
}
