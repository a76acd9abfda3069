//! The service from the letter to the payment, with a desk of its own for each step, as in a web server.

use std::fmt::{Debug, Write};
use std::process::Command;
use std::sync::{Mutex, Once};

use claims::Desk;
use claims::mocks::{ACCOUNT, Case, Input, LETTER, Models};
use driftlock::Provider::{self, Anthropic, OpenAi};
use driftlock_llm::ledger::{EntryState, Ledger};
use serde_json::Value;
use sqlx::Connection;
use tracing::field::Field;
use tracing::{Event, Metadata, Subscriber, span};

struct Company {
    folder: tempfile::TempDir,
    down: Vec<Provider>,
    loses_answers: bool,
}

impl Company {
    fn new() -> Self {
        static LISTEN: Once = Once::new();
        LISTEN.call_once(|| tracing::subscriber::set_global_default(Log).unwrap());
        Self { folder: tempfile::tempdir().unwrap(), down: Vec::new(), loses_answers: false }
    }

    fn case(&self, id: &str) -> Case {
        let mut case = Case::new(self.folder.path(), id);
        (case.models, case.bank.loses_answers) = (Models::Scripted { down: self.down.clone() }, self.loses_answers);
        case
    }

    async fn desk(&self, id: &str) -> Desk {
        Desk::open(self.case(id)).await.unwrap()
    }

    /// Gives what was sent out as a result.
    async fn settle(&self, id: &str, input: Input<'_>) -> String {
        self.desk(id).await.settle(input).await.unwrap();
        self.case(id).outbox().pop().unwrap()
    }

