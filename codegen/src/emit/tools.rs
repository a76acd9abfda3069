//! The `tool_sets` module: what makes contracts tools, and a module for each set.

use driftlock_core::Provider;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::exports::provider_variant;
use super::print::Printer;
use super::wire::quoted;
use super::{Options, docs};
use crate::providers::export::{ToolDefinition, constant_name};
use crate::providers::tools::{Argument, Root, TOOLS_MODULE, Tool, ToolSet, Toolbox, WHOLE};
use crate::schema::load::Risk;
use crate::types::identifier::{Casing, Scope, ident, name_for};
use crate::types::model::Model;

pub(super) struct ToolEmitter<'e, 'a> {
    model: &'e Model<'a>,
    runtime: &'e TokenStream,
    /// The path of the `tools` module of `driftlock-llm`.
    tools: TokenStream,
}

/// A tool as the code of one set names it.
struct ToolInSet<'e> {
    tool: &'e Tool,
    variant: syn::Ident,
    path: TokenStream,
    index: Literal,
}

impl<'e, 'a> ToolEmitter<'e, 'a> {
    pub(super) fn new(model: &'e Model<'a>, Options { runtime, llm, .. }: &'e Options<'_>) -> Self {
        Self { model, runtime, tools: quote!(#llm::tools) }
    }

    pub(super) fn print(&self, printer: &mut Printer, toolbox: &Toolbox) {
        let head = quote! {
            /// The tool sets of the settings.
            #[allow(
                dead_code, deprecated, unused_qualifications, rustdoc::bare_urls, clippy::doc_markdown,
                clippy::enum_variant_names, clippy::large_enum_variant, clippy::module_inception,
                clippy::too_many_lines, clippy::upper_case_acronyms
            )]
            #[rustfmt::skip]
            pub
        };
        printer.module(&head, TOOLS_MODULE, |printer| {
            for set in &toolbox.sets {
                let doc = format!(" The tool set {}.", docs::code(&set.name));
                printer.module(&quote!(#[doc = #doc] pub), &name_for(&set.name, Casing::Snake), |printer| {
                    let members = self.members(set, toolbox);
                    printer.items(self.declarations(&members));
                    printer.items(set.definitions.iter().map(|(provider, all)| self.offer(*provider, all)).collect());
                    printer.items(self.set_impls(set, &members));
                });
            }
            printer.items(toolbox.tools.iter().map(|tool| self.tool_impl(tool)).collect());
        });
    }

    /// The path of a root type, from the `tool_sets` module.
    fn path_of(&self, root: &Root) -> TokenStream {
        let own = &self.model[root.id];
        let path = self.model[own.module].path.iter().chain([&own.name]).map(|name| ident(name));
        quote!(super #(::#path)*)
    }

    fn members<'t>(&self, set: &ToolSet, toolbox: &'t Toolbox) -> Vec<ToolInSet<'t>> {
        let mut scope = Scope::default();
        let members = set.tools.iter().enumerate().map(|(index, &tool)| {
            let tool = &toolbox.tools[tool];
            let variant = scope.claim(&name_for(&tool.arguments.contract.name, Casing::Pascal), Casing::Pascal);
            let path = self.path_of(&tool.arguments);
            ToolInSet {
                tool,
                variant: ident(&variant),
                path: quote!(super::#path),
                index: Literal::usize_unsuffixed(index),
            }
        });
        members.collect()
    }

