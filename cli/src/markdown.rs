//! Text from users' files as Markdown that only shows it: no markup, no link and no mention.

use driftlock_core::rejection::Printable;

/// GitHub looks for `@name` and `#12` in the rendered text, so an escape does not stop it. This invisible character does.
const WORD_JOINER: &str = "&#8288;";

pub(crate) fn escaped(text: &str) -> String {
    let (text, mut escaped) = (Printable(text).to_string(), String::new());
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let starts_a_link = (letter == ':' && after.starts_with("//")) || (letter == '.' && before.ends_with("www"));
        if starts_a_link || "\\`*_[]<>|~&#!$@".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
        if letter == '@' || (letter == '#' && after.starts_with(|next: char| next.is_ascii_digit())) {
            escaped.push_str(WORD_JOINER);
        }
    }
    escaped
}

/// One of our sentences, in which backticks mark names. A name may hold anything, backticks too.
pub(crate) fn prose(sentence: &str) -> String {
    let pieces: Vec<_> = sentence.split('`').collect();
    // Two backticks in a row would make a longer delimiter.
    if pieces.len() % 2 == 0 || sentence.contains("``") {
        return escaped(sentence);
    }
    let piece = |(index, piece): (usize, &&str)| match index % 2 {
        0 => escaped(piece),
        // A table ends its cell at a `|` even in a code span.
        _ if piece.contains(['|', '<', '[']) => format!("<code>{}</code>", escaped(piece)),
        _ => format!("`{}`", Printable(piece)),
    };
    pieces.iter().enumerate().map(piece).collect()
}
