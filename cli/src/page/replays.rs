//! The results of replays.

use driftlock_llm::replay::{Changes, Field, Figures, Rate, Report};
use maud::{Markup, html};

use super::charts::{bar, chart, counted, key, stack, tiles};
use super::text::{Text, amount, grouped, lines, of, path, sentence, version_and_prompt};
use super::{Run, accuracy, calls};

/// Smaller shifts are not worth a row.
const LEAST_SHIFT: f64 = 0.005;
/// The classes of an enum's most frequent values. All others share one.
const SERIES: [&str; 5] = ["s1", "s2", "s3", "s4", "s5"];

/// What can become of a document: the class, the words and the share.
fn outcomes(figures: &Figures, are_samples: bool) -> [(&'static str, &'static str, Rate); 4] {
    let rate = |count| Rate { count, total: figures.total };
    [
        ("valid", "valid as written", rate(figures.valid - figures.mended)),
        ("mended", "valid once mended", rate(figures.mended)),
        (
            failure_class(are_samples),
            if are_samples { "broke the schema" } else { "broke the schema or a rule" },
            rate(figures.parsed - figures.valid),
        ),
        ("unparsed", "did not parse", rate(figures.total - figures.parsed)),
    ]
}

/// Samples are meant to fail, so their failures are not drawn as an alarm.
fn failure_class(are_samples: bool) -> &'static str {
    if are_samples { "others" } else { "invalid" }
}

pub(super) fn run(run: &Run<'_>) -> Markup {
    let (newest, report) = &run.results[0];
    let name = run.files[0].file_name().unwrap_or_default().to_string_lossy();
    html! {
        @if run.are_samples { h3 { "Samples" } } @else {
            h3 { "Replay of " code { (Text(&name)) } @if let Some(own) = run.definition { " as " code { (Text(own)) } } }
        }
        .card {
            .padded {
                @if run.are_samples {
                    p.note {
                        b { (of(as_marked(run))) " get the verdict that they are marked with." }
                        " Each is judged by its own version, and those marked invalid are meant to fail."
                    }
                } @else if report.figures.total == 0 {
                    (headline(&[], Rate::default(), report))
                } @else if run.asked.is_empty() {
                    p.note { (amount(report.figures.total, "document")) ", judged by version " (newest) }
                    (headline(&[&report.figures], run.valid_rate(), report))
                } @else {
                    p.note { (amount(report.figures.total, "document")) ", each judged by the version that it was asked for" }
                    (headline(&own_figures(run), run.valid_rate(), report))
                    (own_versions(run))
                    p.note { "If one version had to read them all, with no migration:" }
                }
                @if run.are_samples || report.figures.total > 0 { (outcomes_by_version(run)) }
                (input_notes(report))
            }
            (calls::section(&report.calls))
            @for (index, asked) in run.asked.iter().enumerate() { @if let Some(report) = &asked.report {
                details open[index == 0] { summary { "Details for the replies to " (asked.version) } (findings(report, false)) }
            } }
            @for (version, report) in run.results.iter().filter(|(_, report)| report.figures.total > 0) {
                details open[version == newest && !run.are_samples && run.asked.is_empty()] {
                    summary { "Details for " @if !run.asked.is_empty() { "all replies under " } (version) }
                    (findings(report, run.are_samples))
                }
            }
        }
    }
}

fn outcomes_by_version(run: &Run<'_>) -> Markup {
    html! {
        table.chart.outcomes {
            caption.unseen { "Outcomes under each version" }
            thead { tr { th scope="col" { "Version" } th scope="col" { span.unseen { "Outcomes" } } th.figure scope="col" { "Valid" } } }
            tbody { @for (version, report) in &run.results { tr {
                @let parts = outcomes(&report.figures, run.are_samples);
                th scope="row" { (version) }
                td.plot {
                    (stack(parts.map(|(class, _, rate)| (class, rate))))
                    span.unseen { @for (_, words, rate) in parts { (grouped(rate.count)) " " (words) ". " } }
                }
                td.figure { (report.figures.valid_rate()) small { (of(report.figures.valid_rate())) } }
            } } }
        }
        ul.legend { @for (class, words, _) in outcomes(&run.results[0].1.figures, run.are_samples) { li { (key(class)) (words) } } }
    }
}

