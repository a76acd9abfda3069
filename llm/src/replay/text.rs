//! A report as text for a terminal or a failing test.

use std::fmt;

use driftlock_core::rejection::Printable;

use super::calls::Calls;
use super::comparison::AccuracyRow;
use super::figures::{Changes, Field, Figures, Occurrences, Rate, Source};
use super::report::{PassedOver, Report};

/// How many rows a table has. JSON has all of them.
const ROWS: usize = 20;
/// How many models and prompts stand side by side.
const COLUMNS: usize = 8;
/// How many line numbers, or enum values, a row has.
const EXAMPLES: usize = 5;

struct Table {
    title: String,
    rows: Vec<Vec<String>>,
    /// How many more there are than the report itself lists.
    unlisted: u64,
}

impl Table {
    fn new(title: impl Into<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self { title: title.into(), rows: rows.into_iter().collect(), unlisted: 0 }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides: Vec<_> = std::iter::once(&self.figures).chain(&self.against).collect();
        let mut tables = vec![self.own_versions()];
        tables.extend(sides.iter().map(|figures| rates(figures)));
        tables.extend(sides.iter().flat_map(|figures| [unknown_labels(figures), accuracy(figures)]));
        tables.push(accuracy_by_source(&self.figures));
        tables.extend(sides.iter().map(|figures| failures(figures)));
        tables.extend([
            self.changed_verdicts(),
            incorrect(&self.figures),
            repairs(&self.figures),
            Table::new("Values in valid documents", self.figures.fields.iter().map(values)),
            self.shifted(),
            sources(&self.figures),
            calls(&self.calls),
            rule_failures(&self.calls),
            self.reasked(),
            passed_over(self.passed_over),
            self.damaged_lines(),
        ]);
        for (index, table) in tables.iter().filter(|table| !table.rows.is_empty()).enumerate() {
            write!(f, "{}{table}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Report {
    /// Comes first if any reply was asked for another version than the one on trial, whose rates say nothing of those.
    fn own_versions(&self) -> Table {
        let is_on_trial = |version: &String| self.figures.schema.split([' ', ',']).any(|word| word == version);
        let has_others = !self.as_recorded.keys().all(is_on_trial);
        let row = |(version, rate): (&String, &Rate)| {
            vec![rate.to_string(), format!("{} of {}", rate.count, rate.total), version.clone()]
        };
        Table::new(
            "Valid under the version that was asked for, as recorded",
            self.as_recorded.iter().filter(|_| has_others).map(row),
        )
    }

    fn changed_verdicts(&self) -> Table {
        let Changes { now_invalid, now_valid, .. } = self.changes();
        let title = match self.against.as_ref().filter(|_| self.changed.is_some()) {
            Some(against) => format!("Verdicts that change from {} to {}", against.schema, self.figures.schema),
            None => "Verdicts that differ from the recorded ones".to_owned(),
        };
        let kinds =
            [("now invalid", now_invalid), ("now valid", now_valid)].into_iter().filter(|kind| kind.1.count > 0);
        Table::new(title, kinds.map(|(kind, found)| vec![found.count.to_string(), kind.into(), lines(found)]))
    }

    fn shifted(&self) -> Table {
        // The others would all read 0.0.
        let rows = self.shifts.iter().filter(|shift| shift.difference().abs() >= 0.0005).map(|shift| {
            let (points, course) = (shift.difference() * 100.0, format!("{} to {}", shift.before, shift.after));
            vec![format!("{points:+.1}"), shown_path(&shift.path).into(), shift.value.clone(), course]
        });
        Table::new("Shifts, in percentage points", rows)
    }

    fn reasked(&self) -> Table {
        let reasks = self.reasks;
        let tokens = format!("tokens ({} in, {} out)", reasks.input_tokens, reasks.output_tokens);
        let rows =
            [(reasks.calls, "calls".to_owned()), (reasks.tokens, tokens)].into_iter().filter(|row| row.0.total > 0);
        let row = |(rate, what): (Rate, _)| vec![rate.to_string(), format!("{} of {} {what}", rate.count, rate.total)];
        Table::new("Re-asks, as recorded", rows.map(row))
    }

    fn damaged_lines(&self) -> Table {
        let rows = self.damaged.lines.iter().map(|(line, damage)| vec![format!("line {line}: {damage}")]);
        let unlisted = self.damaged.count.saturating_sub(self.damaged.lines.len() as u64);
        Table { unlisted, ..Table::new(format!("Damaged lines: {}", self.damaged.count), rows) }
    }
}

fn rates(figures: &Figures) -> Table {
    let matched = has_partial_labels(figures).then(|| ("matched", figures.matched_rate()));
    let measured = figures.rates().into_iter().chain(matched).filter(|&(name, rate)| rate.total > 0 || name == "valid");
    let rows = measured.map(|(name, rate)| {
        let meaning = match name {
            "correct" if has_partial_labels(figures) => " equal their label, which may be partial",
            "matched" => " are right in all that their label names",
            _ => "",
        };
        vec![name.into(), rate.to_string(), format!("{} of {}{meaning}", rate.count, rate.total)]
    });
    Table::new(&figures.schema, rows)
}

/// Whether some answer is right in all that its label names, and has more.
fn has_partial_labels(figures: &Figures) -> bool {
    figures.matched != figures.correct
}

fn unknown_labels(figures: &Figures) -> Table {
    let found = &figures.unknown_labels;
    let row = (found.count > 0).then(|| vec![found.count.to_string(), lines(found)]);
    Table::new(format!("Labels with a key that {} does not declare", figures.schema), row)
}

fn field_name(row: &AccuracyRow<'_>) -> String {
    format!("{}{}", shown_path(&row.overall.path), if row.is_length { " (length)" } else { "" })
}

fn accuracy(figures: &Figures) -> Table {
    let row = |row: &AccuracyRow<'_>| {
        let (rate, missed) = (row.overall.rate(), &row.overall.missed);
        let missed = if missed.count > 0 { format!("missed on {}", lines(missed)) } else { String::new() };
        vec![rate.to_string(), format!("{} of {}", rate.count, rate.total), field_name(row), missed]
    };
    Table::new(format!("Accuracy under {}, the lowest first", figures.schema), figures.accuracy_rows().iter().map(row))
}

/// A column for each source, under the rows that name it.
fn accuracy_by_source(figures: &Figures) -> Table {
    let sources = figures.labelled_sources();
    let row = |name: &str, cell: &dyn Fn(&Source) -> String| {
        std::iter::once(name.to_owned()).chain(sources.iter().take(COLUMNS).map(|&source| cell(source))).collect()
    };
    let mut rows: Vec<Vec<_>> = vec![
        row("model", &|source| source.model.clone().unwrap_or_default()),
        row("prompt", &|source| source.prompt.map(|revision| revision.to_string()).unwrap_or_default()),
        row("version", &|source| source.version.clone()),
        row("labelled inputs", &|source| source.matched.total.to_string()),
        row("matched", &|source| source.matched.to_string()),
    ];
    rows.retain(|row| row[1..].iter().any(|cell| !cell.is_empty()));
    for field in figures.accuracy_rows() {
        let rates = field.by_source.iter().take(COLUMNS).map(Rate::to_string);
        rows.push(std::iter::once(field_name(&field)).chain(rates).collect());
    }
    let cut =
        if sources.len() > COLUMNS { format!(", the first {COLUMNS} of {}", sources.len()) } else { String::new() };
    Table::new(format!("Accuracy by model and prompt{cut}"), rows.into_iter().filter(|_| sources.len() > 1))
}

fn calls(calls: &Calls) -> Table {
    let kinds =
        [(calls.review, "went to review"), (calls.broke_a_rule, "broke a rule"), (calls.misquoted, "had a misquote")];
    let row = |(rate, what): (Rate, _)| vec![rate.to_string(), format!("{} of {} {what}", rate.count, rate.total)];
    Table::new("Calls, as recorded", kinds.into_iter().filter(|kind| kind.0.total > 0).map(row))
}

fn rule_failures(calls: &Calls) -> Table {
    let rows = calls.rule_failures.iter().map(|failure| {
        let path = shown_path(&failure.path).into();
        vec![failure.calls.count.to_string(), path, failure.rule.clone(), lines(&failure.calls)]
    });
    Table::new("Rule failures, as recorded", rows)
}

fn failures(figures: &Figures) -> Table {
    let rows = figures.failures.iter().map(|failure| {
        let code = failure.rule.map_or(failure.code.to_owned(), |rule| format!("{} {rule}", failure.code));
        vec![failure.documents.count.to_string(), shown_path(&failure.path).into(), code, lines(&failure.documents)]
    });
    Table { unlisted: figures.unlisted_failures, ..Table::new(format!("Failures under {}", figures.schema), rows) }
}

fn incorrect(figures: &Figures) -> Table {
    // Every answer differs from a partial label, so only the accuracy tells which are wrong.
    let row = (figures.incorrect.count > 0 && !has_partial_labels(figures))
        .then(|| vec![figures.incorrect.count.to_string(), lines(&figures.incorrect)]);
    Table::new("Valid, but not the expected value", row)
}

fn repairs(figures: &Figures) -> Table {
    let mut kinds: Vec<_> = figures.repairs.iter().collect();
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Table::new("Repairs", kinds.into_iter().map(|(&kind, count)| vec![count.to_string(), kind.into()]))
}

fn values(field: &Field) -> Vec<String> {
    let mut shares: Vec<_> = field.shares.iter().filter(|share| share.rate.count > 0).collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.rate.count));
    let nulls = field.nulls.map(|nulls| format!("null {nulls}"));
    let shown = shares.iter().take(EXAMPLES).map(|share| format!("{} {}", share.value, share.rate));
    let more = (shares.len() > EXAMPLES).then(|| format!("and {} more", shares.len() - EXAMPLES));
    vec![shown_path(&field.path).into(), nulls.into_iter().chain(shown).chain(more).collect::<Vec<_>>().join(", ")]
}

