//! What a model can do through tools, and at what risk.

use driftlock_build::ListedTool;
use maud::{Markup, html};

use super::Chapter;
use super::text::name;

/// From the highest risk down: its name, its class and what it means.
const RISKS: [(&str, &str, &str); 3] = [
    ("irreversible", "bad", "Cannot be undone. A person confirms each call, and it takes effect once."),
    ("write", "warn", "Changes something. Each call takes effect once."),
    ("read", "good", "Changes nothing."),
];

pub(super) fn risk(tool: &ListedTool) -> Markup {
    let class = RISKS.iter().find(|risk| risk.0 == tool.risk).map_or("unknown", |risk| risk.1);
    html! { span class={ "pill " (class) } { (tool.risk) } }
}

pub(super) fn table(chapters: &[Chapter<'_>]) -> Markup {
    let listings = || chapters.iter().map(|chapter| chapter.listing).enumerate();
    let tools = || listings().filter_map(|(index, listing)| Some((index, &listing.name, listing.tool.as_ref()?)));
    html! { @if tools().next().is_some() {
        h2.minor { "Tools that a model may call" }
        .card { table.overview.tools {
            thead { tr { th scope="col" { "Tool" } th scope="col" { "Risk" } th.wide scope="col" { "Offered in" } } }
            tbody { @for (level, _, meaning) in RISKS { @for (index, own, tool) in tools().filter(|(.., tool)| tool.risk == level) {
                tr {
                    th scope="row" { a href={ "#contract-" (index) } { (name(own)) } small { (tool.version) } }
                    td { (risk(tool)) small { (meaning) } }
                    td.wide {
                        @for (at, set) in tool.sets.iter().enumerate() { @if at > 0 { ", " } (name(set)) }
                        @if tool.sets.is_empty() { span.muted { "no set" } }
                    }
                }
            } } }
        } }
    } }
}
