//! The report: one HTML page that loads nothing and runs no script.
//!
//! maud escapes all that is spliced in. Only the style sheet goes in as it is.

mod accuracy;
mod calls;
mod charts;
mod fields;
mod replays;
mod text;
mod tools;
mod versions;

use std::path::Path;

use driftlock_build::{ListedVersion, Listing, Stage, Version};
use driftlock_llm::replay::{Rate, Report};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::text::{amount, name, sentence};

/// All that the page says about one contract.
pub(crate) struct Chapter<'a> {
    pub(crate) listing: &'a Listing,
    pub(crate) runs: Vec<Run<'a>>,
}

/// One file of traffic replayed against several versions, or each version's samples against their own.
pub(crate) struct Run<'a> {
    pub(crate) files: Vec<&'a Path>,
    /// The definition that the documents are of, or `None` for the file's own schema.
    pub(crate) definition: Option<&'a str>,
    pub(crate) are_samples: bool,
    /// The replies by the version that they were asked for. It is empty if that is the newest for all of them.
    pub(crate) asked: Vec<Asked>,
    /// Newest first, and never empty.
    pub(crate) results: Vec<(Version, Report)>,
}

/// The replies that were asked for one version, judged by that version.
pub(crate) struct Asked {
    pub(crate) version: String,
    pub(crate) valid: Rate,
    /// `None` if the folder lacks the version, so that `valid` is as it was recorded.
    pub(crate) report: Option<Report>,
}

impl Run<'_> {
    /// The share of the replies that are valid under their own version.
    fn valid_rate(&self) -> Rate {
        match &self.asked[..] {
            [] => self.results[0].1.figures.valid_rate(),
            asked => asked.iter().map(|asked| asked.valid).sum(),
        }
    }
}

impl Chapter<'_> {
    /// The newest version that is not retired, if there is one.
    fn current(&self) -> &ListedVersion {
        let versions = &self.listing.versions;
        versions.iter().rfind(|version| version.stage != Stage::Retired).unwrap_or(&versions[versions.len() - 1])
    }

    /// The valid share of the first file of traffic, over all definitions.
    fn valid_rate(&self) -> Option<Rate> {
        let first = self.runs.iter().find(|run| !run.are_samples)?;
        Some(self.runs.iter().filter(|run| !run.are_samples && run.files == first.files).map(Run::valid_rate).sum())
    }
}

pub(crate) fn render(chapters: &[Chapter<'_>]) -> String {
    let versions: usize = chapters.iter().map(|chapter| chapter.listing.versions.len()).sum();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Contracts: a driftlock report" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    p.brand { "driftlock report" }
                    h1 { (amount(chapters.len() as u64, "contract")) ", " (amount(versions as u64, "version")) }
                    p.note { "In a path, " code { "*" } " stands for any item of a list, or any key that the schema does not name." }
                    @if chapters.len() > 1 { (overview(chapters)) }
                    (tools::table(chapters))
                }
                main { @for (index, own) in chapters.iter().enumerate() { (chapter(index, own)) } }
                footer {
                    "Written by driftlock " (env!("CARGO_PKG_VERSION"))
                    ". Replay results hold paths, codes and line numbers, and no text of any reply."
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn overview(chapters: &[Chapter<'_>]) -> Markup {
    let has_traffic = chapters.iter().flat_map(|chapter| &chapter.runs).any(|run| !run.are_samples);
    html! {
        nav.card aria-label="Contracts" {
            table.overview {
                thead { tr {
                    th scope="col" { "Contract" }
                    th scope="col" { "Newest" }
                    th.figure.wide scope="col" { "Versions" }
                    th.figure.wide scope="col" { "Fields" }
                    @if has_traffic { th.figure scope="col" { "Valid in replay" } }
                } }
                tbody { @for (index, chapter) in chapters.iter().enumerate() {
                    @let current = chapter.current();
                    tr {
                        th scope="row" { a href={ "#contract-" (index) } { (name(&chapter.listing.name)) } }
                        td { (current.version) " " (versions::stage(&current.stage)) }
                        td.figure.wide { (chapter.listing.versions.len()) }
                        td.figure.wide {
                            (current.roots.iter().map(|root| root.properties.len()).sum::<usize>())
                            @if current.roots.iter().any(|root| root.has_more_properties) { "+" }
                        }
                        @if has_traffic { td.figure { @if let Some(rate) = chapter.valid_rate() { (rate) } } }
                    }
                } }
            }
        }
    }
}

fn chapter(index: usize, chapter: &Chapter<'_>) -> Markup {
    let (listing, current) = (chapter.listing, chapter.current());
    let others = html! {
        @for other in listing.versions.iter().rev().filter(|other| other.version != current.version) {
            details { summary { (fields::heading(other)) " of " (other.version) } (fields::tables(other)) }
        }
    };
    html! {
        section id={ "contract-" (index) } aria-labelledby={ "name-" (index) } {
            h2 id={ "name-" (index) } { (name(&listing.name)) }
            @if let Some(tool) = &listing.tool { p.note { "The arguments of a tool whose risk is " (tools::risk(tool)) } }
            @if let Some(description) = &current.description { p.lead { (sentence(description)) } }

            h3 { (fields::heading(current)) " of " (current.version) " " (versions::stage(&current.stage)) }
            .card {
                (fields::tables(current))
                @if listing.versions.len() > 3 { details { summary { (fields::heading(current)) " of the other versions" } (others) } } @else { (others) }
            }

            @if listing.versions.len() > 1 {
                h3 { "Versions" }
                .versions.many[listing.matrix.len() > 5] { (versions::matrix(listing)) (versions::history(listing)) }
            }
            @for run in &chapter.runs { (replays::run(run)) }
        }
    }
}
