//! Bars drawn with CSS. Each one's figures are in the text beside it, so screen readers skip it.

use driftlock_llm::replay::Rate;
use maud::{Markup, html};

use super::text::{Text, grouped, of};

/// How many rows a chart has. `cargo driftlock replay --json` has all of them.
const ROWS: usize = 12;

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

/// A titled table of the first rows, or nothing if there are none.
pub(super) fn chart(title: &str, heads: &[&str], rows: impl Iterator<Item = Markup>) -> Markup {
    let rows: Vec<_> = rows.collect();
    html! { @if !rows.is_empty() {
        table.chart {
            caption { (Text(title)) }
            thead.unseen { tr { @for head in heads { th scope="col" { (head) } } } }
            tbody { @for row in rows.iter().take(ROWS) { tr { (row) } } }
        }
        @if rows.len() > ROWS { p.note { "And " (grouped((rows.len() - ROWS) as u64)) " more." } }
    } }
}

/// The cells of a row with a bar and its count.
pub(super) fn counted(label: &Markup, class: &str, count: u64, greatest: u64) -> Markup {
    html! { th scope="row" { (label) } td.plot { (bar(class, Rate { count, total: greatest })) } td.figure { (grouped(count)) } }
}

/// Those of the rates that were measured, in large figures.
pub(super) fn tiles<'n>(rates: impl IntoIterator<Item = (&'n str, Rate)>) -> Markup {
    html! {
        dl.headline { @for (name, rate) in rates.into_iter().filter(|(_, rate)| rate.total > 0) {
            div { dt { (name) } dd { (rate) small { (of(rate)) } } }
        } }
    }
}

fn width(rate: Rate) -> String {
    format!("{:.2}%", rate.fraction().unwrap_or(0.0) * 100.0)
}
