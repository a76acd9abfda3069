//! A report as text for a terminal or a failing test.

use std::fmt;

use driftlock::__private::Printable;

use super::figures::{Changes, Field, Figures, Occurrences, Rate};
use super::report::{PassedOver, Report};

/// How many rows a table has. JSON has all of them.
const ROWS: usize = 20;
/// How many line numbers, or enum values, a row has.
const EXAMPLES: usize = 5;

/// A title, and rows of cells.
struct Table(String, Vec<Vec<String>>);

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides: Vec<_> = std::iter::once(&self.figures).chain(&self.against).collect();
        let mut tables: Vec<_> = sides.iter().map(|figures| rates(figures)).collect();
        tables.extend(sides.iter().map(|figures| failures(figures)));
        tables.extend([
            self.changed_verdicts(),
            incorrect(&self.figures),
            repairs(&self.figures),
            Table("Values in valid documents".into(), self.figures.fields.iter().map(values).collect()),
            self.shifted(),
            sources(&self.figures),
            self.reasked(),
            passed_over(self.passed_over),
            self.damaged_lines(),
        ]);
        for (index, table) in tables.iter().filter(|table| !table.1.is_empty()).enumerate() {
            write!(f, "{}{table}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl Report {
    fn changed_verdicts(&self) -> Table {
        let Changes { now_invalid, now_valid, .. } = self.changes();
        let title = match self.against.as_ref().filter(|_| self.changed.is_some()) {
            Some(against) => format!("Verdicts that change from {} to {}", against.schema, self.figures.schema),
            None => "Verdicts that differ from the recorded ones".to_owned(),
        };
        let kinds =
            [("now invalid", now_invalid), ("now valid", now_valid)].into_iter().filter(|kind| kind.1.count > 0);
        Table(title, kinds.map(|(kind, found)| vec![found.count.to_string(), kind.into(), lines(found)]).collect())
    }

    fn shifted(&self) -> Table {
        // The others would all read 0.0.
        let rows = self.shifts.iter().filter(|shift| shift.difference().abs() >= 0.0005).map(|shift| {
            let (points, course) = (shift.difference() * 100.0, format!("{} to {}", shift.before, shift.after));
            vec![format!("{points:+.1}"), place(&shift.path), shift.value.clone(), course]
        });
        Table("Shifts, in percentage points".into(), rows.collect())
    }

    fn reasked(&self) -> Table {
        let reasks = self.reasks;
        let tokens = format!("tokens ({} in, {} out)", reasks.input_tokens, reasks.output_tokens);
        let rows =
            [(reasks.calls, "calls".to_owned()), (reasks.tokens, tokens)].into_iter().filter(|row| row.0.total > 0);
        let row = |(rate, what): (Rate, _)| vec![rate.to_string(), format!("{} of {} {what}", rate.count, rate.total)];
        Table("Re-asks, as recorded".into(), rows.map(row).collect())
    }

    fn damaged_lines(&self) -> Table {
        let rows = self.damaged.lines.iter().map(|(line, damage)| vec![format!("line {line}: {damage}")]);
        Table(format!("Damaged lines: {}", self.damaged.count), rows.collect())
    }
}

fn rates(figures: &Figures) -> Table {
    let measured = figures.rates().into_iter().filter(|&(name, rate)| rate.total > 0 || name == "valid");
    let rows =
        measured.map(|(name, rate)| vec![name.into(), rate.to_string(), format!("{} of {}", rate.count, rate.total)]);
    Table(figures.schema.clone(), rows.collect())
}

fn failures(figures: &Figures) -> Table {
    let rows = figures.failures.iter().map(|failure| {
        let code = failure.rule.map_or(failure.code.to_owned(), |rule| format!("{} {rule}", failure.code));
        vec![failure.documents.count.to_string(), place(&failure.path), code, lines(&failure.documents)]
    });
    Table(format!("Failures under {}", figures.schema), rows.collect())
}

fn incorrect(figures: &Figures) -> Table {
    let row =
        (figures.incorrect.count > 0).then(|| vec![figures.incorrect.count.to_string(), lines(&figures.incorrect)]);
    Table("Valid, but not the expected value".into(), Vec::from_iter(row))
}

fn repairs(figures: &Figures) -> Table {
    let mut kinds: Vec<_> = figures.repairs.iter().collect();
    kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Table("Repairs".into(), kinds.into_iter().map(|(&kind, count)| vec![count.to_string(), kind.into()]).collect())
}

fn values(field: &Field) -> Vec<String> {
    let mut shares: Vec<_> = field.shares.iter().filter(|share| share.rate.count > 0).collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.rate.count));
    let nulls = field.nulls.map(|nulls| format!("null {nulls}"));
    let shown = shares.iter().take(EXAMPLES).map(|share| format!("{} {}", share.value, share.rate));
    let more = (shares.len() > EXAMPLES).then(|| format!("and {} more", shares.len() - EXAMPLES));
    vec![place(&field.path), nulls.into_iter().chain(shown).chain(more).collect::<Vec<_>>().join(", ")]
}

fn sources(figures: &Figures) -> Table {
    let rows = figures.sources.iter().map(|source| {
        let prompt = source.prompt.map(|revision| format!("prompt {revision}")).unwrap_or_default();
        let (rate, model) = (source.valid, source.model.clone().unwrap_or_default());
        vec![rate.to_string(), format!("{} of {}", rate.count, rate.total), source.version.clone(), prompt, model]
    });
    Table("Valid, by recorded version, prompt and model".into(), rows.collect())
}

fn passed_over(counts: PassedOver) -> Table {
    let kinds = [
        (counts.not_captured, "records without raw replies, which cannot be replayed: switch raw capture on"),
        (counts.other_contracts, "records of other contracts"),
        (counts.no_answer, "attempts that ended in tool calls or a failed request"),
    ];
    let rows = kinds.into_iter().filter(|kind| kind.0 > 0).map(|(count, kind)| vec![count.to_string(), kind.into()]);
    Table("Passed over, as neither valid nor invalid".into(), rows.collect())
}

fn place(path: &str) -> String {
    if path.is_empty() { "(root)" } else { path }.to_owned()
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
        let rows: Vec<Vec<String>> = self.1.iter().take(ROWS).map(printable).collect();
        let column = |index: usize| rows.iter().map(move |row| &row[index]);
        let is_figure = |cell: &String| cell.trim_matches(['<', '>', '%']).parse::<f64>().is_ok();
        writeln!(f, "{}", Printable(&self.0))?;
        for row in &rows {
            let cells = row.iter().enumerate().map(|(index, cell)| {
                let width = column(index).map(|cell| cell.chars().count()).max().unwrap_or(0).min(60);
                if column(index).all(is_figure) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
            });
            writeln!(f, "  {}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        if self.1.len() > ROWS { writeln!(f, "  and {} more", self.1.len() - ROWS) } else { Ok(()) }
    }
}