fn sources(figures: &Figures) -> Table {
    let rows = figures.sources.iter().filter(|source| source.valid.total > 0).map(|source| {
        let prompt = source.prompt.map(|revision| format!("prompt {revision}")).unwrap_or_default();
        let (rate, model) = (source.valid, source.model.clone().unwrap_or_default());
        vec![rate.to_string(), format!("{} of {}", rate.count, rate.total), source.version.clone(), prompt, model]
    });
    Table::new("Valid, by recorded version, prompt and model", rows)
}

fn passed_over(counts: PassedOver) -> Table {
    let kinds = [
        (
            counts.not_captured,
            "records without raw replies, which cannot be replayed: record with `to_file_with_raw_text`",
        ),
        (counts.other_contracts, "records of other contracts, or of none"),
        (counts.no_answer, "attempts that ended in tool calls or a failed request"),
    ];
    let rows = kinds.into_iter().filter(|kind| kind.0 > 0).map(|(count, kind)| vec![count.to_string(), kind.into()]);
    Table::new("Passed over, as neither valid nor invalid", rows)
}

pub(super) fn shown_path(path: &str) -> &str {
    if path.is_empty() { "(root)" } else { path }
}

fn lines(found: &Occurrences) -> String {
    let numbers: Vec<_> = found.lines.iter().take(EXAMPLES).map(u64::to_string).collect();
    let (plural, more) =
        (if numbers.len() == 1 { "" } else { "s" }, if found.lines.len() > EXAMPLES { ", ..." } else { "" });
    format!("line{plural} {}{more}", numbers.join(", "))
}

/// Columns of figures are set to the right, and all others to the left.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printable = |row: &Vec<String>| row.iter().map(|cell| Printable(cell).to_string()).collect();
        let rows: Vec<Vec<String>> = self.rows.iter().take(ROWS).map(printable).collect();
        let column = |index: usize| rows.iter().map(move |row| &row[index]);
        let is_figure = |cell: &String| cell.trim_matches(['<', '>', '%']).parse::<f64>().is_ok();
        writeln!(f, "{}", Printable(&self.title))?;
        for row in &rows {
            let cells = row.iter().enumerate().map(|(index, cell)| {
                let width = column(index).map(|cell| cell.chars().count()).max().unwrap_or(0).min(60);
                if column(index).all(is_figure) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
            });
            writeln!(f, "  {}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        let more = (self.rows.len() - rows.len()) as u64 + self.unlisted;
        if more > 0 { writeln!(f, "  and {more} more") } else { Ok(()) }
    }
}
