//! How often each labelled field is right, with models and prompts side by side.

use driftlock_llm::replay::{Figures, Rate};
use maud::{Markup, html};

use super::charts::stack;
use super::text::{Text, grouped, lines, of, path, version_and_prompt};

/// `cargo driftlock replay --json` has all fields and all sources.
const ROWS: usize = 40;
const COLUMNS: usize = 8;

pub(super) fn table(figures: &Figures) -> Markup {
    let (rows, unknown) = (figures.accuracy_rows(), &figures.unknown_labels);
    let sources = figures.labelled_sources();
    // One source that has all the labels would only repeat the whole.
    let shows_whole = !matches!(sources[..], [only] if only.matched.total == figures.expected);
    let columns = sources.len().min(COLUMNS) + usize::from(shows_whole);
    let row = |by_source: &[Rate], whole: Rate| {
        let shown = &by_source[..by_source.len().min(COLUMNS)];
        html! { @for &rate in shown { (cell(rate, is_best(rate, by_source))) } @if shows_whole { (cell(whole, false)) } }
    };
    html! { @if !rows.is_empty() { .accuracy {
        h4 { "Accuracy of each labelled field" }
        p.note {
            "The least accurate comes first. An answer that is not valid misses all its fields."
            @if sources.len() > 1 { " The best in a row is bold." }
        }
        @if unknown.count > 0 {
            p.notice {
                "Labels with a key that the schema does not declare: " (grouped(unknown.count)) ", " (lines(unknown))
                ". Such a key may be misspelt, and is shown as " code { "*" } "."
            }
        }
        .scroll tabindex="0" role="region" aria-label="Accuracy of each labelled field" { table.scores style={ "--columns:" (columns) } {
            thead { tr {
                th scope="col" { "Field" }
                @for source in sources.iter().take(COLUMNS) { th scope="col" {
                    (Text(source.model.as_deref().unwrap_or("no model named"))) small { (Text(&version_and_prompt(source))) }
                } }
                @if shows_whole { th scope="col" { "All labels" } }
            } }
            tbody {
                tr {
                    th scope="row" { "Every field at once" }
                    (row(&sources.iter().map(|source| source.matched).collect::<Vec<_>>(), figures.matched_rate()))
                }
                @for field in rows.iter().take(ROWS) { tr {
                    th scope="row" {
                        (path(&field.overall.path))
                        @if field.is_length { small { "number of items" } }
                        @if field.overall.missed.count > 0 { small.wide { "missed " (lines(&field.overall.missed)) } }
                    }
                    (row(&field.by_source, field.overall.rate()))
                } }
            }
        } }
        @if rows.len() > ROWS { p.note { "And " (grouped((rows.len() - ROWS) as u64)) " more." } }
        @if sources.len() > COLUMNS { p.note { "Only " (COLUMNS) " of " (sources.len()) " models and prompts are shown." } }
    } } }
}

/// Whether no rate is higher, and some is lower.
fn is_best(rate: Rate, all: &[Rate]) -> bool {
    let others = || all.iter().filter_map(|other| other.fraction());
    rate.fraction().is_some_and(|own| others().all(|other| other <= own) && others().any(|other| other < own))
}

fn cell(rate: Rate, is_best: bool) -> Markup {
    html! { td {
        @if rate.total == 0 { span.muted { "no label" } } @else {
            @if is_best { b { (rate) } } @else { (rate) }
            " " small { (of(rate)) }
            (stack([("valid", rate)]))
        }
    } }
}