/// The version alone, since the page has the contract's name above it.
fn number_of(figures: &Figures) -> &str {
    figures.schema.rsplit(' ').next().unwrap_or_default()
}

fn as_marked(run: &Run<'_>) -> Rate {
    let changes = || run.results.iter().map(|(_, report)| &report.figures.since_recorded);
    let total = changes().map(|changes| changes.compared).sum();
    Rate { count: total - changes().map(Changes::count).sum::<u64>(), total }
}

/// The figures of the replies under their own versions.
fn own_figures<'r>(run: &'r Run<'_>) -> Vec<&'r Figures> {
    run.asked.iter().filter_map(|asked| Some(&asked.report.as_ref()?.figures)).collect()
}

fn own_versions(run: &Run<'_>) -> Markup {
    let rows = run.asked.iter().map(|asked| {
        let parts = asked.report.as_ref().map(|report| outcomes(&report.figures, false).map(|(class, _, rate)| (class, rate)));
        html! {
            th scope="row" { (Text(&asked.version)) @if parts.is_none() { small { "not in this folder, so as recorded" } } }
            td.plot { (parts.map_or_else(|| stack([("valid", asked.valid)]), stack)) }
            td.figure { (asked.valid) small { (of(asked.valid)) } }
        }
    });
    chart("Valid, by the version that was asked for", &["Version", "Chart", "Valid"], rows)
}

fn headline(parts: &[&Figures], valid: Rate, report: &Report) -> Markup {
    let sum = |rate: fn(&Figures) -> Rate| parts.iter().copied().map(rate).sum();
    tiles([
        ("parsed", sum(Figures::parsed_rate)),
        ("mended", sum(Figures::mended_rate)),
        ("valid", valid),
        ("match their label", sum(Figures::matched_rate)),
        ("tokens in re-asks", report.reasks.tokens),
    ])
}

fn input_notes(report: &Report) -> Markup {
    let (passed, damaged) = (report.passed_over, &report.damaged);
    html! {
        @if passed.not_captured > 0 {
            p.notice { (amount(passed.not_captured, "record")) " without raw replies could not be replayed, and count as neither valid nor invalid." }
        }
        @if damaged.count > 0 {
            p.notice {
                (amount(damaged.count, "damaged line")) " could not be read."
                @for (line, reason) in damaged.lines.iter().take(3) { " Line " (grouped(*line)) ": " (sentence(&reason.to_string())) "." }
            }
        }
        @if passed.other_contracts > 0 { p.note { "Passed over: " (amount(passed.other_contracts, "line")) " of other contracts." } }
    }
}

fn findings(report: &Report, are_samples: bool) -> Markup {
    let figures = &report.figures;
    html! {
        (accuracy::table(figures))
        .findings {
            div { (failures(figures, are_samples)) (changes(report, are_samples)) (expectations(figures)) (repairs(figures)) }
            div { (values(figures)) (shifts(report)) (sources(figures)) }
        }
    }
}

fn failures(figures: &Figures, are_samples: bool) -> Markup {
    let greatest = figures.failures.first().map_or(0, |failure| failure.documents.count);
    let rows = figures.failures.iter().map(|failure| {
        let label =
            html! { (path(&failure.path)) small { (failure.code.replace('_', " ")) ", " (lines(&failure.documents)) } };
        counted(&label, failure_class(are_samples), failure.documents.count, greatest)
    });
    chart("Failures by path", &["Path and kind", "Chart", "Documents"], rows)
}

fn changes(report: &Report, are_samples: bool) -> Markup {
    let changes = report.changes();
    let title = match &report.against {
        Some(against) => format!("Verdicts that change from {}", number_of(against)),
        None if are_samples => "Verdicts that differ from the marks".to_owned(),
        None => "Verdicts that differ from the recorded ones".to_owned(),
    };
    let kinds = [("now invalid", "invalid", &changes.now_invalid), ("now valid", "valid", &changes.now_valid)];
    let rows = kinds.into_iter().filter(|kind| kind.2.count > 0).map(|(words, class, found)| {
        counted(
            &html! { (words) small { (lines(found)) } },
            class,
            found.count,
            changes.now_invalid.count.max(changes.now_valid.count),
        )
    });
    chart(&title, &["Change", "Chart", "Documents"], rows)
}

