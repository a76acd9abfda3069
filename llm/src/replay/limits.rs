//! Thresholds, so that a replay can gate a release.

use std::collections::BTreeSet;
use std::fmt;

use driftlock_core::rejection::Printable;

use super::accuracy::Accuracy;
use super::figures::{Figures, Rate, Source};
use super::report::Report;
use super::text::shown_path;

/// A threshold on the first judge's figures. Rates are from 0 to 1.
///
/// One whose figure could not be measured is breached, so that an empty file passes no gate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    /// At least this share parsed.
    MinParsed(f64),
    /// At most this share was mended.
    MaxMended(f64),
    /// At least this share is valid.
    MinValid(f64),
    /// At least this share of those with an expected value is correct.
    MinCorrect(f64),
    /// At least this share of the labels at a path, such as `/lines/*/price`, is right. At a list, its length is.
    ///
    /// It has to hold for the calls to each model with each prompt, so that a bad one cannot hide behind a good one.
    /// It is also breached while any label has a key that the schema does not declare.
    MinAccuracy(&'static str, f64),
    /// At most this many of the [verdicts changed](Report::changes), either way.
    MaxChanged(u64),
    /// No null rate or enum share moved by more than this.
    MaxShift(f64),
    /// At most this share of all tokens went into asking again.
    MaxReaskTokens(f64),
    /// At most this many lines are damaged. Without this limit, none may be.
    MaxDamaged(u64),
}

/// A [`Limit`] that was not kept. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    /// The limit.
    pub limit: Limit,
    message: String,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Report {
    /// Those of `limits` that the figures do not keep.
    ///
    /// A damaged line is in no rate, so it is a breach unless [`Limit::MaxDamaged`] allows it.
    #[must_use]
    pub fn breaches(&self, limits: &[Limit]) -> Vec<Breach> {
        let allows_damage = limits.iter().any(|limit| matches!(limit, Limit::MaxDamaged(_)));
        let limits = limits.iter().copied().chain((!allows_damage).then_some(Limit::MaxDamaged(0)));
        limits.filter_map(|limit| Some(Breach { limit, message: self.excess(limit)? })).collect()
    }

    fn excess(&self, limit: Limit) -> Option<String> {
        let figures = &self.figures;
        match limit {
            Limit::MinParsed(least) => outside("the parsed rate", figures.parsed_rate(), least, 1.0),
            Limit::MaxMended(most) => outside("the mended rate", figures.mended_rate(), 0.0, most),
            Limit::MinValid(least) => outside("the valid rate", figures.valid_rate(), least, 1.0),
            Limit::MinCorrect(least) => outside("the correct rate", figures.correct_rate(), least, 1.0),
            Limit::MinAccuracy(path, least) => inaccuracy(figures, path, least),
            Limit::MaxReaskTokens(most) => outside("the re-asks' share of tokens", self.reasks.tokens, 0.0, most),
            Limit::MaxChanged(_) if self.changes().compared == 0 => {
                Some("no document has an earlier verdict to compare with".to_owned())
            }
            Limit::MaxChanged(most) => too_many("changed verdicts", self.changes().count(), most),
            Limit::MaxDamaged(most) => {
                let (line, damage) = self.damaged.lines.first()?;
                Some(format!(
                    "{}; the first is line {line}: {damage}",
                    too_many("damaged lines", self.damaged.count, most)?
                ))
            }
            Limit::MaxShift(_) if figures.valid == 0 || self.against.as_ref().is_none_or(|other| other.valid == 0) => {
                Some("shifts need valid documents on both sides".to_owned())
            }
            Limit::MaxShift(most) => {
                // A difference of two rates may be off in its last digit.
                let shift = self.shifts.first().filter(|shift| shift.difference().abs() > most + 1e-12)?;
                let (path, value, most) = (Printable(shown_path(&shift.path)), Printable(&shift.value), percent(most));
                Some(format!("{value} at `{path}` went from {} to {}, by more than {most}", shift.before, shift.after))
            }
        }
    }
}

fn inaccuracy(figures: &Figures, path: &str, least: f64) -> Option<String> {
    let labelled = || figures.accuracy.iter().chain(&figures.list_lengths);
    let rate = rate_at(path, labelled());
    let what = format!("the accuracy of `{}`", Printable(shown_path(path)));
    if let Some(line) = figures.unknown_labels.lines.first() {
        return Some(format!(
            "{what} is in doubt: the label on line {line} has a key that the schema does not declare"
        ));
    }
    let of_callee = |callee: &Source| {
        let rate = rate_at(path, callee.accuracy.iter().chain(&callee.list_lengths));
        outside(&format!("{what} for {}", name_of(callee)), rate, least, 1.0).filter(|_| rate.total > 0)
    };
    let callees = figures.callees.iter().filter(|_| figures.callees.len() > 1);
    let breaches: Vec<_> = callees.filter_map(of_callee).collect();
    if !breaches.is_empty() {
        return Some(listed(breaches, "; "));
    }
    let breach = outside(&what, rate, least, 1.0)?;
    let paths: BTreeSet<_> = labelled().map(|own| format!("`{}`", Printable(shown_path(&own.path)))).collect();
    if rate.total > 0 || paths.is_empty() {
        return Some(breach);
    }
    Some(format!("{breach}: the labels name {}", listed(paths, ", ")))
}

fn rate_at<'a>(path: &str, all: impl Iterator<Item = &'a Accuracy>) -> Rate {
    all.filter(|own| own.path == path).map(Accuracy::rate).sum()
}

fn name_of(Source { version, prompt, model, .. }: &Source) -> String {
    let parts = [
        Some(model.as_ref().map_or("an unnamed model".to_owned(), |model| format!("`{}`", Printable(model)))),
        prompt.map(|revision| format!("with prompt {revision}")),
        (!version.is_empty()).then(|| format!("on version {}", Printable(version))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The first few of some `items`.
fn listed(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(10).collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    shown.join(separator)
}

fn outside(what: &str, rate: Rate, least: f64, most: f64) -> Option<String> {
    let (side, bound) = match rate.fraction() {
        None => return Some(format!("there is nothing to measure {what} on")),
        Some(fraction) if (least..=most).contains(&fraction) => return None,
        Some(fraction) if fraction < least => ("below", least),
        Some(_) => ("above", most),
    };
    Some(format!("{what} is {rate} ({} of {}), {side} {}", rate.count, rate.total, percent(bound)))
}

fn too_many(what: &str, count: u64, most: u64) -> Option<String> {
    (count > most).then(|| format!("{what}: {count}, and at most {most} allowed"))
}

fn percent(fraction: f64) -> String {
    format!("{}%", (fraction * 1e8).round() / 1e6)
}
