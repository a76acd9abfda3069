//! Which engine a pattern gets, and the code that holds its tables.

use bumpalo::Bump;
use driftlock_core::pattern::{self as rt, Engine};

use super::compile;
use crate::schema::pattern::to_tokens;

fn dfa_bytes(source: &str) -> Option<usize> {
    match compile(source, &Bump::new()).unwrap().engine() {
        Engine::Dfa(dfa) => Some(dfa.ascii.len() + dfa.ranges.len() + dfa.cells.len()),
        Engine::Nfa(_) => None,
    }
}

#[test]
fn everyday_patterns_get_a_small_dfa() {
    for source in [
        r"^\+?[0-9][0-9 -]{5,18}[0-9]$",
        r"^(?:\S+\s+){0,199}\S+$",
        "[a-zA-Z0-9_-]{162}",
        r"^\p{L}+$",
        r"\b(yes|no)\b",
        r"^(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{8,32}$",
    ] {
        let size = dfa_bytes(source);
        assert!(size.is_some_and(|size| size < 6_000), "{source}: {size:?}");
    }
}

#[test]
fn a_search_for_any_of_many_words_gets_a_dfa() {
    let depots = ["bergen", "dublin", "kyoto", "lagos", "quito", "vaxjo", "zurich", "perth", "malmo", "cusco"];
    let gates = depots.iter().flat_map(|depot| (1..=14).map(move |gate| format!("{depot}-gate{gate}x")));
    let source = gates.collect::<Vec<_>>().join("|");
    assert!(dfa_bytes(&source).is_some());

    let arena = Bump::new();
    let pattern = compile(&source, &arena).unwrap();
    assert!(pattern.is_match("via kykyoto-gate12x") && !pattern.is_match("kyoto-gate15x"));
}

#[test]
fn a_dfa_that_would_explode_gives_way_to_the_nfa() {
    assert_eq!(dfa_bytes("a[ab]{30}$"), None);
}

/// Compiles the code in a file, after checking that it is what the build step writes today.
macro_rules! emitted {
    ($file:literal) => {{
        const PATTERN: rt::Pattern<'static> = include!($file);
        let code = to_tokens(&compile(PATTERN.source(), &Bump::new()).unwrap());
        assert_eq!(code.to_string(), include_str!($file).trim_end());
        PATTERN
    }};
}

#[test]
fn emitted_code_is_a_constant_that_matches() {
    let (dfa, nfa) = (emitted!("dfa.expr"), emitted!("nfa.expr"));
    assert!(dfa.is_match("\"é1") && !dfa.is_match("\"e1"));
    assert!(nfa.is_match("ac") && !nfa.is_match("ab"));
}
