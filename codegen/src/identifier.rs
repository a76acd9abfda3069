//! Rust names for keys and labels in any script.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;
use unicode_security::{GeneralSecurityProfile, is_potential_mixed_script_confusable_char};

/// How many characters of a long label make it into a name.
const MAX_LENGTH: usize = 64;

/// Longer symbols come before those they start with.
const SYMBOLS: &[(&str, &str)] = &[
    ("<=", "less or equal"),
    (">=", "greater or equal"),
    ("==", "equal"),
    ("!=", "not equal"),
    ("<>", "not equal"),
    ("&&", "and"),
    ("||", "or"),
    ("<", "less"),
    (">", "greater"),
    ("=", "equals"),
    ("≤", "less or equal"),
    ("≥", "greater or equal"),
    ("≠", "not equal"),
    ("≈", "about"),
    ("+", "plus"),
    ("-", "minus"),
    ("*", "star"),
    ("/", "slash"),
    ("\\", "backslash"),
    ("%", "percent"),
    ("#", "hash"),
    ("@", "at"),
    ("&", "and"),
    ("|", "pipe"),
    ("!", "not"),
    ("?", "question"),
    ("^", "caret"),
    ("~", "tilde"),
    ("$", "dollar"),
    ("€", "euro"),
    ("£", "pound"),
    ("¥", "yen"),
    ("°", "degree"),
    ("μ", "micro"),
    ("Ω", "omega"),
    (".", "dot"),
    (",", "comma"),
    (":", "colon"),
    (";", "semicolon"),
    ("_", "underscore"),
    (" ", "space"),
    ("\t", "tab"),
    ("\n", "newline"),
    ("\r", "return"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    /// For fields and modules.
    Snake,
    /// For types and variants.
    Pascal,
}

/// A valid name for any text. Symbols only separate words, unless there is nothing else.
pub(crate) fn name_for(text: &str, case: Case) -> String {
    plain_name(text, case, Letters::for_texts([text]))
}

fn plain_name(text: &str, case: Case, letters: Letters) -> String {
    spell(text, case, letters, !text.nfkc().any(|letter| letters.contains(letter)))
}

/// The characters that may stand in a name as they are.
#[derive(Clone, Copy)]
enum Letters {
    Ascii,
    AnyScript,
}

impl Letters {
    /// rustc warns of a script that a crate uses only for look-alikes of other letters, as in `μm`.
    fn for_texts<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut foreign = texts
            .into_iter()
            .filter(|text| !text.is_ascii())
            .flat_map(unicode_normalization::UnicodeNormalization::nfkc)
            .filter(|letter| !letter.is_ascii());
        // A name may have the letter in either case.
        let is_telling = |letter: char| {
            let mut cases = letter.to_lowercase().chain(letter.to_uppercase());
            let is_latin = matches!(letter, ..'\u{250}' | '\u{1e00}'..='\u{1eff}');
            Self::AnyScript.contains(letter) && (is_latin || !cases.any(is_potential_mixed_script_confusable_char))
        };
        if foreign.any(is_telling) { Self::AnyScript } else { Self::Ascii }
    }

    fn contains(self, letter: char) -> bool {
        match self {
            _ if letter.is_ascii() => letter.is_ascii_alphanumeric(),
            Self::Ascii => false,
            Self::AnyScript => is_xid_continue(letter) && letter.identifier_allowed() && letter != '·',
        }
    }
}

/// Names for texts that share a scope. They differ from each other, and are as plain as that allows.
///
/// The first of each pair is the name that the schema asks for, if it does.
pub(crate) fn names_for(texts: &[(Option<&str>, &str)], case: Case, scope: &mut Scope) -> Vec<String> {
    let letters = Letters::for_texts(texts.iter().map(|&(_, text)| text));
    let plain: Vec<_> = texts.iter().map(|(_, text)| plain_name(text, case, letters)).collect();
    let mut uses = HashMap::<&str, usize>::new();
    for name in &plain {
        *uses.entry(name).or_default() += 1;
    }
    let wanted = |index: usize| match texts[index] {
        (Some(chosen), _) => chosen.to_owned(),
        // `C` and `C++`, or `1` and `-1`, differ in their symbols.
        (None, text) if uses[plain[index].as_str()] > 1 => spell(text, case, letters, true),
        (None, _) => plain[index].clone(),
    };

    // A name that was asked for, or that is the text itself, is never the one to get a number.
    let mut order: Vec<_> = (0..texts.len()).collect();
    order.sort_by_key(|&index| (texts[index].0.is_none(), plain[index] != texts[index].1));
    let mut names = vec![String::new(); texts.len()];
    for index in order {
        names[index] = scope.claim(&wanted(index), case);
    }
    names
}

/// The names that are taken in one module, struct or enum.
#[derive(Default)]
pub(crate) struct Scope {
    taken: HashSet<String>,
    next_number: HashMap<String, usize>,
}

impl Scope {
    pub(crate) fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(name)
    }

    /// Takes `wanted`, or else that name with the lowest free number.
    pub(crate) fn claim(&mut self, wanted: &str, case: Case) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.next_number.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            let separator = if case == Case::Snake { "_" } else { "" };
            name = format!("{}{separator}{number}", wanted.trim_end_matches('_'));
        }
        name
    }
}

