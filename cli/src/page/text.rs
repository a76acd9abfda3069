//! Words and numbers on the page.

use driftlock_core::rejection::Printable;
use driftlock_llm::replay::{Occurrences, Rate, Source};
use maud::{Markup, Render, html};

/// Text from a schema or a file. Besides being escaped, it cannot turn the direction of what is around it.
pub(super) struct Text<'a>(pub(super) &'a str);

impl Render for Text<'_> {
    fn render_to(&self, buffer: &mut String) {
        Printable(&self.0.replace(['\n', '\r', '\t'], " ")).to_string().render_to(buffer);
    }
}

/// A sentence, with its names between backticks as code.
pub(super) fn sentence(text: &str) -> Markup {
    let parts = if text.matches('`').count().is_multiple_of(2) { text.split('`').collect() } else { vec![text] };
    html! { @for (index, part) in parts.into_iter().enumerate() { @if index % 2 == 1 { code { (Text(part)) } } @else { (Text(part)) } } }
}

/// A name, which breaks after an underscore if it has to.
pub(super) fn name(name: &str) -> Markup {
    html! { @for part in name.split_inclusive('_') { (Text(part)) @if name.len() > 24 && part.ends_with('_') { wbr; } } }
}

/// A JSON Pointer, with its last step set off. A long one breaks before a slash.
pub(super) fn path(pointer: &str) -> Markup {
    let (above, last) = pointer.rsplit_once('/').unwrap_or_default();
    html! {
        @if pointer.is_empty() { span.muted { "the whole answer" } } @else {
            code.path { span.muted { "/" @for step in above.split('/').skip(1) { (name(step)) wbr; "/" } } (name(last)) }
        }
    }
}

/// Such as `12,345`.
pub(super) fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// Such as `1 line` or `1,200 lines`.
pub(super) fn amount(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Such as `9 of 1,200`.
pub(super) fn of(rate: Rate) -> String {
    format!("{} of {}", grouped(rate.count), grouped(rate.total))
}

/// Such as `first on line 7`.
pub(super) fn lines(found: &Occurrences) -> String {
    let first = grouped(found.lines.first().copied().unwrap_or_default());
    format!("{}on line {first}", if found.count > 1 { "first " } else { "" })
}

/// Such as `1.2.0, prompt 3`.
pub(super) fn version_and_prompt(source: &Source) -> String {
    let version = Some(source.version.clone()).filter(|version| !version.is_empty());
    version.into_iter().chain(source.prompt.map(|revision| format!("prompt {revision}"))).collect::<Vec<_>>().join(", ")
}
