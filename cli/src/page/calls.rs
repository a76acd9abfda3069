//! How the recorded calls ended, and what the rules found.

use driftlock_llm::replay::Calls;
use maud::{Markup, html};

use super::charts::{chart, counted, tiles};
use super::text::{Text, amount, lines, path};

pub(super) fn section(calls: &Calls) -> Markup {
    let rates =
        [("went to review", calls.review), ("broke a rule", calls.broke_a_rule), ("misquoted", calls.misquoted)];
    html! { @if calls.review.total > 0 {
        details open {
            summary { (amount(calls.review.total, "call")) ", as recorded" }
            .calls { (tiles(rates)) }
            .findings { div { (states(calls)) } div { (rule_failures(calls)) } }
        }
    } }
}

fn states(calls: &Calls) -> Markup {
    let mut states: Vec<_> = calls.states.iter().collect();
    states.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rows = states.into_iter().map(|(&state, &count)| {
        let (class, words) = match state {
            "accepted" => ("valid", "accepted"),
            "tool_calls" => ("others", "called tools"),
            "text" => ("others", "replied in words"),
            "ask_user" => ("s2", "asked the user"),
            "review" => ("s2", "went to review"),
            other => ("invalid", other),
        };
        counted(&html! { (words) }, class, count, calls.review.total)
    });
    chart("How the calls ended", &["End", "Chart", "Calls"], rows)
}

fn rule_failures(calls: &Calls) -> Markup {
    let rows = calls.rule_failures.iter().map(|failure| {
        let rule =
            html! { @if failure.rule == "x-quotes" { "misquote" } @else { "rule " code { (Text(&failure.rule)) } } };
        let label = html! { (path(&failure.path)) small { (rule) ", " (lines(&failure.calls)) } };
        counted(&label, "invalid", failure.calls.count, calls.rule_failures[0].calls.count)
    });
    chart("Rule failures and misquotes, in any attempt", &["Path and rule", "Chart", "Calls"], rows)
}
