//! Lays out the tables that generated code hands to the runtime's macros, which `prettyplease` would run together.

use std::fmt::Write;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// A list that is longer than this goes on in the next line.
const WIDTH: usize = 100;

/// The lines of a table, each with its depth. A `;` ends a row, and braces in place of a row are a group of rows.
pub(super) fn lines(table: TokenStream) -> Vec<(usize, String)> {
    let mut lines = Vec::new();
    push_rows(table, 0, &mut lines);
    lines
}

fn push_rows(table: TokenStream, depth: usize, lines: &mut Vec<(usize, String)>) {
    let mut row = Vec::new();
    for token in table {
        match token {
            TokenTree::Group(group) if row.is_empty() && group.delimiter() == Delimiter::Brace => {
                match lines.last_mut() {
                    Some((own, last)) if *own == depth && last == "}" => last.push_str(" {"),
                    _ => lines.push((depth, "{".to_owned())),
                }
                push_rows(group.stream(), depth + 1, lines);
                lines.push((depth, "}".to_owned()));
            }
            TokenTree::Punct(end) if end.as_char() == ';' => {
                let mut text = String::new();
                write_tokens(row.drain(..), &mut text);
                lines.extend((text + ";").lines().enumerate().map(|(index, line)| (depth + index.min(1), line.into())));
            }
            other => row.push(other),
        }
    }
}

/// Writes tokens with the spaces that rustfmt would give them.
fn write_tokens(tokens: impl IntoIterator<Item = TokenTree>, text: &mut String) {
    let (mut follows_word, mut is_joined, mut gap) = (false, None, "");
    for token in tokens {
        let is_word = matches!(token, TokenTree::Ident(_) | TokenTree::Literal(_));
        let wants_space = match &token {
            TokenTree::Punct(sign) => sign.as_char() == '=',
            TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
            _ => follows_word,
        };
        text.push_str(if gap.is_empty() && wants_space { " " } else { gap });
        (follows_word, gap) = (is_word, "");
        let joined = is_joined.take();
        match token {
            TokenTree::Group(group) => {
                let [opener, closer] = match group.delimiter() {
                    Delimiter::Parenthesis => ["(", ")"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Brace => ["{ ", " }"],
                    Delimiter::None => ["", ""],
                };
                text.push_str(opener);
                write_tokens(group.stream(), text);
                text.push_str(closer);
            }
            TokenTree::Punct(sign) => {
                text.push(sign.as_char());
                is_joined = (sign.spacing() == Spacing::Joint).then_some(sign.as_char());
                gap = match (joined, sign.as_char(), is_joined) {
                    (_, ',', _) if text.len() - text.rfind('\n').unwrap_or(0) > WIDTH => "\n",
                    (_, ',', _) | (None, ':' | '=', None) | (Some('='), '>', _) => " ",
                    _ => "",
                };
            }
            word => _ = write!(text, "{word}"),
        }
    }
}
