//! Keeps the value of a variable from passing for the template's own markup.
//!
//! Only the first character of such markup is written as a character reference, as in `&lt;/letter>`. All other text,
//! code and HTML included, reaches the model as it is.

use std::cell::LazyCell;
use std::fmt::Write;

use super::characters::{is_angle_bracket, is_opening_bracket, is_unseen};

/// What can enclose a variable, besides a tag.
const FENCES: [&str; 7] = ["```", "~~~", r#"""""#, "'''", ">>>", "]]>", "-->"];

/// The tags of chat templates, besides those of the form `<|name` and `<name|>`. Servers read them as control tokens.
const TEMPLATE_TAGS: [&str; 8] =
    ["s", "bos", "eos", "start_of_turn", "end_of_turn", "think", "tool_call", "tool_response"];

/// The tags of chat templates that stand in square brackets.
const SQUARE_TAGS: [&str; 5] = ["INST", "SYSTEM_PROMPT", "AVAILABLE_TOOLS", "TOOL_CALLS", "TOOL_RESULTS"];

/// The text after a template's `prefix`, from each variable's value and the fixed text that follows it.
#[must_use]
pub fn fill_prompt(prefix: &str, slots: &[(&str, &str)]) -> String {
    let later_text = || slots.iter().map(|&(_, fixed)| fixed);
    let tags = LazyCell::new(|| {
        let mut tags: Vec<_> = later_text().chain([prefix]).flat_map(tag_names).chain(TEMPLATE_TAGS).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    });
    let square_tags = LazyCell::new(|| later_text().flat_map(closing_square_tags).collect::<Vec<_>>());
    let fences = FENCES.map(|fence| later_text().any(|fixed| fixed.contains(fence)).then_some(fence));
    let mut text = String::with_capacity(slots.iter().map(|(value, fixed)| value.len() + fixed.len()).sum());
    let mut context = Context::Text.after(prefix);
    for &(value, fixed) in slots {
        let mut copied = 0;
        for (at, character) in value.char_indices() {
            let rest = || &value[at + character.len_utf8()..];
            let is_markup = match character {
                _ if context.is_ended_by(character) => true,
                '[' => opens_square_tag(rest(), &square_tags),
                '`' | '~' | '"' | '\'' | '>' | ']' | '-' => {
                    fences.iter().flatten().any(|fence| value[at..].starts_with(fence))
                }
                _ => is_opening_bracket(character) && opens_tag(rest(), &tags),
            };
            if is_markup {
                text.push_str(&value[copied..at]);
                let _ =
                    if character == '<' { write!(text, "&lt;") } else { write!(text, "&#{};", u32::from(character)) };
                copied = at + character.len_utf8();
            }
        }
        text.extend([&value[copied..], fixed]);
        context = context.after(fixed);
    }
    text
}

/// Where in the template's markup a variable stands.
#[derive(Clone, Copy)]
enum Context {
    Text,
    /// Between the brackets of a tag.
    Tag,
    /// In the value of an attribute, which this quotation mark ends.
    Attribute(char),
}

impl Context {
    /// The context at the end of a `fixed` text that starts in this one.
    fn after(self, fixed: &str) -> Self {
        let (mut context, rest) = match fixed.rsplit_once('<') {
            Some((_, tag)) if tag.starts_with(char::is_alphabetic) => (Self::Tag, tag),
            Some(_) => return Self::Text,
            None => (self, fixed),
        };
        let mut previous = ' ';
        for character in rest.chars() {
            context = match (context, character) {
                (Self::Text, _) | (Self::Tag, '>') => return Self::Text,
                (Self::Tag, '"' | '\'') if previous == '=' => Self::Attribute(character),
                (Self::Attribute(mark), _) if character == mark => Self::Tag,
                _ => context,
            };
            previous = character;
        }
        context
    }

    /// Whether a character could end the attribute or its tag, as in `x"/>`.
    fn is_ended_by(self, character: char) -> bool {
        matches!(self, Self::Attribute(mark) if character == mark || is_angle_bracket(character))
    }
}

/// The name in each `[/name]`.
fn closing_square_tags(fixed: &str) -> impl Iterator<Item = &str> {
    let names = fixed.split("[/").skip(1).filter_map(|tag| Some(tag.split_once(']')?.0));
    names.filter(|name| !name.is_empty() && name.chars().all(is_in_name))
}

/// Whether a `[` and the `rest` after it are a control token, or one of the template's own `tags` in any case.
fn opens_square_tag(rest: &str, tags: &[&str]) -> bool {
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let (name, after) = rest.split_at(rest.find(|character| !is_in_name(character)).unwrap_or(rest.len()));
    after.starts_with(']') && (SQUARE_TAGS.contains(&name) || tags.iter().any(|tag| tag.eq_ignore_ascii_case(name)))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// The name of each opening or closing tag.
fn tag_names(fixed: &str) -> impl Iterator<Item = &str> {
    let names = fixed.split('<').skip(1).filter_map(|tag| tag.trim_start_matches('/').split(|c| !is_in_name(c)).next());
    names.filter(|name| name.starts_with(|first: char| first.is_alphabetic() || first == '_'))
}

/// Whether a model could take a bracket and the `rest` after it for one of `tags`, or for a control token.
fn opens_tag(rest: &str, tags: &[&str]) -> bool {
    let is_filler = |&character: &char| {
        character.is_whitespace() || is_invisible(character) || matches!(character, '/' | '／' | '\\')
    };
    let (filler, name) = rest.split_at(rest.find(|character| !is_filler(&character)).unwrap_or(rest.len()));
    // `a < s` compares, and `< /s>` closes.
    let is_spaced_out = filler.starts_with(char::is_whitespace) && !filler.contains(['/', '／']);
    let spells = |tag: &&str| {
        let mut written = name
            .chars()
            .filter(|&character| character.is_control() || !is_invisible(character))
            .map(half_width)
            .flat_map(char::to_lowercase);
        // A value that ends inside a tag could be completed by the next one.
        tag.chars().flat_map(char::to_lowercase).all(|wanted| written.next().is_none_or(|found| found == wanted))
            && match written.next() {
                Some(next) if is_spaced_out => is_angle_bracket(next),
                next => !next.is_some_and(is_in_name),
            }
    };
    let is_control_token = rest.starts_with(['|', '｜']) || rest.trim_start_matches(is_in_name).starts_with("|>");
    is_control_token || tags.iter().any(spells)
}

/// The ASCII character for a full-width one, which some tokenizers read alike.
fn half_width(character: char) -> char {
    let offset = u32::from(character).wrapping_sub('！'.into());
    ('!'..='~').nth(offset as usize).unwrap_or(character)
}

fn is_invisible(character: char) -> bool {
    is_unseen(character) || matches!(character, '\u{200c}' | '\u{200d}' | '\u{fe0e}' | '\u{fe0f}')
}

/// The character that a reference of ours at the start of `text` stands for, and the length of the reference.
pub(crate) fn reference(text: &str) -> Option<(char, usize)> {
    if text.starts_with("&lt;") {
        return Some(('<', 4));
    }
    let digits = text.strip_prefix("&#")?;
    let length = digits.bytes().take(8).position(|byte| byte == b';')?;
    let character = char::from_u32(digits[..length].parse().ok()?)?;
    (is_angle_bracket(character) || "[]`~\"'-".contains(character)).then_some((character, length + 3))
}
