//! Puts shapes into words and into Rust.

use super::buffer::Buffer;
use super::strings::contains;
use crate::drift::describe::{Form, MAX, MIN, Path, Shape};
use crate::drift::holds::Holds;

/// The values of a shape in words, such as "null or an integer from 1 to 5".
pub(super) const fn values<'b>(out: &'b mut Buffer, shape: &Shape, is_plural: bool) -> &'b mut Buffer {
    let (one, many) = match shape {
        Shape::Bool => ("a boolean", "booleans"),
        Shape::Integer(..) | Shape::Wide(_) => ("an integer", "integers"),
        Shape::Number(..) => ("a number", "numbers"),
        Shape::Text | Shape::Formatted(_) => ("a string", "strings"),
        Shape::Any => ("any JSON value", "any JSON values"),
        Shape::Never => ("allowed no value", "nothing"),
        Shape::Null => ("always null", "nulls"),
        Shape::Nullable(_) => ("null or ", "nulls or "),
        Shape::Omittable(_) => ("absent or ", "absent or "),
        Shape::List(_) => ("a list of ", "lists of "),
        Shape::Map(_) => ("a map of ", "maps of "),
        Shape::Tuple(_) => ("a tuple", "tuples"),
        Shape::Named(Form::Struct, _) => ("an object", "objects"),
        Shape::Named(Form::Enum, _) | Shape::Labels(_) => ("an enum", "enum values"),
        Shape::Named(Form::Union, _) => ("a union", "union values"),
        Shape::Named(..) | Shape::Mapped(_) => ("a value of its own type", "values of their own type"),
    };
    out.push(if is_plural { many } else { one });
    match *shape {
        Shape::Nullable(inner) | Shape::Omittable(inner) => values(out, inner, is_plural),
        Shape::List(inner) | Shape::Map(inner) => values(out, inner, true),
        Shape::Integer(MIN, MAX) => out.push(" with no bounds"),
        Shape::Integer(MIN, most) => out.push(" up to ").number(most).push(" with no minimum"),
        Shape::Integer(least, MAX) => out.push(" from ").number(least).push(" with no maximum"),
        Shape::Wide(least) => out.push(" from ").number(least).push(" to `u128::MAX`"),
        Shape::Integer(least, most) => out.push(" from ").number(least).push(" to ").number(most),
        Shape::Number(bounds, _) => out.push(" ").push(bounds),
        Shape::Formatted(format) => out.push(" of format `").push(format).push("`"),
        Shape::Tuple(items) => out.push(" of length ").number(items.len() as i128),
        Shape::Named(..) | Shape::Labels(_) | Shape::Mapped(_) => rust_type(out.push(" (`"), shape).push("`)"),
        _ => out,
    }
}

/// The type that generated code has for a shape.
pub(super) const fn rust_type<'b>(out: &'b mut Buffer, shape: &Shape) -> &'b mut Buffer {
    match *shape {
        Shape::Bool => out.push("bool"),
        Shape::Integer(least, most) if least >= MIN && most <= MAX => out.push("i64"),
        Shape::Integer(least, most) => out.push(narrowest(least, most, false)),
        Shape::Wide(_) => out.push("u128"),
        Shape::Number(..) => out.push("f64"),
        Shape::Text | Shape::Formatted(_) => out.push("String"),
        Shape::Any => out.push("driftlock::Json"),
        Shape::Never => out.push("driftlock::Never"),
        Shape::Null => out.push("()"),
        Shape::Nullable(inner) => rust_type(out.push("Option<"), inner).push(">"),
        Shape::Omittable(inner) => rust_type(out.push("Omittable<"), inner).push(">"),
        Shape::List(item) => rust_type(out.push("Vec<"), item).push(">"),
        Shape::Map(value) => rust_type(out.push("BTreeMap<String, "), value).push(">"),
        Shape::Tuple([only]) => rust_type(out.push("("), only).push(",)"),
        Shape::Tuple(mut items) => {
            out.push("(");
            while let [item, rest @ ..] = items {
                rust_type(out, item).push(if rest.is_empty() { "" } else { ", " });
                items = rest;
            }
            out.push(")")
        }
        Shape::Named(_, own) | Shape::Labels(own) => path(out, own),
        Shape::Mapped(written) => out.push(written),
    }
}

/// A generated type, from the contracts module.
pub(super) const fn path(out: &mut Buffer, Path { module, name }: Path) -> &mut Buffer {
    out.push(module).push("::").push(name)
}

/// The name of a type made only of primitives, `String`, `Option` and `Vec`.
pub(super) const fn plain_type<'b>(out: &'b mut Buffer, holds: &Holds) -> &'b mut Buffer {
    match *holds {
        Holds::Nullable(inner) | Holds::List(inner) => {
            plain_type(out.push(if matches!(holds, Holds::List(_)) { "Vec<" } else { "Option<" }), inner).push(">")
        }
        Holds::Integer(name, ..) | Holds::Float(name, _) => out.push(name),
        Holds::Bool => out.push("bool"),
        _ => out.push("String"),
    }
}

/// The smallest integer type that holds a range.
pub(super) const fn narrowest(least: i128, most: i128, prefers_unsigned: bool) -> &'static str {
    let mut types: &[(&str, &str, u32)] =
        &[("i8", "u8", 8), ("i16", "u16", 16), ("i32", "u32", 32), ("i64", "u64", 64)];
    while let [(signed, unsigned, bits), wider @ ..] = types {
        let half = 1 << (*bits - 1);
        if least >= -half && most < half && (least < 0 || !prefers_unsigned) {
            return signed;
        }
        if least >= 0 && most < 2 * half {
            return unsigned;
        }
        types = wider;
    }
    "i128"
}

/// A type's name in backticks, after "a" or "an" as it is said aloud.
pub(super) const fn with_article<'b>(out: &'b mut Buffer, name: &str) -> &'b mut Buffer {
    let starts_with_a_vowel_sound = matches!(
        name.as_bytes(),
        [b'a' | b'e' | b'i' | b'o' | b'A' | b'E' | b'I' | b'O', ..] | [b'f', b'3' | b'6', ..] | [b'R', b'c', ..]
    );
    out.push(if starts_with_a_vowel_sound { "an `" } else { "a `" }).push(name).push("`")
}

pub(super) const fn is_keyword(name: &str) -> bool {
    #[rustfmt::skip]
    const KEYWORDS: &[&str] = &[
        "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
        "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod",
        "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type",
        "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
    ];
    contains(KEYWORDS, name)
}
