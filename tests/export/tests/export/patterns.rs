//! Which patterns each provider gets, and in what spelling.

use driftlock::Provider::{self, Anthropic, LlamaCpp, OpenAi};
use fastrand::Rng;
use serde_json::json;

use crate::sent;

fn sent_pattern(pattern: &str, provider: Provider) -> Option<String> {
    let schema = sent(&json!({"type": "string", "pattern": pattern}), provider);
    let kept = schema["pattern"].as_str().map(str::to_owned);
    assert_eq!(kept.is_none(), schema["description"] == format!("(pattern: {pattern})"));
    kept
}

#[test]
fn a_grammar_gets_plain_classes_between_anchors() {
    for (written, expected) in [
        (r"^\d{3}$", "^[0-9]{3}$"),
        (r"^\w+\.(?:png|jpg)$", "^[0-9A-Z_a-z]+[.](png|jpg)$"),
        (r"^a$|^b-c$", r"^(a|b[\x2D]c)$"),
        (r"^(|ab)c+?$", "^(ab)?c+$"),
        ("^[一-龥]{2,}$", r"^[\u4E00-\u9FA5]{2,}$"),
        (r"^(?i:ab)$", "^[Aa][Bb]$"),
    ] {
        assert_eq!(sent_pattern(written, LlamaCpp).as_deref(), Some(expected));
    }
}

#[test]
fn a_grammar_gets_nothing_that_would_fail_or_let_a_string_end_early() {
    for pattern in [
        "[0-9]{3}",
        "^a",
        "^a|b$",
        "^.+$",
        "^[^a]$",
        r"^a\sb$",
        r"^\\$",
        "^(a*)*$",
        "^(?=a)a$",
        "^a{3000}$",
        "^$",
        "^😀$",
    ] {
        assert_eq!(sent_pattern(pattern, LlamaCpp), None, "{pattern}");
    }
}

#[test]
fn hosted_providers_get_the_common_syntax_as_written() {
    for pattern in [r"^\d{3}$", "[^a].", r"^(?:a|\u00e9)+\s$"] {
        assert_eq!(sent_pattern(pattern, Anthropic).as_deref(), Some(pattern));
    }
    for pattern in [r"\bcat", "a(?!b)", r"(a)\1", r"\p{L}", "(?<name>a)", "[^]", "[a&&b]", "(a{50}){50}"] {
        assert_eq!([OpenAi, Anthropic].map(|provider| sent_pattern(pattern, provider)), [None, None], "{pattern}");
    }
}

fn random_pattern(rng: &mut Rng, depth: u8) -> String {
    let part = |rng: &mut Rng| {
        let atom = match rng.u8(..if depth == 0 { 3 } else { 5 }) {
            0..=2 => rng.choice(["a", "1", "-", r"\d", r"\.", "[a-]", r"[\^1]", r"\w", "é"]).unwrap().to_owned(),
            3 => format!("(?:{})", random_pattern(rng, depth - 1)),
            _ => format!("({}|{})", random_pattern(rng, depth - 1), random_pattern(rng, depth - 1)),
        };
        atom + rng.choice(["", "", "", "?", "*", "+", "{2}", "{0,2}", "{0}"]).unwrap()
    };
    (0..rng.u8(..3)).map(|_| part(rng)).collect()
}

#[test]
fn a_respelt_pattern_matches_the_same_strings() {
    let mut rng = Rng::with_seed(3);
    let (mut respelt, mut matches) = (0, 0);
    for _ in 0..300 {
        let written = format!("^{}$", random_pattern(&mut rng, 2));
        let Some(sent) = sent_pattern(&written, LlamaCpp) else { continue };
        respelt += 1;
        let [before, after] =
            [&written, &sent].map(|pattern| jsonschema::validator_for(&json!({"pattern": pattern})).unwrap());
        for _ in 0..100 {
            let text: String = (0..rng.u8(..4)).map(|_| rng.choice(['a', '1', '-', '.', '^', 'é']).unwrap()).collect();
            let text = json!(text);
            assert_eq!(before.is_valid(&text), after.is_valid(&text), "{text} against {written} and {sent}");
            matches += usize::from(before.is_valid(&text));
        }
    }
    assert!(respelt > 100 && matches > 1_000, "{respelt} patterns and {matches} matches test little");
}
