//! Puts the lists of a request in the place of an export's `x-runtime-enum` marks.

use std::collections::HashSet;

use driftlock::low_level::RuntimeEnums;
use driftlock_core::limits::WIDEST;
use driftlock_core::provider::{RUNTIME_ENUM, SchemaLimits};
use driftlock_core::text::{Document, Value};

use super::limits::fits;
use crate::api::list;
use crate::object::{Object, quoted};

/// A schema without marks.
pub(super) struct Narrowed {
    pub(super) schema: String,
    /// The lists that it has as an `enum`. It only names the others.
    pub(super) lists: Vec<&'static str>,
}

impl Narrowed {
    /// Takes in each list in turn, for as long as the provider takes the result.
    pub(super) fn of(template: &str, lists: &RuntimeEnums, limits: SchemaLimits) -> Self {
        let Ok(document) = Document::parse(template, &WIDEST) else {
            return Self { schema: template.to_owned(), lists: Vec::new() };
        };
        let marks: Vec<_> =
            document.values().filter_map(|schema| Some((schema, schema.get(RUNTIME_ENUM)?.as_str()?))).collect();
        let write = |taken: &[&str]| {
            let (mut schema, mut copied) = (String::new(), 0);
            for &(marked, name) in &marks {
                let values = lists.get(name).filter(|_| taken.contains(&name));
                schema.extend([&template[copied..marked.span().start], &string_schema(marked, name, values)]);
                copied = marked.span().end;
            }
            schema + &template[copied..]
        };
        let mut narrowed = Self { schema: write(&[]), lists: Vec::new() };
        for (name, values) in lists.iter() {
            if marks.iter().any(|&(_, own)| own == name) && can_list(values, limits) {
                let lists = [&narrowed.lists[..], &[name]].concat();
                let schema = write(&lists);
                if fits(&schema, limits) {
                    narrowed = Self { schema, lists };
                }
            }
        }
        narrowed
    }
}

/// Beside an `enum` no other constraint is sent, since some grammars would follow that one and pass over the list.
fn string_schema(marked: Value<'_>, name: &str, values: Option<&[String]>) -> String {
    let description = marked.get("description");
    if let Some(values) = values {
        let description = description.map(|text| format!(r#""description":{},"#, text.source())).unwrap_or_default();
        return format!(r#"{{{description}"type":"string","enum":{}}}"#, to_json(values));
    }
    let mut schema = Object::parse(marked.source()).unwrap_or_default();
    schema.take(RUNTIME_ENUM);
    let description =
        format!("{} (a value of the list {})", description.and_then(Value::as_str).unwrap_or_default(), quoted(name));
    schema.set("description", quoted(description.trim_start()));
    schema.to_string()
}

fn can_list(values: &[String], limits: SchemaLimits) -> bool {
    let has_escape = |value: &String| value.contains(|letter| matches!(letter, '"' | '\\' | ..' '));
    // A grammar that takes either case could turn one value into another, and no check would notice.
    let differ_beyond_case =
        || values.iter().map(|value| value.to_lowercase()).collect::<HashSet<_>>().len() == values.len();
    !values.is_empty()
        && (limits.lists_escapes || !values.iter().any(has_escape))
        && (limits.keeps_case || differ_beyond_case())
}

pub(super) fn to_json(values: &[String]) -> String {
    list(values.iter().map(|value| quoted(value)))
}
