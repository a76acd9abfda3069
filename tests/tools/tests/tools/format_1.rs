//! What commit 98d8a62 stored: a ledger, the confirmations that belong to it, and a trace.

use driftlock_llm::ledger::EntryState;
use driftlock_llm::replay::{Judge, Replay};
use driftlock_llm::tools::Confirmation;
use tool_tests::{Clerk, Pay, Verdict, office, open, saving};

use crate::{Site, end, run};

pub(crate) const TRACE: &str = include_str!("../../format_1/trace.jsonl");

/// A database that has the old ledger.
pub(crate) async fn site() -> Site {
    let site = Site::new().await;
    site.direct().await.run(include_str!("../../format_1/ledger.sql")).await;
    site
}

#[tokio::test]
async fn each_call_of_the_ledger_keeps_its_state() {
    let site = site().await;
    let clerk = Clerk { verdict: Verdict::NotSeen, ..site.clerk().await };
    let unsettled = clerk.ledger.unsettled(9).await.unwrap();
    assert_eq!(unsettled.iter().map(|call| (&*call.tool, &call.principal)).collect::<Vec<_>>(), [("save", &None)]);

    let done = run(&clerk, &saving("done")).await;
    assert_eq!(end(&done), "ok replayed");
    assert!(done.result_json().unwrap().starts_with(r#"{"mark":"attempt-1-in-"#));
    assert_eq!(end(&run(&clerk, &saving("unknown")).await), "outcome_unknown ledger");
    assert!(run(&clerk, &saving("free")).await.result_json().unwrap().contains("attempt-2"));
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn each_question_keeps_its_answer_and_no_approver_is_made_up() {
    let site = site().await;
    let clerk = site.clerk().await;
    let grace = || Some("grace".to_owned());
    let expected = [
        ("ok replayed", vec![(EntryState::Confirmed, None), (EntryState::Done, None)]),
        ("refused confirmation", vec![(EntryState::Refused, None)]),
        ("ok ran", vec![(EntryState::Confirmed, grace()), (EntryState::Done, grace())]),
    ];
    let mut stored = include_str!("../../format_1/confirmations.jsonl").lines();
    for (ending, people) in expected {
        let confirmation = Confirmation::from_json(stored.next().unwrap()).unwrap();
        let outcome = office::OPENAI.with_all().resume(&clerk, &confirmation).await;
        assert_eq!(end(&outcome), ending);
        let entries = clerk.ledger.entries_of_effect(outcome.effect_id().unwrap()).await.unwrap();
        assert_eq!(entries.into_iter().map(|entry| (entry.state, entry.person)).collect::<Vec<_>>(), people);
    }
}

#[tokio::test]
async fn a_migration_that_fails_halfway_leaves_nothing_behind() {
    let site = site().await;
    let mut direct = site.direct().await;
    direct.run("ALTER TABLE driftlock_questions ADD COLUMN answered_at TEXT").await;
    assert!(open(&site.place).await.unwrap_err().to_string().contains("answered_at"));

    direct.run("ALTER TABLE driftlock_questions DROP COLUMN answered_at").await;
    assert_eq!(end(&run(&site.clerk().await, &saving("done")).await), "ok replayed");
}

#[test]
fn the_trace_is_replayed() {
    let report = Replay::new(Judge::contract::<Pay>()).run(TRACE.as_bytes()).unwrap();
    assert_eq!((report.damaged.count, report.passed_over.other_contracts, report.passed_over.no_answer), (0, 1, 1));
    assert_eq!((report.figures.valid, report.figures.total), (1, 2));
}