fn expectations(figures: &Figures) -> Markup {
    let Figures { expected, correct, matched, ref incorrect, .. } = *figures;
    // With partial labels, the first answer that differs from its label need not be a wrong one.
    let first = (matched == correct).then(|| lines(incorrect));
    let kinds = [
        (html! { "correct" }, "valid", correct),
        (html! { "right in all that is labelled" }, "valid", matched - correct),
        (
            html! { "valid, but another value" @if let Some(first) = first { small { (first) } } },
            "invalid",
            correct + incorrect.count - matched,
        ),
        (html! { "no valid answer" }, "unparsed", expected - correct - incorrect.count),
    ];
    let rows =
        kinds.iter().filter(|kind| kind.2 > 0).map(|(label, class, count)| counted(label, class, *count, expected));
    chart("Documents with an expected value", &["Outcome", "Chart", "Documents"], rows)
}

fn repairs(figures: &Figures) -> Markup {
    let mut kinds: Vec<_> = figures.repairs.iter().collect();
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let rows =
        kinds.iter().map(|&(kind, &count)| counted(&html! { (kind.replace('_', " ")) }, "mended", count, *kinds[0].1));
    chart("Repairs", &["Kind", "Chart", "Documents"], rows)
}

fn sources(figures: &Figures) -> Markup {
    let sources: Vec<_> = figures.sources.iter().filter(|source| source.valid.total > 0).collect();
    let rows = sources.iter().filter(|_| sources.len() > 1).map(|source| {
        html! {
            th scope="row" {
                (Text(source.model.as_deref().unwrap_or("no model named")))
                small { (Text(&version_and_prompt(source))) }
            }
            td.plot { (stack([("valid", source.valid)])) }
            td.figure { (source.valid) small { (of(source.valid)) } }
        }
    });
    chart("Valid, by recorded model, version and prompt", &["Source", "Chart", "Valid"], rows)
}

fn values(figures: &Figures) -> Markup {
    chart("Nulls and enum values in valid documents", &["Path and shares"], figures.fields.iter().map(shares))
}

fn shares(field: &Field) -> Markup {
    let mut listed: Vec<_> = field.shares.iter().filter(|share| share.rate.count > 0).collect();
    // A short enum keeps the schema's order, so that a value has one colour under every version.
    if field.shares.len() > SERIES.len() {
        listed.sort_by_key(|share| std::cmp::Reverse(share.rate.count));
    }
    let class = |rank: usize, value: &str| {
        let place = field.shares.iter().position(|share| share.value == value);
        SERIES[place.filter(|_| field.shares.len() <= SERIES.len()).unwrap_or(rank)]
    };
    let (shown, rest) = listed.split_at(listed.len().min(SERIES.len()));
    let mut parts: Vec<_> = shown
        .iter()
        .enumerate()
        .map(|(rank, share)| (class(rank, &share.value), share.value.clone(), share.rate))
        .collect();
    if let Some(first) = rest.first() {
        let rate = Rate { count: rest.iter().map(|share| share.rate.count).sum(), ..first.rate };
        parts.push(("others", amount(rest.len() as u64, "other"), rate));
    }
    parts.extend(field.nulls.map(|nulls| ("null", "null".to_owned(), nulls)));
    html! {
        td.shares {
            (path(&field.path))
            (stack(parts.iter().map(|&(class, _, rate)| (class, rate))))
            ul.legend { @for (class, value, rate) in &parts { li { (key(class)) span { (Text(value)) " " b { (rate) } } } } }
        }
    }
}

fn shifts(report: &Report) -> Markup {
    let shifts = || report.shifts.iter().filter(|shift| shift.difference().abs() >= LEAST_SHIFT);
    let rows = shifts().map(|shift| {
        html! {
            th scope="row" { (path(&shift.path)) small { (Text(&shift.value)) ", " (shift.before) " to " (shift.after) } }
            td.plot { (bar("others", shift.before)) (bar("s1", shift.after)) }
            td.figure { (format!("{:+.1}", shift.difference() * 100.0).replace('-', "−")) }
        }
    });
    let against = report.against.as_ref().map_or("", number_of);
    html! {
        (chart(&format!("Shifts from {against}, in percentage points"), &["Path and value", "Chart", "Points"], rows))
        @if shifts().next().is_some() {
            ul.legend { li { (key("others")) (Text(against)) } li { (key("s1")) (Text(number_of(&report.figures))) } }
        }
    }
}
