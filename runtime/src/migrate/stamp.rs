//! The stamped form of a document, in format 1. `docs/stored-formats.md` specifies it.

use std::borrow::Cow;

use driftlock_core::rejection::BuildRejection;
use driftlock_core::table::{Keyword as K, Literal, Table, Types};
use driftlock_core::text::{Cursor, View, push_quoted};

use super::{Origin, Origins, VersionError};
use crate::codec::decode_at;
use crate::{Contract, Limits};

/// The format that is written, and the only one that there is.
const FORMAT: &str = "1";

/// How many bytes a stamp may add to a document that is as long as its contract allows.
const ALLOWANCE: usize = 1 << 20;

const SCHEMA: &[&[K<'static>]] = &[
    &[
        K::Type(Types::OBJECT),
        K::Members {
            properties: &[
                ("stamp_format", 1),
                ("contract", 3),
                ("schema_version", 3),
                ("producer", 3),
                ("origins", 4),
                ("data", 1),
            ],
            patterns: &[],
            additional: Some(2),
        },
        K::Required(&["schema_version", "producer", "data"]),
    ],
    &[],
    &[K::Never],
    &[K::Type(Types::STRING)],
    &[K::Type(Types::OBJECT), K::Members { properties: &[], patterns: &[], additional: Some(5) }],
    &[K::Enum(&[label(Origin::Model), label(Origin::Rule), label(Origin::User), label(Origin::Reviewer)])],
];

const fn label(origin: Origin) -> Literal<'static> {
    Literal::String(origin.as_str())
}

/// A stamped document whose data may be of any version.
pub(super) struct Stamp<'t, T> {
    pub(super) contract: Option<Cow<'t, str>>,
    pub(super) version: String,
    pub(super) producer: String,
    pub(super) origins: Origins,
    pub(super) data: &'t str,
    /// The data as a `T`, if it has been read as one already.
    pub(super) decoded: Option<T>,
}

/// Reads the stamp and its data in one pass. It gives up at any fault, and at a version that `is_older` than `T`.
#[inline]
pub(super) fn read_quickly<T: Contract>(text: &str, is_older: impl Fn(&str) -> bool) -> Option<Stamp<'_, T>> {
    if text.len() > T::LIMITS.max_bytes() {
        return None;
    }
    let (mut format, mut contract, mut version, mut producer, mut origins) = (None, None, None, None, None);
    let (mut cursor, mut data, mut decoded) = (Cursor::new(text), "", None);
    members(&mut cursor, |key, cursor| match &*key {
        "stamp_format" => set_once(&mut format, cursor.word(FORMAT).ok()?),
        "contract" => set_once(&mut contract, string(cursor)?),
        "schema_version" => set_once(&mut version, string(cursor).filter(|version| !is_older(version))?),
        "producer" => set_once(&mut producer, string(cursor)?),
        "origins" => {
            let mut all = Origins::new();
            members(cursor, |path, cursor| {
                all.0.insert(path.into_owned(), Origin::named(&string(cursor)?)?).is_none().then_some(())
            })?;
            set_once(&mut origins, all)
        }
        "data" => {
            let (value, end) = decode_at(text, cursor.at, &T::LIMITS)?;
            (data, cursor.at) = (&text[cursor.at..end], end);
            set_once(&mut decoded, value)
        }
        _ => None,
    })?;
    let (version, producer, origins) = (version?.into_owned(), producer?.into_owned(), origins.unwrap_or_default());
    let is_whole = decoded.is_some() && cursor.peek() == 0 && cursor.is_at_end();
    is_whole.then_some(Stamp { contract, version, producer, origins, data, decoded })
}

/// Reads an object that is not empty. `read` gets each key, and the cursor at the first byte of its value.
#[inline]
fn members<'t>(
    cursor: &mut Cursor<'t>,
    mut read: impl FnMut(Cow<'t, str>, &mut Cursor<'t>) -> Option<()>,
) -> Option<()> {
    let mut lead = b'{';
    while cursor.eat(lead) {
        let key = string(cursor).filter(|_| cursor.eat(b':'))?;
        cursor.peek();
        read(key, cursor)?;
        lead = b',';
    }
    (lead == b',' && cursor.eat(b'}')).then_some(())
}

#[inline]
fn string<'t>(cursor: &mut Cursor<'t>) -> Option<Cow<'t, str>> {
    if cursor.peek() == b'"' { cursor.string().ok() } else { None }
}

fn set_once<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.replace(value).is_none().then_some(())
}

/// Reads the stamp, or says what is wrong with it. The data only has to be JSON.
pub(super) fn read<T: Contract>(text: &str) -> Result<Stamp<'_, T>, VersionError> {
    let limits: Limits = T::LIMITS
        .with_max_depth(T::LIMITS.max_depth() + 1)
        .with_max_bytes(T::LIMITS.max_bytes().saturating_add(ALLOWANCE));
    // What an issue with the stamp quotes may run on into the data.
    let marks: &[_] = if T::NODE.table().has_marks() { &[driftlock_core::table::Mark::Whole] } else { &[] };
    let table = Table { title: "stamped document", limits, nodes: SCHEMA, marks, shortcuts: None };
    let document = table.parse(text).map_err(|rejection| rejection.located_in(text))?;
    let root = document.root();
    // A later format may have any keys at all.
    if root.get("stamp_format").is_some_and(|format| !Literal::Number(FORMAT).matches(&format.view())) {
        return Err(VersionError::UnknownFormat);
    }
    if !table.node(0).accepts(root) {
        table.node(0).validate(text)?;
    }
    let text_of = |key| root.get(key).and_then(driftlock_core::text::Value::as_str);
    let contract = text_of("contract").map(|name| name.to_owned().into());
    let mut origins = Origins::new();
    if let Some(View::Object(entries)) = root.get("origins").map(driftlock_core::text::Value::view) {
        origins.0.extend(entries.filter_map(|(path, name)| Some((path.to_owned(), Origin::named(name.as_str()?)?))));
    }
    let [version, producer] = ["schema_version", "producer"].map(|key| text_of(key).unwrap_or_default().to_owned());
    let data = root.get("data").map_or("", |data| &text[data.span()]);
    Ok(Stamp { contract, version, producer, origins, data, decoded: None })
}

/// `data` is JSON text.
pub(super) fn write(contract: &str, version: &str, producer: &str, origins: &Origins, data: &str) -> String {
    let mut text = format!("{{\"stamp_format\":{FORMAT}");
    for (key, value) in [("contract", contract), ("schema_version", version), ("producer", producer)] {
        text.extend([",\"", key, "\":"]);
        push_quoted(&mut text, value);
    }
    for (index, (path, origin)) in origins.iter().enumerate() {
        text.push_str(if index == 0 { ",\"origins\":{" } else { "," });
        push_quoted(&mut text, path);
        text.extend([":\"", origin.as_str(), "\""]);
    }
    text.extend([if origins.is_empty() { "" } else { "}" }, ",\"data\":", data, "}"]);
    text
}
