//! What a person is handed, and what becomes of a correction.

use driftlock::Origin::{Reviewer, User};
use driftlock::Provider::OpenAi;
use driftlock::partial::State as Slot;
use driftlock::{Contract, Route, Rules};
use driftlock_llm::replay::{Case, Judge, Replay};
use driftlock_llm::{Proposal, State, Telemetry};
use provider_tests::bodies::whole;
use provider_tests::{Order, Sizes};
use serde_json::{Value, json};

use crate::local_repair::{POLICY, asking, item, one_bad_item, order};
use crate::read;
use crate::recovery::{play, said_by};
use crate::telemetry::observe;

fn rules() -> Rules<Order, ()> {
    Rules::<Order, ()>::new()
        .rule("policy", |order, (), findings| {
            if order.policy.is_empty() {
                findings.report(Route::AskUser, "/policy", "a number", "none");
            }
        })
        .rule("spare", |order, (), findings| {
            if order.spare.is_some() {
                findings.report(Route::Review, "/spare", "no spare", "one");
            }
        })
}

#[test]
fn a_proposal_has_the_value_or_the_view() {
    let rules = rules();
    let end = |response| play(asking(Order::OPENAI).reasks(0).rules(&rules, &()), &[response]).0;
    let outcome = end(said_by(OpenAi, order(|order| order["policy"] = json!(""))));
    let State::AskUser(_failure) = outcome.state else { panic!() };
    assert_eq!(outcome.proposal.unwrap().value().unwrap().items.len(), 50);

    let proposal = end(said_by(OpenAi, format!("Here it is:\n```json\n{:#}\n```", one_bad_item()))).proposal.unwrap();
    assert_eq!((proposal.value(), proposal.view().items.parts().unwrap().valid().count()), (None, 49));

    let text = order(|_| ()).to_string();
    let mut cut = end(read(OpenAi, &whole(OpenAi, &text[..text.find("sku-3").unwrap()], "length"))).proposal.unwrap();
    assert_eq!((cut.view().items.parts().unwrap().valid().count(), cut.view().policy.state()), (3, Slot::Missing));
    assert!(cut.set("/policy", "\"P\"", User).is_err() && cut.check(&rules, &()).is_err());
    cut.set("", &text, User).unwrap();
    assert_eq!(cut.check(&rules, &()).unwrap().origins.get("/items/0"), Some(User));

    assert!(end(said_by(OpenAi, &text)).proposal.is_none());
    let wrapped = play(asking(Sizes::OPENAI), &[read(OpenAi, &whole(OpenAi, r#"{"value":[1, 2"#, "length"))]).0;
    assert_eq!(wrapped.proposal.unwrap().text(), "[1, 2");
}

#[test]
fn a_correction_is_checked_recorded_and_becomes_a_sample() {
    let stored =
        order(|order| (order["items"][17]["amount"], order["policy"], order["spare"]) = (json!(0), json!(""), item(0)));
    let (mut proposal, rules) = (Proposal::<Order>::new(&format!("{stored:#}")), rules());
    let faults = |proposal: &Proposal<Order>| {
        let rejection = proposal.check(&rules, &()).unwrap_err();
        rejection.issues().iter().map(|issue| issue.path().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(faults(&proposal), ["/items/17/amount"]);
    proposal.set("/items/17", &item(17).to_string(), Reviewer).unwrap();
    assert_eq!(faults(&proposal), ["/policy", "/spare"]);
    proposal.waive("spare");
    proposal.waive("unchanged");
    assert_eq!(faults(&proposal), ["/policy"]);
    proposal.set("/policy", &format!("\"{POLICY}\""), User).unwrap();
    let correction = proposal.check(&rules, &()).unwrap();
    assert!(correction.origins.iter().eq([("/items/17/amount", Reviewer), ("/policy", User)]));

    let file = tempfile::NamedTempFile::new().unwrap();
    let telemetry = Telemetry::to_file(file.path()).unwrap().with_id("claim", "C-1");
    let (log, counters) = observe(|| telemetry.record_correction(&correction, "desk-4"));
    let line = std::fs::read_to_string(file.path()).unwrap();
    let record: Value = serde_json::from_str(&line).unwrap();
    let origins = json!([{"path": "/items/*/amount", "origin": "reviewer"}, {"path": "/policy", "origin": "user"}]);
    assert_eq!([&record["origins"], &record["waived"]], [&origins, &json!(["spare"])]);
    assert_eq!([&record["corrected_by"], &record["ids"]["claim"]], ["desk-4", "C-1"]);
    assert!(log.contains("desk-4") && !format!("{line}{log}{counters:?}{proposal:?}{correction:?}").contains(POLICY));

    proposal.set(&format!("/{POLICY}"), "1", Reviewer).unwrap();
    assert!(!format!("{proposal:?}").contains(POLICY), "a key may be data");

    let sample: Value = serde_json::from_str(&correction.sample()).unwrap();
    assert_eq!(Order::from_json(&sample["data"].to_string()).unwrap(), correction.value);
    let report =
        Replay::new(Judge::contract::<Order>()).run(format!("{line}{}\n", correction.sample()).as_bytes()).unwrap();
    assert_eq!((report.figures.total, report.figures.valid, report.damaged.count), (1, 1, 0));
    let cases = Case::read_all::<Order>(correction.case("a \"letter\"\n").as_bytes()).unwrap();
    assert_eq!(cases[0].input(), "a \"letter\"\n");
}

#[test]
fn an_edit_lands_at_its_path_or_is_refused() {
    let mut proposal = Proposal::<Order>::new(&order(|order| order["a/b"] = json!(1)).to_string());
    let before = proposal.text().to_owned();
    for (path, json) in
        [("/items/50", "1"), ("/nowhere/a", "1"), ("policy", "1"), ("/policy/0", "1"), ("/policy", "1, \"x\": 2")]
    {
        assert!(proposal.set(path, json, User).is_err(), "{path}");
    }
    assert!(
        proposal.remove("", User).is_err() && proposal.remove("/nowhere", User).is_err() && proposal.text() == before
    );
    proposal.remove("/a~1b", Reviewer).unwrap();
    proposal.set("/tags/-", "\"c\"", User).unwrap();
    let correction = proposal.check(&rules(), &()).unwrap();
    assert_eq!(correction.value.tags, ["a", "b", "c"]);
    assert_eq!(["/tags/1", "/tags/2"].map(|path| correction.origins.get(path)), [None, Some(User)]);
}
