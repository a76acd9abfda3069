//! Compiles ECMA-262 patterns to the tables that the runtime matches with.
//!
//! The runtime's parser gives a syntax tree, [`lower`] reduces that to a few kinds of expression,
//! [`program`] assembles those into an NFA, and [`dfa`] makes it deterministic where that is cheap.

mod alphabet;
mod char_set;
mod dfa;
mod error;
mod expr;
mod lower;
mod portable;
mod program;
mod subsets;
mod table;
#[cfg(test)]
mod tests;

use bumpalo::Bump;
use driftlock_core::pattern::{self, Engine, Pattern};
pub(crate) use error::PatternError;
use expr::Lowered;
pub(crate) use portable::{for_grammar, is_common};
use proc_macro2::{Literal, TokenStream};
use program::Program;
use quote::quote;

/// The most bytes that a pattern may have.
const MAX_LENGTH: usize = 100_000;

/// Compiles `source`, keeping its tables in `arena`.
pub(crate) fn compile<'a>(source: &'a str, arena: &'a Bump) -> Result<Pattern<'a>, PatternError> {
    let lowered = read(source)?;
    match dfa::build(&lowered, arena) {
        Some(dfa) => Ok(Pattern::from_dfa(source, dfa)),
        None => simulated(source, &lowered, arena),
    }
}

fn read(source: &str) -> Result<Lowered, PatternError> {
    if source.len() > MAX_LENGTH {
        return Err(PatternError::too_long(MAX_LENGTH));
    }
    let syntax = pattern::parse(source).map_err(|error| PatternError::syntax(error, source))?;
    lower::lower(&syntax)
}

fn simulated<'a>(source: &'a str, lowered: &Lowered, arena: &'a Bump) -> Result<Pattern<'a>, PatternError> {
    let program = Program::assemble(&lowered.root, &lowered.looks, &lowered.sets)?;
    Ok(Pattern::from_nfa(source, program.store(arena)))
}

/// A constant expression of type `Pattern<'static>`, for a scope where `rt` is the runtime's support.
pub(crate) fn to_tokens(pattern: &Pattern<'_>) -> TokenStream {
    let source = pattern.source();
    match pattern.engine() {
        Engine::Dfa(dfa) => {
            let [ascii, ranges, cells] = [dfa.ascii, dfa.ranges, dfa.cells].map(Literal::byte_string);
            quote! {
                rt::Pattern::from_dfa(#source, rt::Dfa { ascii: #ascii, ranges: #ranges, cells: #cells })
            }
        }
        Engine::Nfa(nfa) => {
            let [program, sets, passes] = [nfa.program, nfa.sets, nfa.passes].map(Literal::byte_string);
            quote! {
                rt::Pattern::from_nfa(#source, rt::Nfa { program: #program, sets: #sets, passes: #passes })
            }
        }
    }
}
