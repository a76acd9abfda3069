//! The model's turn, put together so that it can be sent back.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Write};

use driftlock::Limits;
use driftlock_core::table::Literal;
use driftlock_core::text::Document;

use super::Field;

/// Roughly what an object or a member takes beyond its text, so that many small ones reach the size limit too.
const OVERHEAD: usize = 128;

/// The message, and the blocks or calls in it that arrive in pieces of their own.
#[derive(Default)]
pub(crate) struct ModelTurn {
    pub(super) message: JsonBuilder,
    pub(super) parts: Vec<JsonBuilder>,
    /// Which of `parts` each index of the stream stands for.
    part_of_index: BTreeMap<u64, usize>,
    /// The blocks of a streamed `reasoning_details`.
    pub(super) details: Vec<JsonBuilder>,
    /// The last of `details` for each type and index.
    open_details: BTreeMap<(String, Option<u64>), usize>,
    /// The bytes that are held.
    pub(crate) size: usize,
}

/// A JSON object that arrives in pieces. Members that we do not know are kept, since a signature may be among them.
#[derive(Default)]
pub(super) struct JsonBuilder(BTreeMap<String, BuiltValue>);

enum BuiltValue {
    Text(String),
    /// Each item as JSON.
    List(Vec<String>),
    Json(String),
}

impl ModelTurn {
    /// Starts a part, whose further pieces will name `index`.
    pub(super) fn start_part(&mut self, index: u64) {
        self.part_of_index.insert(index, self.parts.len());
        self.parts.push(JsonBuilder::default());
        self.size += OVERHEAD;
    }

    pub(super) fn has_part(&self, index: u64) -> bool {
        self.part_of_index.contains_key(&index)
    }

    /// Lets `add` add to the part at `index`, if there is one. It gives the bytes that it added.
    pub(super) fn extend_part(&mut self, index: u64, add: impl FnOnce(&mut JsonBuilder) -> usize) {
        self.size += self.part_of_index.get(&index).and_then(|&at| self.parts.get_mut(at)).map_or(0, add);
    }

    pub(super) fn extend_message(&mut self, add: impl FnOnce(&mut JsonBuilder) -> usize) {
        self.size += add(&mut self.message);
    }

    /// Adds a fragment of `reasoning_details` to its block. A signature covers the whole block, and so fits no fragment.
    pub(super) fn extend_details(&mut self, fragment: Field<'_>) {
        let key = (fragment.get("type").text().unwrap_or_default().to_owned(), fragment.get("index").number());
        // Some servers give all blocks one index. Then another id, or text after a signature, starts the next.
        let goes_on = |block: &JsonBuilder| {
            let has_other_id = block.text("id").zip(fragment.get("id").name()).is_some_and(|(own, new)| own != new);
            let is_signed = block.text("signature").is_some_and(|signature| !signature.is_empty());
            !(has_other_id || is_signed && fragment.get("text").name().is_some())
        };
        let open = self.open_details.get(&key).copied().filter(|&at| goes_on(&self.details[at]));
        let at = open.unwrap_or_else(|| {
            self.size += OVERHEAD + key.0.len();
            self.open_details.insert(key, self.details.len());
            self.details.push(JsonBuilder::default());
            self.details.len() - 1
        });
        self.size += self.details[at].add_all(fragment, &[]);
    }
}

impl JsonBuilder {
    /// Adds a piece of a member: words and lists go on, and anything else replaces what was there.
    pub(super) fn add(&mut self, key: &str, piece: Field<'_>) -> usize {
        let Some(json) = piece.json() else {
            return if self.0.contains_key(key) { 0 } else { self.insert(key, BuiltValue::Json("null".to_owned()), 0) };
        };
        match (piece.text(), self.0.get_mut(key)) {
            (Some(text), Some(BuiltValue::Text(before))) if comes_in_pieces(key) => {
                before.push_str(text);
                text.len()
            }
            (Some(text), _) => self.insert(key, BuiltValue::Text(text.to_owned()), text.len()),
            (None, Some(BuiltValue::List(_))) if piece.is_list() => {
                piece.items().map(|item| self.push(key, item)).sum()
            }
            (None, _) if piece.is_list() => self.insert(key, BuiltValue::List(Vec::new()), 0) + self.add(key, piece),
            (None, _) => self.insert(key, BuiltValue::Json(json.to_owned()), json.len()),
        }
    }

