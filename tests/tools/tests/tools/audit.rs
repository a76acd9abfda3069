//! The audit trail: who confirmed or refused what, and what came of it.

use driftlock_llm::Telemetry;
use driftlock_llm::ledger::EntryState;
use driftlock_llm::replay::{Judge, Replay};
use driftlock_llm::tools::{Pending, Principal};
use serde_json::{Value, json};
use tool_tests::{Clerk, Conduct, Pay, call, office, saving};

use crate::{Site, acting, end, format_1, run};

const INVOICE: &str = "hunter2";

/// A handler as another process would make it, which appends to the site's trace.
async fn process(site: &Site, ids: &[(&str, &str)]) -> Clerk {
    let telemetry = Telemetry::to_file(site.folder.path().join("trace.jsonl")).unwrap();
    let telemetry = ids.iter().fold(telemetry, |telemetry, &(name, id)| telemetry.with_id(name, id));
    let clerk = site.clerk().await;
    Clerk { ledger: clerk.ledger.with_telemetry(telemetry), ..clerk }
}

async fn ask(clerk: &Clerk) -> Pending {
    run(clerk, &call("pay", &format!(r#"{{"invoice":"{INVOICE}","cents":500}}"#))).await.pending().unwrap().clone()
}

fn trace(site: &Site) -> String {
    std::fs::read_to_string(site.folder.path().join("trace.jsonl")).unwrap()
}

fn records(site: &Site) -> Vec<Value> {
    trace(site).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each record as its event, its people and its status.
fn story(site: &Site) -> Vec<String> {
    let words = |record: &Value| {
        let keys = ["event", "confirmed_by", "refused_by", "status"];
        keys.iter().filter_map(|key| record[key].as_str()).collect::<Vec<_>>().join(" ")
    };
    records(site).iter().map(words).collect()
}

#[tokio::test]
async fn a_resume_in_another_process_is_recorded_under_the_ids_of_the_question() {
    let site = Site::new().await;
    let pending = ask(&process(&site, &[("claim", "C-1"), ("request", "r1")]).await).await;
    let worker = process(&site, &[("request", "r2")]).await;
    let outcome = office::OPENAI.with_all().resume(&worker, &pending.confirm("grace")).await;
    assert_eq!(story(&site), ["asked", "confirmed grace", "started grace", "ended grace ok"]);

    let entries = worker.ledger.entries_with_id("acme", "claim", "C-1").await.unwrap();
    let people: Vec<_> = entries.iter().map(|entry| (entry.state, entry.person.as_deref())).collect();
    assert_eq!(people, [(EntryState::Confirmed, Some("grace")), (EntryState::Done, Some("grace"))]);
    assert!(entries.iter().all(|entry| entry.since.is_some() && entry.version.as_deref() == Some("1.0.1")));
    for (record, request) in records(&site).iter().zip(["r1", "r2", "r2", "r2"]) {
        let expected = json!({
            "driftlock_trace": 2, "ids": {"claim": "C-1", "request": request}, "gen_ai.tool.name": "pay",
            "version": "1.0.1", "tenant": "acme", "principal": "ada", "effect_id": outcome.effect_id().unwrap(),
            "arguments_digest": entries[0].arguments_digest.as_ref().unwrap(),
        });
        expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&record[key], value, "{key}"));
        assert!(record["time"].as_str().unwrap().ends_with('Z'));
    }
    assert!(!format!("{} {entries:?}", trace(&site)).contains(INVOICE));

    // Replay reads both formats from one file, and passes over these records.
    let mixed = trace(&site) + format_1::TRACE;
    let report = Replay::new(Judge::contract::<Pay>()).run(mixed.as_bytes()).unwrap();
    assert_eq!((report.damaged.count, report.passed_over.other_contracts), (0, 5));
}

#[tokio::test]
async fn every_answer_is_recorded_and_the_ledger_keeps_the_first() {
    let (site, offer) = (Site::new().await, office::OPENAI.with_all());
    let clerk = process(&site, &[]).await;
    let pending = ask(&clerk).await;
    let stranger = Clerk { principal: Principal { tenant: "acme", id: "bo" }, ..clerk.clone() };
    let _ = offer.resume(&stranger, &pending.confirm("eve")).await;
    let _ = offer.resume(&Clerk { may_write: Some(false), ..clerk.clone() }, &pending.confirm("eve")).await;
    let _ = offer.refuse_by(&clerk.ledger, &pending, "grace").await;
    let late = offer.resume(&clerk, &pending.confirm("eve")).await;
    let expected = [
        "asked",
        "ended eve confirmation_mismatch",
        "ended eve forbidden",
        "refused grace",
        "ended grace refused",
        "ended eve refused",
    ];
    assert_eq!(story(&site), expected);
    let entries = clerk.ledger.entries_of_effect(late.effect_id().unwrap()).await.unwrap();
    let [entry] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!((entry.state, entry.person.as_deref()), (EntryState::Refused, Some("grace")));
}

#[tokio::test]
async fn an_effect_in_doubt_and_its_settling_are_recorded() {
    let site = Site::new().await;
    let clerk = process(&site, &[("claim", "C-1")]).await;
    let _ = run(&acting(&clerk, Conduct::FailBefore), &saving("a")).await;
    let operator = process(&site, &[("operator", "lin")]).await.ledger;
    let call = operator.unsettled(1).await.unwrap().remove(0);
    assert!(operator.rule_out(&call).await.unwrap() && !operator.rule_out(&call).await.unwrap());
    assert_eq!(end(&run(&clerk, &saving("a")).await), "ok ran");

    assert_eq!(story(&site), ["started", "ended outcome_unknown", "ruled_out", "started", "ended ok"]);
    let records = records(&site);
    assert_eq!((&records[2]["ids"], &records[3]["attempt"]), (&json!({"claim": "C-1", "operator": "lin"}), &json!(2)));
}

#[tokio::test]
async fn an_id_is_matched_whole_and_within_its_tenant() {
    let site = Site::new().await;
    let ids = [("claim", "C-1"), ("claim", "C-10"), ("claim", "%"), ("claim", "\"道\0'\\"), ("old \"claim", "C-1")];
    for (index, id) in ids.into_iter().enumerate() {
        assert_eq!(end(&run(&process(&site, &[id]).await, &saving(&format!("k{index}"))).await), "ok ran");
    }
    let ledger = site.clerk().await.ledger;
    for (name, id) in ids {
        assert_eq!(ledger.entries_with_id("acme", name, id).await.unwrap().len(), 1, "{name} {id}");
        assert_eq!(ledger.entries_with_id("other", name, id).await.unwrap(), []);
    }
}
