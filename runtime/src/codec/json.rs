//! Reading and writing [`Json`] and [`Never`]: the types of the schemas `true` and `false`.

use std::collections::BTreeMap;

use driftlock_core::table::{Keyword, Node, Table, Types};

use super::wire::{from_json, to_json};
use super::{Boolean, Codec, Decoded, Failed, Named, Null, Reader, Wire, Writer, list, map, text};
use crate::{Json, JsonObject, Limits, Never, Number, Rejection};

impl Json {
    /// Reads strict JSON.
    ///
    /// # Errors
    ///
    /// When the text is not one JSON value, repeats a key or is past [`Limits::STANDARD`](crate::Limits::STANDARD).
    pub fn from_json(text: &str) -> Result<Self, Rejection> {
        from_json(text)
    }

    /// Writes compact JSON.
    ///
    /// # Errors
    ///
    /// When the value is past [`Limits::STANDARD`](crate::Limits::STANDARD).
    pub fn to_json(&self) -> Result<String, Rejection> {
        to_json(self)
    }

    fn types(&self) -> Types {
        match self {
            Self::Null => Types::NULL,
            Self::Bool(_) => Types::BOOLEAN,
            Self::Number(_) => Types::NUMBER,
            Self::String(_) => Types::STRING,
            Self::Array(_) => Types::ARRAY,
            Self::Object(_) => Types::OBJECT,
        }
    }
}

impl Wire for Json {
    const NODE: Node<'static> = Node::ANY;

    fn decode(input: &mut Reader<'_>) -> Decoded<Self> {
        match input.next_types() {
            Types::OBJECT => map(Named).decode(input).map(|members| Self::Object(members.into())),
            Types::ARRAY => list(Named).decode(input).map(Self::Array),
            Types::STRING => text().decode(input).map(Self::String),
            Types::BOOLEAN => Boolean.decode(input).map(Self::Bool),
            Types::NULL => Null.decode(input).map(|()| Self::Null),
            _ => input.number_literal().map(|literal| Self::Number(Number::of_literal(literal))),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(input: &mut Reader<'_>) -> Decoded<()> {
        match input.next_types() {
            Types::STRING => text().check(input),
            Types::BOOLEAN => Boolean.check(input),
            _ => check_any(input),
        }
    }

    fn encode(&self, output: &mut Writer) {
        match self {
            Self::Null => Null.encode(&(), output),
            Self::Bool(value) => Boolean.encode(value, output),
            Self::Number(number) => output.number(number.as_str()),
            Self::String(content) => output.string(content),
            Self::Array(items) => list(Named).encode(items, output),
            Self::Object(members) => map(Named).encode(members, output),
        }
    }
}

/// Reads a value that a schema leaves open. Its objects are checked now, and built when they are used.
fn decode_open(input: &mut Reader<'_>) -> Decoded<Json> {
    match input.next_types() {
        Types::STRING => text().decode(input).map(Json::String),
        Types::ARRAY => list(Raw(Types::ANY)).decode(input).map(Json::Array),
        Types::OBJECT if input.may_defer() => {
            let start = input.cursor.at;
            check_any(input)?;
            Ok(Json::Object(match input.cursor.since(start) {
                "{}" => JsonObject::new(),
                text => JsonObject::deferred(text, build_object),
            }))
        }
        _ => Json::decode(input),
    }
}

fn build_object(text: &str) -> BTreeMap<String, Json> {
    const LIMITS: Limits = Limits::STANDARD.with_max_stack(usize::MAX);
    map(Named).decode(&mut Reader::new(text, &LIMITS)).expect("the object has been checked, and is not deep")
}

/// The recursive part of checking raw JSON.
fn check_any(input: &mut Reader<'_>) -> Decoded<()> {
    match input.next_types() {
        Types::OBJECT => Codec::<BTreeMap<String, Json>>::check(&map(Named), input),
        Types::ARRAY => Codec::<Vec<Json>>::check(&list(Named), input),
        Types::NULL => Null.check(input),
        _ => Ok(input.cursor.number().map(drop)?),
    }
}

/// The codec of raw JSON that has one of these types.
#[derive(Clone, Copy)]
pub struct Raw(pub Types);

impl Codec<Json> for Raw {
    #[inline]
    fn decode(&self, input: &mut Reader<'_>) -> Decoded<Json> {
        if self.0 == Types::ANY || input.is_at(self.0) { decode_open(input) } else { Err(Failed) }
    }

    #[inline]
    fn check(&self, input: &mut Reader<'_>) -> Decoded<()> {
        if self.0 == Types::ANY || input.is_at(self.0) { Json::check(input) } else { Err(Failed) }
    }

    fn encode(&self, value: &Json, output: &mut Writer) {
        output.require(self.0.overlaps(value.types()));
        value.encode(output);
    }
}

impl Wire for Never {
    const NODE: Node<'static> = Table::new("value", &[&[Keyword::Never]]).node(0);

    fn decode(_: &mut Reader<'_>) -> Decoded<Self> {
        Err(Failed)
    }

    fn encode(&self, _: &mut Writer) {
        match *self {}
    }
}