    fn tool_impl(&self, tool: &Tool) -> TokenStream {
        let (tools, arguments) = (&self.tools, self.path_of(&tool.arguments));
        let risk = format_ident!("{}", name_for(tool.risk.as_str(), Casing::Pascal));
        let (output, form) = match &tool.result {
            Some(result) => (self.path_of(result), quote!(CONTRACT)),
            None => (quote!(::std::string::String), quote!(TEXT)),
        };
        let signature = self.signature(tool);
        let confirm_within = tool.confirm_within_minutes.map(Literal::u32_unsuffixed).map(|minutes| {
            quote!(const CONFIRM_WITHIN: ::core::time::Duration = ::core::time::Duration::from_mins(#minutes);)
        });
        let rewordings = tool.rewordings.iter().map(|(version, fingerprint)| {
            let version = version.to_string();
            quote!((#version, #fingerprint))
        });
        quote! {
            #[automatically_derived]
            impl #tools::Tool for #arguments {
                type Risk = #tools::risk::#risk;
                type Output = #output;
                const RESULT: #tools::__private::ResultForm<Self::Output> = #tools::__private::ResultForm::#form;
                const SIGNATURE: #tools::__private::Signature = #signature;
                const REWORDINGS: &'static [(&'static str, &'static str)] = &[#(#rewordings),*];
                #confirm_within
            }
        }
    }

    fn signature(&self, Tool { arguments: Root { contract, id }, signature, .. }: &Tool) -> TokenStream {
        let (tools, title) = (&self.tools, format!("{} {}", contract.name, contract.version));
        let spelt = |Argument { name, digest }: &Argument| format!("{name}: \"{digest}\"");
        let arguments = signature.iter().map(|argument| {
            let Argument { name, digest } = argument;
            let subject = if name == WHOLE { "the schema".to_owned() } else { format!("the argument `{name}`") };
            let error = format!(
                "{subject} of {title} is new to this handler, or has changed\n  \
                 help: see that `scope` and `run` deal with it, then write `{}`",
                spelt(argument)
            );
            quote!((#name, #digest, #error))
        });
        let (root, list) = (&self.model[*id].name, signature.iter().map(spelt).collect::<Vec<_>>().join(", "));
        let otherwise = format!(
            "these are not the arguments of {title}\n  \
             help: see that `scope` and `run` deal with each, then write `arguments!({root} {{ {list} }})`"
        );
        quote!(#tools::__private::Signature { arguments: &[#(#arguments),*], otherwise: #otherwise })
    }

    fn declarations(&self, members: &[ToolInSet<'_>]) -> TokenStream {
        let tools = &self.tools;
        let variants = members.iter().map(|ToolInSet { tool, variant, path, .. }| {
            let Root { contract, .. } = &tool.arguments;
            let doc =
                format!(" {} {}, of risk `{}`.", docs::code(&contract.name), contract.version, tool.risk.as_str());
            quote!(#[doc = #doc] #variant(#tools::Call<'a, #path>))
        });
        let bounds = members.iter().map(|ToolInSet { tool, path, .. }| match tool.risk {
            Risk::Read => quote!(#tools::Handle<#path>),
            Risk::Write | Risk::Irreversible => quote!(#tools::Idempotent<#path>),
        });
        quote! {
            /// Stands for the set in types, as in `Offer<Set>`.
            #[derive(Clone, Copy, Debug)]
            pub enum Set {}

            /// A call of a tool that was on offer, with arguments that satisfy its contract.
            #[derive(Debug)]
            pub enum Call<'a> { #(#variants),* }

            /// A type that handles every tool of the set. It has no items of its own.
            pub trait Handler: #(#bounds)+* {}
        }
    }

    fn offer(&self, provider: Provider, definitions: &[ToolDefinition]) -> TokenStream {
        let (tools, runtime) = (&self.tools, self.runtime);
        let definitions = definitions.iter().map(|ToolDefinition { entry, arguments, result, .. }| {
            let (json, is_wrapped) = (quoted(entry), arguments.is_wrapped);
            let structured = match result {
                None => quote!(No),
                Some(result) if result.is_wrapped => quote!(Wrapped),
                Some(_) => quote!(Plain),
            };
            quote! {
                #tools::__private::Definition {
                    json: #json, is_wrapped: #is_wrapped, structured: #tools::__private::Structured::#structured
                }
            }
        });
        let doc = format!(" The set as `{provider}` takes it, with no tool on offer yet.");
        let (name, provider) = (ident(&constant_name(provider)), provider_variant(provider));
        quote! {
            #[doc = #doc]
            pub const #name: #tools::Offer<Set> = #tools::Offer::new(#runtime::Provider::#provider, &[#(#definitions),*]);
        }
    }

    fn set_impls(&self, set: &ToolSet, members: &[ToolInSet<'_>]) -> TokenStream {
        let (tools, runtime, name) = (&self.tools, self.runtime, &set.name);
        let offers = set.definitions.iter().map(|&(provider, _)| ident(&constant_name(provider)));
        let names = members.iter().map(|member| &member.tool.arguments.contract.name);
        let steps = members.iter().map(|member| ident(member.tool.risk.as_str()));
        let variants: Vec<_> = members.iter().map(|member| &member.variant).collect();
        let paths: Vec<_> = members.iter().map(|member| &member.path).collect();
        let indices: Vec<_> = members.iter().map(|member| &member.index).collect();
        quote! {
            #[automatically_derived]
            impl #tools::ToolSet for Set {
                type Call<'a> = Call<'a>;
                const NAME: &'static str = #name;
                const TOOLS: &'static [#tools::ToolInfo] = &[#(<#paths as #tools::Tool>::INFO),*];
                const OFFERS: &'static [#tools::Offer<Self>] = &[#(#offers),*];
                const SCHEMAS: &'static [#runtime::__private::Node<'static>] =
                    &[#(<#paths as #runtime::__private::Wire>::NODE),*];

                #[inline]
                fn shape(
                    proposal: #tools::__private::Proposal<'_, impl FnOnce() -> #tools::ToolOutcome>,
                ) -> Result<Call<'_>, #tools::ToolOutcome> {
                    match proposal.name() {
                        #(#names => proposal.shape(#indices, Call::#variants),)*
                        _ => Err(proposal.not_offered()),
                    }
                }
            }

            #[automatically_derived]
            impl<H: Handler> #tools::Dispatch<H> for Set {
                async fn dispatch<'a>(call: Self::Call<'a>, errand: #tools::__private::Errand<'a, H>) -> #tools::ToolOutcome {
                    let (Ok(outcome) | Err(outcome)) = match &call {
                        #(Call::#variants(call) => errand.#steps(call).await,)*
                    };
                    outcome
                }
            }

            #(
                #[automatically_derived]
                impl #tools::Includes<#paths> for Set { const INDEX: usize = #indices; }
            )*
        }
    }
}
