//! What a repeated call gets, whatever became of the first.

use std::time::Duration;

use driftlock_llm::tools::Principal;
use tool_tests::{Clerk, Conduct, SECRET, Verdict, call, saving};

use crate::{Site, acting, end, run, set_up, told};

const SHORT: Duration = Duration::from_millis(500);

fn leasing(clerk: &Clerk, lease: Duration, conduct: Conduct) -> Clerk {
    Clerk { ledger: clerk.ledger.clone().with_lease(lease), ..acting(clerk, conduct) }
}

async fn until_an_effect_has_begun(site: &Site) {
    while site.effects() == 0 {
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
}

#[tokio::test]
async fn the_same_arguments_in_any_spelling_get_the_stored_result_and_others_are_refused() {
    let (site, clerk) = set_up().await;
    let first = run(&clerk, &saving("a")).await;
    clerk.ledger.close().await;

    let clerk = site.clerk().await;
    let respelt =
        run(&clerk, &call("save", "{\r\n \"weight\": 1.5e3, \"text\": \"\\u006dilk\", \"key\": \"a\" }")).await;
    assert_eq!((end(&first).as_str(), end(&respelt).as_str()), ("ok ran", "ok replayed"));
    assert_eq!(respelt.text(), first.text());
    let other = run(&clerk, &call("save", r#"{"key":"a","text":"milk","weight":1501}"#)).await;
    assert_eq!((end(&other).as_str(), other.result_json(), site.effects()), ("key_reused ledger", None, 1));
}

#[tokio::test]
async fn keys_are_scoped_by_tenant_and_tool_and_may_hold_anything() {
    let (site, clerk) = set_up().await;
    let of = |tenant, id| Clerk { principal: Principal { tenant, id }, ..clerk.clone() };
    for (clerk, key, expected) in [
        (of("acme", "ada"), "a", "ok ran"),
        (of("acme", "bo"), "a", "ok replayed"),
        (of("other", "ada"), "a", "ok ran"),
        (of("'); DROP TABLE driftlock_ledger; --", "ada"), r"\u0000道'", "ok ran"),
        (of("acme", "ada"), "", "failed ledger"),
        (of("acme", "ada"), "panic", "failed ledger"),
    ] {
        assert_eq!(end(&run(&clerk, &saving(key)).await), expected, "{key}");
    }
    assert_eq!(
        end(&run(&clerk, &call("pay", r#"{"invoice":"a","cents":1}"#)).await),
        "needs_confirmation confirmation"
    );
    assert_eq!(site.effects(), 3);
}

#[tokio::test]
async fn a_key_per_arguments_lets_other_arguments_run() {
    let (_site, clerk) = set_up().await;
    for (text, expected) in [("milk", "ok ran"), ("tea", "ok ran"), ("milk", "ok replayed")] {
        let arguments = format!(r#"{{"key":"per arguments","text":"{text}","weight":1}}"#);
        assert_eq!(end(&run(&clerk, &call("save", &arguments)).await), expected);
    }
}

#[tokio::test]
async fn a_call_without_effect_frees_its_key_even_for_other_arguments() {
    let (site, clerk) = set_up().await;
    let clerk = Clerk { verdict: Verdict::Panic, ..clerk };
    let declined = run(&acting(&clerk, Conduct::Decline), &saving("a")).await;
    assert_eq!(
        (end(&declined).as_str(), &told(&declined)["reason"]),
        ("declined ran", &"the <books> are closed".into())
    );
    assert!(!declined.text().contains('<'));
    assert_eq!(end(&run(&acting(&clerk, Conduct::FailCleanly), &saving("a")).await), "failed ran");

    let third = run(&clerk, &call("save", r#"{"key":"a","text":"tea","weight":1}"#)).await;
    assert!(third.result_json().unwrap().contains("attempt-3"));
    assert_eq!((end(&run(&clerk, &saving("a")).await).as_str(), site.effects()), ("key_reused ledger", 1));
}

#[tokio::test]
async fn an_error_a_panic_or_a_time_out_after_the_effect_goes_to_the_look_up() {
    for (conduct, lease) in
        [(Conduct::FailAfter, SHORT * 99), (Conduct::PanicAfter, SHORT * 99), (Conduct::HangAfter, SHORT * 4)]
    {
        let (site, clerk) = set_up().await;
        let first = run(&leasing(&clerk, lease, conduct), &saving("a")).await;
        assert_eq!((end(&first).as_str(), &told(&first)["error"]), ("outcome_unknown ran", &"outcome_unknown".into()));
        assert!(!first.text().contains(SECRET) && first.error().is_some());

        let other = run(&clerk, &call("save", r#"{"key":"a","text":"tea","weight":1}"#)).await;
        assert_eq!(end(&other), "key_reused ledger");
        assert_eq!(end(&run(&clerk, &saving("a")).await), "ok recovered", "{conduct:?}");
        assert_eq!((end(&run(&clerk, &saving("a")).await).as_str(), site.effects()), ("ok replayed", 1));
    }
}

#[tokio::test]
async fn only_a_look_up_that_rules_the_attempt_out_lets_the_tool_run_again() {
    let (site, clerk) = set_up().await;
    assert_eq!(end(&run(&acting(&clerk, Conduct::FailBefore), &saving("a")).await), "outcome_unknown ran");
    for verdict in [Verdict::NotSeen, Verdict::Panic, Verdict::NotSeen] {
        assert_eq!(end(&run(&Clerk { verdict, ..clerk.clone() }, &saving("a")).await), "outcome_unknown ledger");
    }
    assert_eq!(site.effects(), 0);

    // All of these rule out the first attempt, and one of them gets the second.
    let (clerk, call) = (Clerk { verdict: Verdict::RuleOut, ..acting(&clerk, Conduct::Wait(SHORT / 5)) }, saving("a"));
    let outcomes = futures_util::future::join_all((0..16).map(|_| run(&clerk, &call))).await;
    assert!(outcomes.iter().all(|outcome| outcome.result_json().unwrap().contains("attempt-2")));
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn a_result_that_breaks_its_contract_is_withheld_and_its_effect_is_not_repeated() {
    let (site, clerk) = set_up().await;
    assert_eq!(end(&run(&acting(&clerk, Conduct::BreakResult), &saving("a")).await), "invalid_result ran");
    assert_eq!(end(&run(&clerk, &saving("a")).await), "invalid_result replayed");

    assert_eq!(end(&run(&clerk, &saving("b")).await), "ok ran");
    site.direct().await.run(r#"UPDATE driftlock_ledger SET result = '{"mark":7}'"#).await;
    assert_eq!((end(&run(&clerk, &saving("b")).await).as_str(), site.effects()), ("invalid_result replayed", 2));
}

#[tokio::test]
async fn a_dropped_call_counts_as_running_until_its_lease_ends() {
    let (site, clerk) = set_up().await;
    let (hanging, call) = (leasing(&clerk, SHORT * 8, Conduct::HangAfter), saving("a"));
    tokio::select! {
        outcome = run(&hanging, &call) => panic!("{outcome}"),
        () = until_an_effect_has_begun(&site) => {}
    }
    let impatient =
        run(&Clerk { ledger: clerk.ledger.clone().with_wait(Duration::ZERO), ..clerk.clone() }, &call).await;
    assert_eq!(
        (end(&impatient).as_str(), &told(&impatient)["error"]),
        ("in_progress ledger", &"outcome_unknown".into())
    );
    assert_eq!((end(&run(&clerk, &call).await).as_str(), site.effects()), ("ok recovered", 1));
}

#[tokio::test]
async fn a_handler_that_is_still_waiting_when_its_lease_ends_is_stopped() {
    let (site, clerk) = set_up().await;
    assert_eq!(end(&run(&leasing(&clerk, SHORT / 5, Conduct::Wait(SHORT)), &saving("a")).await), "outcome_unknown ran");
    assert_eq!(end(&run(&clerk, &saving("a")).await), "ok ran");
    tokio::time::sleep(SHORT).await;
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn without_its_ledger_a_tool_does_not_run() {
    let (site, clerk) = set_up().await;
    let clerk = Clerk { ledger: clerk.ledger.clone().with_timeout(SHORT), ..clerk };
    let mut direct = site.direct().await;
    direct.run(if site.is_postgres() { "BEGIN; LOCK TABLE driftlock_ledger" } else { "BEGIN IMMEDIATE" }).await;
    let silent = run(&clerk, &saving("a")).await;
    assert!(silent.error().unwrap().to_string().contains("did not answer in time"));

    direct.run("DROP TABLE driftlock_ledger; COMMIT").await;
    let broken = run(&clerk, &saving("b")).await;
    clerk.ledger.close().await;
    let (closed, unasked) =
        (run(&clerk, &saving("c")).await, run(&clerk, &call("pay", r#"{"invoice":"a","cents":1}"#)).await);
    for outcome in [silent, broken, closed, unasked] {
        assert_eq!((end(&outcome).as_str(), &told(&outcome)["error"]), ("ledger_unavailable ledger", &"failed".into()));
        assert!(!outcome.text().contains("ledger"));
    }
    assert_eq!(site.effects(), 0);
}

#[tokio::test]
async fn a_result_that_cannot_be_recorded_is_still_given_and_is_recovered_later() {
    let (site, clerk) = set_up().await;
    let (mut direct, call) = (site.direct().await, saving("a"));
    let refusal = if site.is_postgres() {
        "ALTER TABLE driftlock_ledger ADD CONSTRAINT refusal CHECK (state <> 'done')"
    } else {
        "CREATE TRIGGER refusal BEFORE UPDATE OF result ON driftlock_ledger BEGIN SELECT RAISE(ABORT, 'full'); END"
    };
    direct.run(refusal).await;
    let first = run(&clerk, &call).await;
    assert_eq!(end(&first), "ok ran");

    direct.run("UPDATE driftlock_ledger SET lease_until = 0").await;
    let second = run(&clerk, &call).await;
    assert_eq!((end(&second).as_str(), second.result_json(), site.effects()), ("ok recovered", first.result_json(), 1));
}

#[tokio::test]
async fn an_operator_sees_what_is_unknown_and_pruning_keeps_it() {
    let (site, clerk) = set_up().await;
    let (clerk, ledger) = (Clerk { verdict: Verdict::NotSeen, ..clerk.clone() }, clerk.ledger);
    for (key, conduct) in [("done", Conduct::Work), ("free", Conduct::Decline), ("unknown", Conduct::FailBefore)] {
        let _ = run(&acting(&clerk, conduct), &saving(key)).await;
    }
    assert_eq!(ledger.prune(Duration::MAX).await.unwrap(), 0);
    assert_eq!(ledger.prune(Duration::ZERO).await.unwrap(), 2);

    let [unknown] = &ledger.unsettled(10).await.unwrap()[..] else { panic!("not one") };
    assert_eq!((&*unknown.tenant, &*unknown.tool, unknown.attempt), ("acme", "save", 1));
    assert_eq!(end(&run(&clerk, &saving("unknown")).await), "outcome_unknown ledger");
    assert!(ledger.rule_out(unknown).await.unwrap());
    assert_eq!(end(&run(&clerk, &saving("unknown")).await), "ok ran");
    assert!(!ledger.rule_out(unknown).await.unwrap());
    assert_eq!(site.journal().begun().last(), Some(&unknown.effect_id));
}
