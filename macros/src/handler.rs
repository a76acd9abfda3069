//! `#[handler]`: the traits of a tool's handler, from methods over plain types.
//!
//! Each method stays as it was written, under a name of its own, and the trait's method calls it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, ImplItem, ItemImpl, Path, Signature, Token, parse_quote, token};

/// What the attribute names.
pub(crate) enum Subject {
    /// The modules of the tool sets that the type handles.
    Sets(Vec<Path>),
    /// A tool, and the braces of its `arguments!`.
    Tool(Path, TokenStream),
}

impl Parse for Subject {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let ahead = input.fork();
        if ahead.parse::<Path>().is_ok() && ahead.peek(token::Brace) {
            return Ok(Self::Tool(input.parse()?, input.parse()?));
        }
        Ok(Self::Sets(Punctuated::<Path, Token![,]>::parse_terminated(input)?.into_iter().collect()))
    }
}

/// The methods of each trait.
#[derive(Default)]
struct Methods {
    session: TokenStream,
    handle: TokenStream,
    idempotent: TokenStream,
}

pub(crate) fn expand(subject: &Subject, mut block: ItemImpl) -> TokenStream {
    let (mut methods, mut errors) = (Methods::default(), TokenStream::new());
    for item in &mut block.items {
        let added = match (subject, item) {
            // The block of the tool sets may be the one that has the type's other methods.
            (Subject::Sets(_), item) if !matches!(&*item, ImplItem::Fn(method) if method.sig.ident == "principal") => {
                Ok(())
            }
            (_, ImplItem::Fn(method)) => {
                // The trait dictates these shapes.
                method
                    .attrs
                    .push(parse_quote!(#[allow(non_snake_case, clippy::unused_self, clippy::unnecessary_wraps)]));
                methods.add(subject, &mut method.sig)
            }
            (_, other) => Err(Error::new_spanned(other, "the block of a tool holds only methods")),
        };
        errors.extend(added.err().map(Error::into_compile_error));
    }
    let (Methods { session, handle, idempotent }, tools) = (methods, quote!(::driftlock_llm::tools));
    let (handler, (generics, _, bounds)) = (&block.self_ty, block.generics.split_for_impl());
    let implement = |name: TokenStream, items: TokenStream| quote_spanned!(handler.span()=> #[automatically_derived] impl #generics #name for #handler #bounds { #items });
    let impls = match subject {
        Subject::Sets(_) if session.is_empty() => {
            let help = "for a tool's methods, put braces after its name, as in `#[handler(Refund {})]`";
            let error = Error::new_spanned(handler, format!("the block of a tool set needs a `principal`; {help}"));
            vec![error.into_compile_error()]
        }
        Subject::Sets(sets) => {
            let sets = sets.iter().map(|set| implement(quote!(#set::Handler), TokenStream::new()));
            sets.chain([implement(quote!(#tools::Session), session)]).collect::<Vec<_>>()
        }
        Subject::Tool(tool, arguments) => {
            let written_for =
                quote_spanned!(tool.span()=> type WrittenFor = ::driftlock_llm::tools::arguments!(#tool #arguments););
            let writes = (!idempotent.is_empty()).then(|| implement(quote!(#tools::Idempotent<#tool>), idempotent));
            writes.into_iter().chain([implement(quote!(#tools::Handle<#tool>), quote!(#written_for #handle))]).collect()
        }
    };
    quote!(#block #(#impls)* #errors)
}

impl Methods {
    /// Renames a method, so that the blocks of several tools can each have one, and adds the trait's method for it.
    fn add(&mut self, subject: &Subject, signature: &mut Signature) -> syn::Result<()> {
        let (name, span) = (signature.ident.clone(), signature.ident.span());
        let owner = match subject {
            Subject::Sets(_) => String::new(),
            Subject::Tool(tool, _) => tool.segments.iter().map(|segment| segment.ident.to_string()).collect(),
        };
        let own = format_ident!("__{}_{}", owner.replace("r#", ""), name, span = span);
        signature.ident = own.clone();
        let wait = signature.asyncness.map(|_| quote_spanned!(span=> .await));
        let tools = quote_spanned!(span=> ::driftlock_llm::tools);
        let (result, error) = (quote!(::core::result::Result), quote!(#tools::ToolError));
        match (subject, name.to_string().as_str()) {
            (Subject::Sets(_), _) => self.session.extend(quote_spanned! {span=>
                fn principal(&self) -> #tools::Principal<'_> {
                    let (tenant, id) = self.#own();
                    #tools::Principal { tenant, id }
                }
            }),
            (Subject::Tool(tool, _), "scope") => self.handle.extend(quote_spanned! {span=>
                async fn scope(&self, arguments: &#tool) -> #result<#tools::Decision, #error> {
                    #tools::__private::Verdict::into_decision(self.#own(arguments) #wait)
                }
            }),
            (Subject::Tool(tool, _), "run") => {
                let effect_id = (signature.inputs.len() > 2).then(|| quote_spanned!(span=> &call.effect().id));
                self.handle.extend(quote_spanned! {span=>
                    async fn run(&self, call: #tools::Cleared<'_, #tool>) -> #result<<#tool as #tools::Tool>::Output, #error> {
                        self.#own(call.arguments(), #effect_id) #wait.map_err(<#error>::from)
                    }
                });
            }
            (Subject::Tool(..), "ledger") => self.idempotent.extend(quote_spanned! {span=>
                fn ledger(&self) -> &::driftlock_llm::ledger::Ledger {
                    self.#own()
                }
            }),
            (Subject::Tool(tool, _), "key") => self.idempotent.extend(quote_spanned! {span=>
                fn key(&self, arguments: &#tool) -> #tools::Key {
                    #tools::Key::from(self.#own(arguments))
                }
            }),
            (Subject::Tool(tool, _), "look_up") => self.idempotent.extend(quote_spanned! {span=>
                async fn look_up(
                    &self,
                    arguments: &#tool,
                    effect: &#tools::Effect,
                ) -> #result<#tools::Finding<<#tool as #tools::Tool>::Output>, #error> {
                    self.#own(arguments, &effect.id) #wait.map(::core::convert::Into::into).map_err(<#error>::from)
                }
            }),
            (Subject::Tool(..), _) => {
                let known = "`scope`, `run`, `ledger`, `key` and `look_up`";
                return Err(Error::new(span, format!("`{name}` is no method of a handler, which has {known}")));
            }
        }
        Ok(())
    }
}