    /// Takes a claim as far as the approver, and gives the digest in the form.
    async fn prepare(&self, id: &str) -> String {
        self.desk(id).await.read(LETTER).await.unwrap();
        assert_eq!(self.settle(id, Input::GoOn).await, "customer: To which account should we pay?");
        assert!(self.settle(id, Input::Message(ACCOUNT)).await.ends_with(r#""cents":165000}"#));
        self.case(id).digest_to_approve().unwrap()
    }

    fn transfers(&self) -> Vec<String> {
        self.case("").bank.transfers()
    }

    fn trace(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("trace.jsonl")).unwrap()
    }

    fn records(&self) -> Vec<Value> {
        self.trace().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each record of a claim in a few words.
    fn story(&self, id: &str) -> Vec<String> {
        let words = |record: &Value| {
            let own = ["contract", "state", "event", "confirmed_by", "refused_by", "course", "status"]
                .map(|key| &record[key]);
            let call = ["gen_ai.tool.name", "status"].map(|key| &record["tool_calls"][0][key]);
            own.into_iter().chain(call).filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
        };
        self.records().iter().filter(|record| record["ids"]["claim"] == id).map(words).collect()
    }

    async fn ledger(&self) -> Ledger {
        Ledger::sqlite(self.folder.path().join("ledger.db")).await.unwrap()
    }
}

fn yes(digest: &str) -> Input<'_> {
    Input::Yes { digest, person: "approver-3" }
}

#[tokio::test]
async fn every_record_of_one_claim_is_found_by_its_id() {
    let company = Company::new();
    let (first, second) = (company.prepare("C-1").await, company.prepare("C-2").await);
    let no = Input::No { digest: &second, person: "approver-5" };
    assert_eq!(company.settle("C-2", no).await, "closed: We cannot pay this claim.");
    assert_eq!(company.settle("C-1", yes(&first)).await, "closed: We have paid.");

    let until_asked = [
        "claim accepted",
        "settlement tool_calls",
        "tool_calls find_policy ok",
        "settlement text",
        "settlement tool_calls",
        "asked",
        "tool_calls pay needs_confirmation",
    ];
    let paid = ["confirmed approver-3", "started approver-3", "ended approver-3 ran ok", "tool_calls pay ok"];
    let refused = ["refused approver-5", "ended approver-5 confirmation refused", "tool_calls pay refused"];
    assert_eq!(company.story("C-1"), [&until_asked[..], &paid, &["settlement accepted"]].concat());
    assert_eq!(company.story("C-2"), [&until_asked[..], &refused, &["settlement accepted"]].concat());
    let records = company.records();
    assert_eq!(records.len(), 12 + 11, "every record belongs to one of the claims");

    let settling: Vec<_> = records.iter().filter(|record| record["ids"]["claim"] == "C-1").skip(1).collect();
    assert!(settling[0]["ids"]["conversation"].is_string() && settling[0]["ids"]["tenant"] == "harbour-mutual");
    assert!(settling.iter().all(|record| record["ids"] == settling[0]["ids"]));
    let mut attempts = records.iter().filter_map(|record| record["attempts"].as_array()).flatten();
    assert!(attempts.all(|attempt| attempt["gen_ai.response.id"].is_string()));

    let entries = company.ledger().await.entries_with_id("harbour-mutual", "claim", "C-1").await.unwrap();
    let people: Vec<_> = entries.iter().map(|entry| (entry.state, entry.person.as_deref())).collect();
    assert_eq!(people, [(EntryState::Confirmed, Some("approver-3")), (EntryState::Done, Some("approver-3"))]);
    assert_eq!(company.transfers(), [format!("{} {ACCOUNT} 165000", entries[1].effect_id)]);
}

#[tokio::test]
async fn the_letter_is_streamed_and_only_its_wrong_total_is_asked_for_again() {
    let company = Company::new();
    company.desk("C-1").await.read(LETTER).await.unwrap();
    let screen = company.case("C-1").screen();
    assert!(screen.ends_with(r#""total_cents":156000}"#), "{screen}");
    assert_eq!(company.records()[0]["attempts"][1]["parts"], serde_json::json!(["/total_cents"]));

    company.desk("C-2").await.read("Policy P-1042: I have lost a hat.").await.unwrap();
    assert!(company.case("C-2").outbox()[0].starts_with("review queue: "), "its quotes are not in this letter");
}

#[tokio::test]
async fn an_outage_falls_back_or_waits_and_never_goes_to_review() {
    let mut company = Company::new();
    company.down = vec![OpenAi];
    let digest = company.prepare("C-1").await;
    let attempts = company.records()[0]["attempts"].as_array().unwrap().clone();
    let codes: Vec<_> = attempts.iter().map(|attempt| &attempt["code"]).collect();
    assert_eq!(codes, ["transient_error", "transient_error", "rule", "accepted"]);

    // The payment needs no model. Telling the customer does.
    company.down = vec![OpenAi, Anthropic];
    assert!(company.settle("C-1", yes(&digest)).await.starts_with("retry queue: no provider could be reached"));
    assert_eq!(company.transfers().len(), 1);

    company.down = vec![Anthropic];
    assert_eq!(company.settle("C-1", Input::GoOn).await, "closed: We have paid.");
    assert_eq!(company.transfers().len(), 1);
}

#[tokio::test]
async fn a_crash_during_the_payment_pays_once_and_keeps_the_approver() {
    let company = Company::new();
    let digest = company.prepare("C-1").await;
    let crashed = Command::new(env!("CARGO_BIN_EXE_claims")).arg("crash").arg(company.folder.path()).status().unwrap();
    assert_eq!((crashed.code(), company.transfers().len()), (Some(9), 1));
    assert_eq!(company.story("C-1").last().unwrap(), "started approver-3");

    // This stands for the minute that the dead process's lease takes to run out.
    let url = format!("sqlite://{}", company.folder.path().join("ledger.db").display());
    let mut database = sqlx::SqliteConnection::connect(&url).await.unwrap();
    sqlx::raw_sql("UPDATE driftlock_ledger SET lease_until = 0").execute(&mut database).await.unwrap();
    let unsettled = company.ledger().await.unsettled(9).await.unwrap();
    assert_eq!((&*unsettled[0].ids["claim"], unsettled[0].confirmed_by.as_deref()), ("C-1", Some("approver-3")));

    assert_eq!(company.settle("C-1", yes(&digest)).await, "closed: We have paid.");
    assert!(company.story("C-1").contains(&"ended approver-3 recovered ok".to_owned()));
    assert!(company.desk("C-1").await.settle(yes(&digest)).await.is_err(), "the form has been answered");
    assert_eq!(company.transfers().len(), 1);
}

#[test]
fn what_the_customer_wrote_is_in_no_default_output() {
    let mut company = Company::new();
    let mut outputs = Vec::new();
    // The secrets pass through a provider's error, a rule's rejection, a tool's arguments, its error and its result.
    let claim = async {
        company.down = vec![OpenAi];
        let digest = company.prepare("C-1").await;
        company.loses_answers = true;
        outputs.push(company.settle("C-1", yes(&digest)).await);
        outputs.push(format!("{:?}", company.ledger().await.unsettled(9).await.unwrap()));
        company.down = vec![OpenAi, Anthropic];
        outputs.push(company.settle("C-1", Input::GoOn).await);
        company.down.clear();
        assert_eq!(company.settle("C-1", Input::GoOn).await, "closed: We have paid.");
        company.desk("C-2").await.read("Policy P-1042: my wheelchair is fine.").await.unwrap();
        outputs.extend(company.case("C-2").outbox());
        outputs.push(format!("{:?}", company.ledger().await.entries_with_id("harbour-mutual", "claim", "C-1").await));
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    let counters = provider_tests::counters::counted(|| runtime.block_on(claim));
    outputs.extend([company.trace(), counters.join("\n"), LOG.lock().unwrap().clone()]);

    let signs = [
        "not known yet",
        "Unsettled",
        "no provider",
        "review queue",
        "Done",
        "recovered",
        "audit_events",
        "confirmed_by",
    ];
    assert_eq!(outputs.len(), signs.len());
    for (output, sign) in outputs.iter().zip(signs) {
        assert!(output.contains(sign), "{sign}: {output}");
        assert!(!output.contains(ACCOUNT) && !output.contains("wheelchair"), "{output}");
    }
}

#[test]
fn the_glue_stays_short() {
    let glue = include_str!("../src/service.rs");
    let imports =
        glue.split_inclusive(';').map(str::trim).filter(|item| item.starts_with("use ") && !item.contains("mocks"));
    let names: usize = imports.map(|import| import.split(',').count()).sum();
    assert!(glue.lines().count() <= 110 && names <= 15, "{} lines, {names} names", glue.lines().count());
}

static LOG: Mutex<String> = Mutex::new(String::new());

/// Keeps the fields of every `tracing` event, at every level and from every crate.
struct Log;

impl Subscriber for Log {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            writeln!(LOG.lock().unwrap(), "{field}={value:?}").unwrap();
        });
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
