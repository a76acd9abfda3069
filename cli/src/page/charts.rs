//! Bars drawn with CSS. Each one's figures are in the text beside it, so screen readers skip it.

use driftlock_llm::replay::Rate;
use maud::{Markup, html};

/// One bar of several parts, each with its class. A part that is not empty is never too thin to see.
pub(super) fn stack<'c>(parts: impl IntoIterator<Item = (&'c str, Rate)>) -> Markup {
    html! {
        .stack aria-hidden="true" {
            @for (class, rate) in parts.into_iter().filter(|(_, rate)| rate.count > 0) {
                span class=(class) style={ "width:" (width(rate)) } {}
            }
        }
    }
}

/// One bar, with no track behind it.
pub(super) fn bar(class: &str, rate: Rate) -> Markup {
    html! { .bar aria-hidden="true" { @if rate.count > 0 { span class=(class) style={ "width:" (width(rate)) } {} } } }
}

/// The dot of a legend.
pub(super) fn key(class: &str) -> Markup {
    html! { span class={ "key " (class) } aria-hidden="true" {} }
}

fn width(rate: Rate) -> String {
    format!("{:.2}%", rate.fraction().unwrap_or(0.0) * 100.0)
}
