//! The helper that tries a whole tool set.

use driftlock_llm::tools::{Gate, Probe};
use tool_tests::{Clerk, Folder, Pay, Save, Search, Total, office};

use crate::set_up;

#[tokio::test]
async fn a_probe_tells_where_each_call_stops_and_runs_nothing() {
    let (site, clerk) = set_up().await;
    clerk.ledger.close().await;
    let example = Search { folder: Folder::Own, query: "panic".into(), limit: Some(7) };
    let probe = Probe::new(office::OPENAI.with_all()).with_example(&example).unwrap();
    let trials = probe.run(&clerk).await;

    for trial in &trials.0 {
        let expected = match (trial.specimen.flaw, trial.tool.name) {
            (Some(_), _) => Some(Gate::Shape),
            (None, "pay") => Some(Gate::Confirmation),
            (None, _) => trial.specimen.json.contains("payroll").then_some(Gate::Scope),
        };
        assert_eq!(trial.stopped_at, expected, "{trial:?}");
    }
    let admin = r#"{"folder":"own","query":"panic","limit":7,"admin":true}"#;
    assert!(trials.stopped_at(Gate::Shape).any(|trial| trial.specimen.json == admin));
    let table = trials.to_string();
    for line in ["search  valid           1  stopped at scope", "search  missing key     3  stopped at shape"] {
        assert!(table.lines().any(|own| own == line), "{table}");
    }
    assert!(["search", "total", "save"].iter().all(|&name| trials.reached().any(|trial| trial.tool.name == name)));
    assert_eq!(site.effects(), 0);
}

#[tokio::test]
async fn a_probe_shows_what_a_principal_cannot_reach() {
    let (_site, clerk) = set_up().await;
    let probe = Probe::new(office::GEMINI.with::<Total>().with::<Save>());
    let trials = probe.run(&Clerk { may_write: Some(false), ..clerk }).await;
    assert!(trials.reached().count() > 0 && trials.reached().all(|trial| trial.tool.name == "total"));
    assert!(
        trials
            .0
            .iter()
            .all(|trial| (trial.stopped_at == Some(Gate::Offer)) != ["total", "save"].contains(&trial.tool.name))
    );
    assert!(probe.with_example(&Pay { invoice: String::new(), cents: 1 }).is_err());
}
