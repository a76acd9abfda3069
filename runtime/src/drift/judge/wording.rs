//! Puts shapes into words and into Rust.

use super::message::Arg::{Number, Rust, Text, Values};
use super::message::Message;
use super::similar::contains;
use crate::drift::describe::{Form, MAX, MIN, Shape};

/// Such as "an integer from 1 to 5, or null".
pub(super) const fn values(message: &mut Message, shape: &Shape) {
    match *shape {
        Shape::Bool => message.say("a boolean", &[]),
        Shape::Integer(MIN, MAX) => message.say("an integer with no bounds", &[]),
        Shape::Integer(MIN, most) => message.say("an integer up to {} with no minimum", &[Number(most)]),
        Shape::Integer(least, MAX) => message.say("an integer from {} with no maximum", &[Number(least)]),
        Shape::Integer(least, most) => message.say("an integer from {} to {}", &[Number(least), Number(most)]),
        Shape::Number(bounds, _) => message.say("a number {}", &[Text(bounds)]),
        Shape::Text => message.say("a string", &[]),
        Shape::Formatted(format) => message.say("a string of format `{}`", &[Text(format)]),
        Shape::Any => message.say("any JSON value", &[]),
        Shape::Never => message.say("allowed no value", &[]),
        Shape::Null => message.say("always null", &[]),
        Shape::Nullable(inner) => message.say("null or {}", &[Values(inner)]),
        Shape::Omittable(inner) => message.say("absent or {}", &[Values(inner)]),
        Shape::List(item) => message.say("a list with each item {}", &[Values(item)]),
        Shape::Map(value) => message.say("a map with each value {}", &[Values(value)]),
        Shape::Tuple(items) => message.say("a tuple of {}", &[Number(items.len() as i128)]),
        Shape::Named(Form::Struct, path) => message.say("an object (`{}`)", &[Text(path)]),
        Shape::Named(Form::Enum, path) => message.say("an enum (`{}`)", &[Text(path)]),
        Shape::Named(Form::Union, path) => message.say("a union (`{}`)", &[Text(path)]),
        Shape::Named(_, path) => message.say("a value of the type `{}`", &[Text(path)]),
        Shape::Mapped(path) => message.say("mapped by the settings to `{}`", &[Text(path)]),
    };
}

/// The type that generated code has for a shape.
pub(super) const fn rust_type(message: &mut Message, shape: &Shape) {
    match *shape {
        Shape::Bool => message.say("bool", &[]),
        Shape::Integer(least, most) if least >= MIN && most <= MAX => message.say("i64", &[]),
        Shape::Integer(least, most) => message.say(narrowest(least, most), &[]),
        Shape::Number(..) => message.say("f64", &[]),
        Shape::Text | Shape::Formatted(_) => message.say("String", &[]),
        Shape::Any => message.say("driftlock::Json", &[]),
        Shape::Never => message.say("driftlock::Never", &[]),
        Shape::Null => message.say("()", &[]),
        Shape::Nullable(inner) => message.say("Option<{}>", &[Rust(inner)]),
        Shape::Omittable(inner) => message.say("Omittable<{}>", &[Rust(inner)]),
        Shape::List(item) => message.say("Vec<{}>", &[Rust(item)]),
        Shape::Map(value) => message.say("BTreeMap<String, {}>", &[Rust(value)]),
        Shape::Tuple([only]) => message.say("({},)", &[Rust(only)]),
        Shape::Tuple(mut items) => {
            message.say("(", &[]);
            while let [item, rest @ ..] = items {
                message.say(if rest.is_empty() { "{}" } else { "{}, " }, &[Rust(item)]);
                items = rest;
            }
            message.say(")", &[])
        }
        Shape::Named(_, path) | Shape::Mapped(path) => message.say("{}", &[Text(path)]),
    };
}

/// The smallest integer type that holds a range, signed where either would do.
pub(super) const fn narrowest(least: i128, most: i128) -> &'static str {
    let mut types: &[(&str, &str, u32)] =
        &[("i8", "u8", 8), ("i16", "u16", 16), ("i32", "u32", 32), ("i64", "u64", 64)];
    while let [(signed, unsigned, bits), wider @ ..] = types {
        let half = 1 << (*bits - 1);
        if least >= -half && most < half {
            return signed;
        }
        if least >= 0 && most < 2 * half {
            return unsigned;
        }
        types = wider;
    }
    "i128"
}

/// "a" or "an", as a type's name is said aloud.
pub(super) const fn article(name: &str) -> &'static str {
    match name.as_bytes() {
        [b'a' | b'e' | b'i' | b'o' | b'A' | b'E' | b'I' | b'O', ..] | [b'f', b'3' | b'6', ..] | [b'R', b'c', ..] => {
            "an"
        }
        _ => "a",
    }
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