/// Whether a schema's `x-rust-name` can be used as it is.
pub(crate) fn is_usable(name: &str) -> bool {
    let mut letters = name.chars();
    letters.next().is_some_and(is_xid_start)
        && letters.all(is_xid_continue)
        && !cannot_be_raw(name)
        && name.nfc().eq(name.chars())
}

/// An `x-rust-name` that starts with a capital names a type or a variant; any other names a field.
pub(crate) fn case_of(name: &str) -> Case {
    if name.starts_with(char::is_uppercase) { Case::Pascal } else { Case::Snake }
}

/// The token for a name from this module, which is raw if the name is a keyword.
pub(crate) fn ident(name: &str) -> syn::Ident {
    let span = proc_macro2::Span::call_site();
    // `syn` does not yet count `gen`, which edition 2024 reserves.
    let is_keyword = name.len() <= 8
        && !name.starts_with(char::is_uppercase)
        && (name == "gen" || syn::parse_str::<syn::Ident>(name).is_err());
    if is_keyword { syn::Ident::new_raw(name, span) } else { syn::Ident::new(name, span) }
}

fn cannot_be_raw(name: &str) -> bool {
    matches!(name, "self" | "Self" | "super" | "crate")
}

fn spell(text: &str, case: Case, letters: Letters, with_symbols: bool) -> String {
    // rustc takes names that normalise alike for one name, and warns of the uncommon forms.
    let text: String = text.nfkc().take(MAX_LENGTH).collect();
    let mut words = String::new();
    let mut rest = text.as_str();
    while let Some(letter) = rest.chars().next() {
        let symbol = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol));
        let (written, after) = rest.split_at(symbol.map_or(letter.len_utf8(), |(symbol, _)| symbol.len()));
        let is_between = |test: &dyn Fn(char) -> bool| words.ends_with(test) && after.starts_with(test);
        let is_sign =
            words.is_empty() && matches!(written, "-" | "+") && after.starts_with(|next: char| next.is_ascii_digit());
        match symbol {
            _ if letters.contains(letter) => words.extend([written]),
            Some((_, word)) if letter.is_alphabetic() => words.extend([" ", word, " "]),
            None if letter == '\'' => {}
            None if with_symbols || letter.is_alphanumeric() => words = format!("{words} u{:x} ", u32::from(letter)),
            // `1.5` and `15` must not read alike.
            Some((".", _)) if case == Case::Pascal && is_between(&|digit| digit.is_ascii_digit()) => {
                words.push_str(" dot ");
            }
            Some(("-" | "_" | " ", _)) if is_between(&|letter| letters.contains(letter)) => words.push(' '),
            Some((_, word)) if with_symbols || is_sign => words.extend([" ", word, " "]),
            _ => words.push(' '),
        }
        rest = after;
    }

    let name = match case {
        Case::Snake => words.to_snake_case(),
        Case::Pascal => words.to_upper_camel_case(),
    };
    let name: String = name.nfc().filter(|&letter| is_xid_continue(letter)).collect();
    match (case, name.chars().next()) {
        (Case::Snake, None) => "empty".to_owned(),
        (Case::Pascal, None) => "Empty".to_owned(),
        (Case::Snake, Some(first)) if !is_xid_start(first) => format!("n{name}"),
        (Case::Pascal, Some(first)) if !is_xid_start(first) => format!("N{name}"),
        _ if cannot_be_raw(&name) => format!("{name}_"),
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::{Case, Scope, names_for};

    fn names(texts: &[&str], case: Case) -> String {
        let texts: Vec<_> = texts.iter().map(|&text| (None, text)).collect();
        names_for(&texts, case, &mut Scope::default()).join(" ")
    }

    #[test]
    fn labels_become_readable_variants() {
        assert_eq!(
            names(&["need_more_info", "HTTP error", "don't know", ""], Case::Pascal),
            "NeedMoreInfo HttpError DontKnow Empty"
        );
        assert_eq!(
            names(&["<=", "+", "🙂", "2fa", "-1", "1.5"], Case::Pascal),
            "LessOrEqual Plus U1f642 N2fa Minus1 N1Dot5"
        );
        assert_eq!(names(&["水管", "电梯/扶梯"], Case::Pascal), "水管 电梯扶梯");
        assert_eq!(names(&["mm", "µm"], Case::Pascal), "Mm MicroM");
        assert_eq!(names(&["μ"], Case::Pascal), "Micro");
        assert_eq!(names(&["да", "нет"], Case::Pascal), "Да Нет");
    }

    #[test]
    fn texts_that_would_collide_are_told_apart() {
        assert_eq!(names(&["C++", "C", "C#"], Case::Pascal), "CPlusPlus C CHash");
        assert_eq!(names(&["a-b", "a_b", "aB"], Case::Snake), "a_b_2 a_b a_b_3");
        assert_eq!(names(&["$id", "id", "_id"], Case::Snake), "dollar_id id underscore_id");
        assert_eq!(names(&["caf\u{e9}", "cafe\u{301}"], Case::Snake), "café café_2");
        assert_eq!(names(&["self", "Self", "type"], Case::Snake), "self_ self_2 type");
    }
}
