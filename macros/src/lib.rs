//! Derives that stop the build when a contract and its consumers drift apart, and the macro `build!`.
//!
//! Use them through the `driftlock` crate, which re-exports them and documents their attributes.
//!
//! The derives know nothing of any schema. They parse the item, check what can be checked from its
//! text, and expand to constants with which the compiler judges the rest.

mod ast;
mod attr;
mod build;
mod expand;
mod fresh;
mod handler;
mod rename_rule;
mod ty;
mod valid;

use ast::{Item, Side};
use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

#[expect(missing_docs, reason = "documented where `driftlock` re-exports it, so that the examples run")]
#[proc_macro_derive(Consumer, attributes(contract))]
pub fn derive_consumer(input: TokenStream) -> TokenStream {
    derive(&parse_macro_input!(input), Side::Consumer).into()
}

#[expect(missing_docs, reason = "documented where `driftlock` re-exports it, so that the examples run")]
#[proc_macro_derive(Producer, attributes(contract))]
pub fn derive_producer(input: TokenStream) -> TokenStream {
    derive(&parse_macro_input!(input), Side::Producer).into()
}

/// What `driftlock::build!` calls, with the path of that crate in front of the literal.
#[proc_macro]
pub fn build(input: TokenStream) -> TokenStream {
    build::expand(input.into()).unwrap_or_else(Error::into_compile_error).into()
}

#[expect(missing_docs, reason = "documented where `driftlock-llm` re-exports it")]
#[proc_macro_attribute]
pub fn handler(subject: TokenStream, item: TokenStream) -> TokenStream {
    handler::expand(&parse_macro_input!(subject), parse_macro_input!(item)).into()
}

/// Stops the build if checked-in code is older than its schemas. Only `cargo driftlock generate` writes calls of it.
#[doc(hidden)]
#[proc_macro]
pub fn assert_fresh(input: TokenStream) -> TokenStream {
    parse_macro_input!(input as fresh::Inputs).check().into()
}

/// The impls come with the errors, so that a mistake does not echo at every use of the type.
fn derive(input: &DeriveInput, side: Side) -> proc_macro2::TokenStream {
    let mut errors = Vec::new();
    let item = Item::parse(input, side, &mut errors);
    valid::check_declaration(&item, &mut errors);
    // Verdicts on a declaration that was not understood would report mistakes that are not there.
    let mut output = if errors.is_empty() { expand::judged(&item) } else { expand::stubs(&item) };
    valid::check_serde_default(&item, &mut errors);
    output.extend(errors.iter().map(Error::to_compile_error));
    output
}
