//! A person's yes: what it is bound to, how it is stored, and that it gives one effect.

use std::fmt::Write;
use std::time::Duration;

use driftlock::Contract;
use driftlock_llm::ToolCall;
use driftlock_llm::tools::{Confirmation, Pending, Principal, StoredError, ToolOutcome};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tool_tests::{Clerk, Conduct, Pay, Save, Search, Verdict, call, office};

use crate::{Site, acting, end, events, run, set_up, told};

fn paying(cents: u32) -> ToolCall {
    call("pay", &format!(r#"{{ "cents": {cents}, "invoice": "hunter2" }}"#))
}

async fn ask(clerk: &Clerk, cents: u32) -> Pending {
    run(clerk, &paying(cents)).await.pending().unwrap().clone()
}

async fn resume(clerk: &Clerk, confirmation: &Confirmation) -> ToolOutcome {
    office::OPENAI.with_all().resume(clerk, confirmation).await
}

/// The digest of `docs/stored-formats.md`.
fn digest(parts: &[&str]) -> String {
    let joined = parts.iter().map(|part| format!("{}:{part}", part.len())).collect::<Vec<_>>().concat();
    Sha256::digest(joined).iter().fold(String::new(), |mut hex, byte| {
        write!(hex, "{byte:02x}").unwrap();
        hex
    })
}

/// A confirmation of `paying(500)` in format 1, written from its specification, with some members changed.
fn written(changes: &Value) -> Confirmation {
    let mut stored = json!({
        "driftlock_confirmation": 1, "tool": "pay", "version": Pay::VERSION, "fingerprint": Pay::FINGERPRINT,
        "tenant": "acme", "principal": "ada", "call_id": null, "expires_at": 99_999_999_999_u64,
        "effect_id": digest(&["driftlock effect 1", "acme", "pay", "hunter2", ""]),
        "arguments": r#"{"invoice":"hunter2","cents":500}"#, "confirmed_by": "grace",
    });
    stored.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    sealed(stored, r#"{"cents":5e2,"invoice":"hunter2"}"#)
}

/// Gives a stored confirmation the digest that follows from the rest.
fn sealed(mut stored: Value, canonical_arguments: &str) -> Confirmation {
    let bound = ["tool", "version", "fingerprint", "tenant", "principal", "call_id", "effect_id"];
    let (bound, expires_at) =
        (bound.map(|key| stored[key].as_str().unwrap_or_default()), stored["expires_at"].to_string());
    let arguments = digest(&["driftlock arguments 1", canonical_arguments]);
    stored["digest"] = digest(&[&["driftlock confirmation 1"], &bound[..], &[&expires_at, &arguments]].concat()).into();
    Confirmation::from_json(&stored.to_string()).unwrap()
}

/// The same, with the ledger's row that says that a person was asked.
pub(crate) async fn recorded(site: &Site, changes: &Value) -> Confirmation {
    let confirmation = written(changes);
    let (id, digest) = (digest(&["driftlock effect 1", "acme", "pay", "hunter2", ""]), confirmation.pending().digest());
    let columns = "driftlock_questions (effect_id, digest, state, keep_until)";
    let row = format!("INSERT INTO {columns} VALUES ('{id}', '{digest}', 'open', 0) ON CONFLICT DO NOTHING");
    site.direct().await.run(&row).await;
    confirmation
}

#[tokio::test]
async fn nothing_runs_until_a_stored_call_is_confirmed_and_then_it_runs_once() {
    let (site, clerk) = set_up().await;
    let asked = run(&clerk, &paying(500)).await;
    assert_eq!((end(&asked).as_str(), site.effects()), ("needs_confirmation confirmation", 0));
    assert_eq!(told(&asked)["error"], "needs_confirmation");

    let pending = Pending::from_json(&format!("\u{feff}{}\r\n", asked.pending().unwrap().to_json())).unwrap();
    assert_eq!(pending.arguments(), Some(Pay { invoice: "hunter2".into(), cents: 500 }));
    assert!(pending.arguments::<Save>().is_none() && !asked.text().contains(&pending.digest()));
    assert!((Duration::from_mins(25)..=Duration::from_mins(30)).contains(&pending.time_left()));
    let confirmation = Confirmation::from_json(&pending.confirm("grace").to_json()).unwrap();
    assert!(!format!("{asked:?} {pending:?} {confirmation:?}").contains("hunter2"));

    let first = resume(&clerk, &confirmation).await;
    assert_eq!((end(&first).as_str(), first.call_id()), ("ok ran", Some("call_1")));
    // Neither a session with other keys nor pruning makes it new.
    assert_eq!(clerk.ledger.prune(Duration::ZERO).await.unwrap(), 0);
    let again = resume(&Clerk { key_prefix: "another-", ..clerk.clone() }, &pending.confirm("heidi")).await;
    assert_eq!((end(&again).as_str(), again.result_json()), ("ok replayed", first.result_json()));

    // Nobody is asked again about what is settled.
    assert_eq!(end(&run(&clerk, &paying(500)).await), "ok replayed");
    assert_eq!(end(&run(&clerk, &paying(501)).await), "key_reused ledger");
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn a_confirmation_outlives_a_patch_of_the_wording() {
    let (site, clerk) = set_up().await;
    let earlier = json!({"version": "1.0.0", "fingerprint": tool_tests::pay::v1_0_0::Pay::FINGERPRINT});
    let confirmation = recorded(&site, &earlier).await;
    assert_eq!(confirmation.pending().arguments(), Some(Pay { invoice: "hunter2".into(), cents: 500 }));
    assert_eq!((Pay::VERSION, end(&resume(&clerk, &confirmation).await).as_str()), ("1.0.1", "ok ran"));
    assert_eq!((end(&run(&clerk, &paying(500)).await).as_str(), site.effects()), ("ok replayed", 1));
}

#[tokio::test]
async fn two_confirmations_under_one_key_give_one_effect() {
    let (site, clerk) = set_up().await;
    let confirmations = [ask(&clerk, 500).await, ask(&clerk, 500).await, ask(&clerk, 900).await];
    let mut ends = Vec::new();
    for pending in confirmations {
        ends.push(end(&resume(&clerk, &pending.confirm("grace")).await));
    }
    assert_eq!(ends, ["ok ran", "ok replayed", "key_reused ledger"]);
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn a_confirmation_fits_no_other_principal_version_or_arguments() {
    let (site, clerk) = set_up().await;
    let confirmation = ask(&clerk, 500).await.confirm("grace");
    let mut outcomes = Vec::new();
    for principal in [Principal { tenant: "acme", id: "bo" }, Principal { tenant: "other", id: "ada" }] {
        outcomes.push(resume(&Clerk { principal, ..clerk.clone() }, &confirmation).await);
    }
    for change in [json!({"version": "0.9.0"}), json!({"version": "1.0.0"}), json!({"fingerprint": "0"})] {
        outcomes.push(resume(&clerk, &written(&change)).await);
    }
    // As if `save` had been irreversible when the person was asked.
    let mut stored: Value = serde_json::from_str(&confirmation.to_json()).unwrap();
    stored["tool"] = "save".into();
    stored["arguments"] = r#"{"key":"a","text":"b","weight":0}"#.into();
    outcomes.push(resume(&clerk, &sealed(stored, r#"{"key":"a","text":"b","weight":0e0}"#)).await);
    let larger = paying(501);
    let Ok(office::Call::Pay(larger)) = office::OPENAI.with_all().shape(&larger) else { panic!("not shaped") };
    outcomes.push(larger.scope(&clerk).await.unwrap().confirm(&confirmation).unwrap_err());

    for outcome in &outcomes {
        assert_eq!(
            (end(outcome).as_str(), &told(outcome)["error"]),
            ("confirmation_mismatch confirmation", &json!("forbidden"))
        );
    }
    assert_eq!((events::take().len(), site.effects()), (outcomes.len(), 0));
}

#[tokio::test]
async fn resuming_passes_the_gates_as_they_stand_now() {
    let (site, clerk) = set_up().await;
    let confirmation = ask(&clerk, 500).await.confirm("grace");
    assert_eq!(end(&office::OPENAI.with::<Search>().resume(&clerk, &confirmation).await), "not_offered offer");
    assert_eq!(
        end(&resume(&Clerk { may_write: Some(false), ..clerk.clone() }, &confirmation).await),
        "forbidden scope"
    );
    // Equal as data, so the digest holds, but past the contract's size limit.
    let padded = format!(r#"{{"invoice":"hunter2","cents":500{}}}"#, " ".repeat(Pay::LIMITS.max_bytes()));
    assert_eq!(end(&resume(&clerk, &written(&json!({"arguments": padded}))).await), "invalid_arguments shape");
    assert_eq!(site.effects(), 0);

    assert_eq!(end(&resume(&acting(&clerk, Conduct::FailAfter), &confirmation).await), "outcome_unknown ran");
    assert_eq!(end(&resume(&clerk, &confirmation).await), "ok recovered");
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn format_1_is_read_and_an_expired_confirmation_runs_nothing() {
    let (site, clerk) = set_up().await;
    let expired = recorded(&site, &json!({"expires_at": 1_700_000_000})).await;
    assert_eq!(
        (end(&resume(&clerk, &expired).await).as_str(), site.effects()),
        ("confirmation_expired confirmation", 0)
    );

    assert_eq!(end(&resume(&clerk, &recorded(&site, &json!({})).await).await), "ok ran");
    assert_eq!(end(&run(&clerk, &paying(500)).await), "ok replayed");
    assert_eq!((end(&resume(&clerk, &expired).await).as_str(), site.effects()), ("ok replayed", 1));
}

#[tokio::test]
async fn a_stored_call_that_nobody_was_asked_about_runs_nothing_and_reads_nothing() {
    let (site, clerk) = set_up().await;
    let real = ask(&clerk, 500).await;
    let stored: Value = serde_json::from_str(&real.to_json()).unwrap();
    let same = json!({"call_id": "call_1", "expires_at": stored["expires_at"]});
    assert_eq!(end(&resume(&clerk, &written(&same)).await), "ok ran");

    // Each has the right digest for what it says.
    for (key, value) in [("effect_id", json!("0")), ("expires_at", json!(u32::MAX)), ("call_id", json!("call_2"))] {
        let mut changes = same.clone();
        changes[key] = value;
        let forged = written(&changes);
        assert_eq!(end(&resume(&clerk, &forged).await), "confirmation_mismatch confirmation", "{key}");
        let refusal = office::OPENAI.refuse(&clerk.ledger, forged.pending()).await;
        assert_eq!((end(&refusal).as_str(), events::take().len()), ("confirmation_mismatch confirmation", 2));
    }
    let late = resume(&clerk, &written(&json!({"expires_at": 1}))).await;
    assert_eq!((end(&late).as_str(), site.effects()), ("confirmation_expired confirmation", 1));
}

#[tokio::test]
async fn the_first_answer_stands() {
    let (site, clerk) = set_up().await;
    let refuse = async |pending| office::OPENAI.refuse(&clerk.ledger, pending).await;
    let (first, second) = (ask(&clerk, 500).await, ask(&clerk, 400).await);
    let no = refuse(&first).await;
    assert_eq!((end(&no).as_str(), no.call_id(), events::take().len()), ("refused confirmation", Some("call_1"), 1));
    assert_eq!(clerk.ledger.prune(Duration::ZERO).await.unwrap(), 0);
    let yes = resume(&site.clerk().await, &first.confirm("grace")).await;
    assert_eq!((end(&yes).as_str(), site.effects()), ("refused confirmation", 0));

    assert_eq!(end(&resume(&clerk, &second.confirm("grace")).await), "ok ran");
    let no = refuse(&second).await;
    assert_eq!((end(&no).as_str(), &told(&no)["error"]), ("already_confirmed confirmation", &json!("outcome_unknown")));

    clerk.ledger.close().await;
    assert_eq!(end(&refuse(&first).await), "ledger_unavailable ledger");
    assert_eq!(end(&resume(&clerk, &second.confirm("grace")).await), "ledger_unavailable ledger");
}

#[tokio::test]
async fn an_effect_in_doubt_goes_to_the_look_up_and_is_never_said_not_to_have_happened() {
    for (conduct, ending) in [(Conduct::FailAfter, "ok recovered"), (Conduct::FailBefore, "outcome_unknown ledger")] {
        for is_asked_again in [true, false] {
            let (site, clerk) = set_up().await;
            let clerk = Clerk { verdict: Verdict::NotSeen, ..clerk };
            let expired = recorded(&site, &json!({"expires_at": 1})).await;
            let first = resume(&acting(&clerk, conduct), &ask(&clerk, 500).await.confirm("grace")).await;
            assert_eq!(end(&first), "outcome_unknown ran");
            let next = if is_asked_again { run(&clerk, &paying(500)).await } else { resume(&clerk, &expired).await };
            assert_eq!(end(&next), ending);
        }
    }

    // An attempt that is ruled out is not made again without a person.
    let (site, clerk) = set_up().await;
    let _ = resume(&acting(&clerk, Conduct::FailBefore), &ask(&clerk, 500).await.confirm("grace")).await;
    assert_eq!(
        (end(&run(&clerk, &paying(500)).await).as_str(), site.effects()),
        ("needs_confirmation confirmation", 0)
    );
}

#[tokio::test]
async fn pruning_takes_a_call_and_its_questions_together() {
    let (site, clerk) = set_up().await;
    // Its row may be pruned while this machine's clock says that it is still good.
    let confirmation = recorded(&site, &json!({})).await;
    assert_eq!(end(&resume(&clerk, &confirmation).await), "ok ran");
    assert_eq!(clerk.ledger.prune(Duration::from_hours(1)).await.unwrap(), 0);
    assert_eq!(end(&resume(&clerk, &confirmation).await), "ok replayed");
    assert_eq!(clerk.ledger.prune(Duration::ZERO).await.unwrap(), 1);
    let again = resume(&clerk, &confirmation).await;
    assert_eq!((end(&again).as_str(), site.effects()), ("confirmation_mismatch confirmation", 1));
}

#[tokio::test]
async fn twin_calls_are_stored_apart_and_no_text_is_hidden_from_the_person() {
    let (_site, clerk) = set_up().await;
    let twin =
        |id: &str| ToolCall { id: Some(id.into()), ..call("pay", "{\"invoice\":\"<b>\u{202e}21\",\"cents\":1}") };
    let outcomes = office::OPENAI.with_all().run_all(&clerk, &[twin("a"), twin("b")]).await;
    let [one, other] = [0, 1].map(|index| outcomes[index].pending().unwrap());
    assert_ne!(one.digest(), other.digest());
    assert_eq!(one.arguments_json(), r#"{"invoice":"\u003cb\u003e\u202e21","cents":1}"#);
}

#[tokio::test]
async fn a_stored_call_that_is_changed_cut_or_newer_is_refused() {
    let (_site, clerk) = set_up().await;
    let pending = ask(&clerk, 500).await;
    let text = pending.to_json();
    let edits =
        [("500}", "900}"), ("ada", "bo"), ("acme", "other"), (Pay::VERSION, "2.0.0"), ("{\"", "{\"admin\":true,\"")];
    let edited = edits.map(|(from, to)| text.replacen(from, to, 1)).into_iter();
    let cut = (0..text.len()).map(|end| text[..end].to_owned());
    for damaged in edited.chain(cut).chain([pending.confirm("grace").to_json()]) {
        assert!(matches!(Pending::from_json(&damaged), Err(StoredError::Damaged(_))), "{damaged}");
    }
    assert!(Confirmation::from_json(&text).unwrap_err().to_string().contains("`confirmed_by` is missing"));
    let newer = Pending::from_json(r#"{"driftlock_confirmation": 2, "anything": []}"#).unwrap_err();
    assert_eq!(newer.to_string(), "the stored call has format 2, and this driftlock reads format 1: upgrade it");
}
