//! The table of a version's fields.

use driftlock_build::{ListedVersion, Property};
use maud::{Markup, html};

use super::text::{Text, path, sentence};

/// How many of an enum's values are shown before the rest is folded away.
const VALUES: usize = 12;

pub(super) fn table(version: &ListedVersion) -> Markup {
    let is_described = version.properties.iter().any(|property| property.description.is_some());
    html! {
        table.fields {
            caption.unseen { "The fields of version " (version.version) }
            thead { tr {
                th scope="col" { "Field" } th scope="col" { "Takes" }
                @if is_described { th.about scope="col" { "Description" } }
                th scope="col" { "Null means" }
            } }
            tbody { @for property in &version.properties { (row(property, is_described)) } }
        }
        @if version.has_more_properties { p.note { "The schema has more fields than are listed here." } }
    }
}

fn row(property: &Property, is_described: bool) -> Markup {
    let values = |values: &[String]| html! { @for value in values { code.value { (Text(value)) } " " } };
    let (shown, folded) = property.values.split_at(property.values.len().min(VALUES));
    let types = match (&property.types[..], property.is_nullable) {
        ([], true) => "any value".to_owned(),
        ([], false) => "any value but null".to_owned(),
        (types, _) => types.join(" or "),
    };
    html! {
        tr {
            th scope="row" {
                (path(&property.path))
                @if property.is_sensitive { " " span.pill.warn { "sensitive" } }
                @if property.may_be_absent { " " span.pill { "may be absent" } }
                @if let Some(condition) = &property.condition { small { "when " (Text(condition)) } }
            }
            td {
                @if shown.is_empty() { (types) } @else { (values(shown)) @if property.is_nullable { "or null" } }
                @if !folded.is_empty() { details.inline { summary { (folded.len()) " more" } (values(folded)) } }
                @if !property.rules.is_empty() { small { (Text(&property.rules.join(", "))) } }
                @for pattern in &property.patterns { small { "matching " code { (Text(pattern)) } } }
                @if let Some(outer) = &property.repeats { small { "the same form as " (path(outer)) } }
            }
            @if is_described { td { (sentence(property.description.as_deref().unwrap_or_default())) } }
            @match (&property.null_means, property.is_nullable) {
                (_, false) => td.never { "never null" },
                (Some(meaning), true) => td.null { (sentence(meaning)) },
                (None, true) => td.null { span.pill.warn { "not stated" } },
            }
        }
    }
}
