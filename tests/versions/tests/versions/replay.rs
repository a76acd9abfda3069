//! A program's own rules and migrations, replayed over recorded replies.

use driftlock::{Migrate, Route, Rules};
use driftlock_llm::replay::{Figures, Judge, Limit, Replay};
use serde_json::{Value, json};
use versions_tests::order::{v1_0_0, v1_1_0, v2};

use crate::migrations::Rules as Migrations;

fn order(status: &str, sku: &str) -> String {
    format!("Here: {{note: 'hi', status: '{status}', lines: [{{sku: '{sku}'}}]}}")
}

fn file(lines: &[Value]) -> impl std::io::Read + use<> {
    std::io::Cursor::new(lines.iter().map(|line| line.to_string() + "\n").collect::<String>())
}

fn failures(figures: &Figures) -> Vec<(&str, &str, Option<&str>, &[u64])> {
    figures
        .failures
        .iter()
        .map(|failure| (&*failure.path, failure.code, failure.rule, &*failure.documents.lines))
        .collect()
}

#[test]
fn a_new_rule_shows_which_replies_it_would_have_refused() {
    let rules = Rules::<v1_1_0::Order, str>::new().rule("is_stocked", |order, stock, findings| {
        for (index, _) in order.lines.iter().enumerate().filter(|(_, line)| !stock.contains(&line.sku)) {
            findings.report(Route::Retry, &format!("/lines/{index}/sku"), "an article in stock", "another");
        }
    });
    let judge = Judge::with(|order, line| rules.check(&order, line.text_of("stock").unwrap_or("")).map(|_| order));
    let attempts = json!([{"code": "rule", "reply": order("open", "b")}]);
    let lines = [
        json!({"reply": order("open", "a"), "stock": "a"}),
        json!({"reply": order("open", "b"), "stock": "a"}),
        json!({"driftlock_trace": 1, "contract": "order", "version": "1.1.0", "attempts": attempts, "stock": "b"}),
        json!({"driftlock_trace": 1, "contract": "alert", "version": "1.0.0", "attempts": attempts}),
    ];
    let report = Replay::new(judge).against(Judge::contract::<v1_1_0::Order>()).run(file(&lines)).unwrap();

    assert_eq!((report.figures.total, report.figures.parsed, report.figures.valid), (3, 3, 2));
    assert_eq!(failures(&report.figures), [("/lines/*/sku", "rule", Some("is_stocked"), &[2][..])]);
    assert_eq!(report.changes().now_invalid.lines, [2]);
    assert_eq!(report.figures.since_recorded.now_valid.lines, [3]);
    assert_eq!(report.breaches(&[Limit::MinValid(0.6), Limit::MaxChanged(0)]).len(), 1);
}

#[test]
fn a_damaged_line_fails_a_gate_that_does_not_allow_it() {
    let lines = [json!({"reply": order("open", "a")}), json!([])];
    let report = Replay::new(Judge::contract::<v1_1_0::Order>()).run(file(&lines)).unwrap();
    assert!(report.breaches(&[Limit::MinValid(1.0)])[0].to_string().contains("line 2"));
    assert_eq!(report.breaches(&[Limit::MinValid(1.0), Limit::MaxDamaged(1)]), []);
}

#[test]
fn a_migration_is_judged_by_what_it_makes() {
    let up =
        Judge::with(|old: v1_1_0::Order, _| Migrate::<v2::Order, _>::migrate(&old, &Migrations).map(|new| new.value));
    let expected = |unit| json!({"note": "hi", "status": "open", "lines": [{"sku": "bulk", "unit": unit}]});
    let lines = ["kg", "piece"].map(|unit| json!({"reply": order("open", "bulk"), "expected": expected(unit)}));
    let figures = Replay::new(up).run(file(&lines)).unwrap().figures;
    assert_eq!(
        (&*figures.schema, figures.correct, &*figures.incorrect.lines),
        ("order 1.1.0 as order 2.0.0", 1, &[2][..])
    );
    let unit = figures.fields.iter().find(|field| field.path == "/lines/*/unit").unwrap();
    assert_eq!(
        unit.shares.iter().map(|share| (&*share.value, share.rate.count)).collect::<Vec<_>>(),
        [("\"piece\"", 0), ("\"kg\"", 2)]
    );

    let down = Judge::with(|new: v1_1_0::Order, _| {
        Migrate::<v1_0_0::Order, _>::migrate(&new, &Migrations).map(|old| old.value)
    });
    let lines = ["open", "held"].map(|status| json!({"reply": order(status, "a")}));
    let figures = Replay::new(down).run(file(&lines)).unwrap().figures;
    assert_eq!(failures(&figures), [("", "migration", Some("status"), &[2][..])]);
}