    /// Adds the members of `object` that are not `skipped`.
    pub(super) fn add_all(&mut self, object: Field<'_>, skipped: &[&str]) -> usize {
        object.members().filter(|(key, _)| !skipped.contains(key)).map(|(key, piece)| self.add(key, piece)).sum()
    }

    /// Adds an item to a list.
    pub(super) fn push(&mut self, key: &str, item: Field<'_>) -> usize {
        self.push_json(key, item.json().unwrap_or("null").to_owned())
    }

    pub(super) fn push_json(&mut self, key: &str, json: String) -> usize {
        let size = size_of::<String>() + json.len();
        let Some(BuiltValue::List(items)) = self.0.get_mut(key) else {
            return self.insert(key, BuiltValue::List(vec![json]), size);
        };
        items.push(json);
        size
    }

    /// Gives the bytes that it adds, of which a member that only replaces another has none for its key.
    fn insert(&mut self, key: &str, member: BuiltValue, size: usize) -> usize {
        size + self.0.insert(key.to_owned(), member).map_or(OVERHEAD + key.len(), |_| 0)
    }

    pub(super) fn with_text(mut self, key: &str, text: &str) -> Self {
        self.insert(key, BuiltValue::Text(text.to_owned()), 0);
        self
    }

    pub(super) fn with_json(mut self, key: &str, json: impl fmt::Display) -> Self {
        self.insert(key, BuiltValue::Json(json.to_string()), 0);
        self
    }

    pub(super) fn with_list(mut self, key: &str, items: impl Iterator<Item = Self>) -> Self {
        self.insert(key, BuiltValue::List(items.map(|item| item.to_string()).collect()), 0);
        self
    }

    /// Servers write `null` for members that they refuse in a request.
    pub(super) fn without_nulls(mut self) -> Self {
        self.0.retain(|_, member| !matches!(member, BuiltValue::Json(json) if json == "null"));
        self
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        if let BuiltValue::Text(text) = self.0.get(key)? { Some(text) } else { None }
    }

    pub(super) fn take_text(&mut self, key: &str) -> Option<String> {
        if let BuiltValue::Text(text) = self.0.remove(key)? { Some(text) } else { None }
    }

    pub(super) fn take_list(&mut self, key: &str) -> Vec<String> {
        if let Some(BuiltValue::List(items)) = self.0.remove(key) { items } else { Vec::new() }
    }
}

/// Other strings, such as `role` and `id`, are repeated whole by some servers.
fn comes_in_pieces(key: &str) -> bool {
    matches!(key, "text" | "content" | "thinking" | "summary" | "data" | "signature" | "partial_json")
        || key.starts_with("reasoning")
}

/// A call's arguments as they can be sent back: a server that parses its history fails on anything but an object.
pub(crate) fn object_or_wrapped(arguments: &str) -> Cow<'_, str> {
    if arguments.trim_ascii_start().starts_with('{') && Document::parse(arguments, &Limits::STANDARD).is_ok() {
        arguments.into()
    } else {
        JsonBuilder::default().with_text("INVALID_JSON", arguments).to_string().into()
    }
}

impl fmt::Display for JsonBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('{')?;
        for (index, (key, member)) in self.0.iter().enumerate() {
            write!(f, "{}{}:", if index == 0 { "" } else { "," }, Literal::String(key))?;
            match member {
                BuiltValue::Text(text) => write!(f, "{}", Literal::String(text))?,
                BuiltValue::List(items) => write!(f, "[{}]", items.join(","))?,
                BuiltValue::Json(json) => f.write_str(json)?,
            }
        }
        f.write_char('}')
    }
}
