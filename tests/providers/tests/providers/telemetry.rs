//! What is recorded of a call, and what never is.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use driftlock::Provider::{LlamaCpp, OpenAi};
use driftlock::{Contract, Origin, Prompt, Route, Rules, Traced};
use driftlock_llm::replay::{Judge, Replay};
use driftlock_llm::{Outcome, Recovery, Request, Response, Telemetry, Trace};
use provider_tests::bodies::whole;
use provider_tests::counters::counted;
use provider_tests::{Revision1, VISIT, Visit};
use serde_json::{Value, json};

use crate::read;

const PHONE: &str = "5550142";

/// A call in which the phone number stands wherever a user's or a model's text can.
fn call() -> Outcome<Visit> {
    let says = |text: String| read(OpenAi, &whole(OpenAi, &text, "stop"));
    let visit =
        |urgency: u8, phone: &str| format!(r#"{{"urgency": {urgency}, "rooms": [], "phone": "{phone}", "note": ""}}"#);
    let error = json!({"error": {"code": 500, "message": format!("Failed to parse input at pos 1: {PHONE}")}});
    let mut responses = [
        says(format!("Call {PHONE}.")),
        Response::read(LlamaCpp, 500, error.to_string()),
        says(format!(
            r#"```{{"urgency": {PHONE}, "rooms": [1, {PHONE}], "{PHONE}": 1, "phone": {PHONE}, "note": ""}}```"#
        )),
        says(visit(5, PHONE)),
        says(visit(2, PHONE)),
    ]
    .into_iter();
    let rules = Rules::<Visit, ()>::new().with_revision(3).rule("calm", |visit, (), findings| {
        if visit.urgency == 5 {
            findings.report(Route::Retry, "/urgency", "less", "the most");
        }
    });
    let request = Request::new(Visit::OPENAI).prompt(&Revision1 { message: PHONE });
    let request = request.member("user", &format!("\"{PHONE}\"")).unwrap();
    Recovery::new(request).rules(&rules, &()).reasks(4).allow_change("/rooms").run(|_| Ok(responses.next().unwrap()))
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Vec<u8>>>);

impl Shared {
    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The log and the counters that `work` leaves.
pub(crate) fn observe(work: impl FnOnce()) -> (String, Vec<String>) {
    // `tracing` remembers for all threads whether anyone listens, so these tests take turns.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let log = Shared::default();
    let writer = log.clone();
    let subscriber =
        tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_writer(move || writer.clone());
    let counters = tracing::subscriber::with_default(subscriber.finish(), || counted(work));
    (log.text(), counters)
}

#[test]
fn a_planted_phone_number_is_in_no_default_output() {
    let (outcome, lines) = (call(), Shared::default());
    let mut filled = Traced::new(Visit::from_json(VISIT).unwrap());
    filled.origins.set(&format!("/rooms/{PHONE}"), Origin::User);
    let (log, counters) = observe(|| Telemetry::to_writer(lines.clone()).record(Trace::of(&outcome).origins(&filled)));
    let failures = outcome.attempts().iter().filter_map(|attempt| attempt.failure());
    let messages: Vec<_> = failures.map(|failure| format!("{failure} {failure:?}")).collect();
    assert!(log.contains("state=\"accepted\"") && lines.text().contains("/rooms/*"), "{log}");
    for output in [log, counters.join("\n"), lines.text(), messages.join("\n"), format!("{outcome:?}")] {
        assert!(!output.contains(PHONE), "{output}");
    }
}

#[test]
fn a_record_says_what_was_asked_and_what_happened() {
    let lines = Shared::default();
    observe(|| Telemetry::to_writer(lines.clone()).record(&call()));
    let record: Value = serde_json::from_str(&lines.text()).unwrap();
    let expected = json!({
        "driftlock_trace": 2, "contract": "visit", "version": "1.0.0", "fingerprint": Visit::FINGERPRINT,
        "prompt": {"revision": 1, "fingerprint": Revision1::FINGERPRINT},
        "gen_ai.provider.name": "openai", "gen_ai.request.model": "small", "gen_ai.request.max_tokens": 200,
        "gen_ai.operation.name": "chat", "gen_ai.request.temperature": 0.0,
        "settings": {"temperature": 0}, "rules": ["calm"], "rules_revision": 3, "state": "accepted",
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&record[key], value, "{key}");
    }
    let attempts = record["attempts"].as_array().unwrap();
    let codes: Vec<_> = attempts.iter().map(|attempt| attempt["code"].as_str().unwrap()).collect();
    assert_eq!(codes, ["syntax", "provider_error", "schema", "rule", "accepted"]);
    assert_eq!(
        (&attempts[1]["error.type"], &attempts[1]["http.response.status_code"]),
        (&json!("bad_output"), &json!(500))
    );
    assert_eq!(
        (&attempts[2]["repairs"][0], &attempts[2]["issues"][2]["path"]),
        (&json!("code_fence"), &json!("/rooms/1"))
    );
    assert_eq!(attempts[3]["issues"], json!([{"path": "/urgency", "code": "rule", "rule": "calm"}]));
    assert_eq!(attempts[4]["gen_ai.usage.output_tokens"], 12);
    assert!(record["latency_ms"].is_f64() && record["time"].as_str().unwrap().ends_with('Z'));
}

#[test]
fn a_slip_of_a_key_is_recorded_by_the_key_that_was_meant() {
    let reply = VISIT.replace("urgency", "urgency77");
    let outcome = Recovery::new(Request::new(Visit::OPENAI).model("m").user("Plan."))
        .run(|_| Ok(read(OpenAi, &whole(OpenAi, &reply, "stop"))));
    let lines = Shared::default();
    let (log, _) = observe(|| Telemetry::to_writer(lines.clone()).record(&outcome));
    assert!(!(log + &lines.text()).contains("urgency77"));
    assert!(lines.text().contains(r#"{"path":"/*","code":"unknown_key","suggestion":"urgency"}"#), "{}", lines.text());
}

#[test]
fn counters_have_bounded_labels() {
    let (_, counters) = observe(|| Telemetry::new().record(&call()));
    let counters: Vec<_> =
        counters.iter().map(|line| line.replace("driftlock_", "").replace("_total visit 1.0.0", "")).collect();
    let expected = [
        "attempts accepted false = 1",
        "attempts provider_error false = 1",
        "attempts rule false = 1",
        "attempts schema true = 1",
        "attempts syntax false = 1",
        "calls accepted true = 1",
        "issues  no_json = 1",
        "issues /* unknown_key = 1",
        "issues /phone type = 1",
        "issues /rooms/* type = 1",
        "issues /urgency maximum = 1",
        "issues /urgency rule = 1",
        "repairs code_fence = 1",
        "tokens input false = 30",
        "tokens input true = 90",
        "tokens output false = 12",
        "tokens output true = 36",
    ];
    assert_eq!(counters, expected);
}

#[test]
fn switched_off_it_leaves_nothing() {
    assert_eq!(observe(|| Telemetry::off().record(&call())), (String::new(), Vec::new()));
}

#[test]
fn raw_text_goes_only_to_its_own_private_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("raw.jsonl");
    std::fs::write(&path, "{\"cut\": ").unwrap();
    let (log, counters) = observe(|| Telemetry::to_file_with_raw_text(&path).unwrap().record(&call()));
    assert!(!log.contains(PHONE) && !counters.concat().contains(PHONE));

    let text = std::fs::read_to_string(&path).unwrap();
    let record: Value = serde_json::from_str(text.strip_prefix("{\"cut\": \n").unwrap()).unwrap();
    assert_eq!(record["attempts"][0]["reply"], format!("Call {PHONE}."));
    assert!(record["attempts"][0]["reask"].as_str().unwrap().starts_with("Your reply"));
    assert_eq!(record["value"], json!({"urgency": 2, "rooms": [], "phone": driftlock::MASK, "note": ""}));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777, 0o600);

    let error = Telemetry::to_file(folder.path().join("missing/trace.jsonl")).unwrap_err();
    assert!(error.to_string().contains("missing"), "{error}");
}

#[test]
fn a_record_with_raw_text_replays_to_the_verdicts_that_it_had() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calls.jsonl");
    observe(|| {
        Telemetry::to_file_with_raw_text(&path).unwrap().record(&call());
        Telemetry::to_file(&path).unwrap().record(&call());
    });
    let report = Replay::new(Judge::contract::<Visit>()).run(std::fs::File::open(path).unwrap()).unwrap();

    assert_eq!([report.figures.total, report.figures.parsed, report.figures.valid], [4, 3, 1]);
    assert_eq!([report.changes().compared, report.changes().count(), report.damaged.count], [3, 0, 0]);
    assert_eq!([report.passed_over.not_captured, report.passed_over.no_answer], [1, 1]);
    assert_eq!([report.reasks.input_tokens, report.reasks.output_tokens], [2 * 90, 2 * 36]);
    assert!(!format!("{report} {report:?} {}", json!(report)).contains(PHONE));
}

/// Fails in the middle of its first line, panics at its second, and then works.
struct Flaky(Shared, u8);

impl Write for Flaky {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1 += 1;
        match self.1 {
            1 => self.0.write(&bytes[..10]),
            2 => Err(io::ErrorKind::StorageFull.into()),
            3 => panic!("the writer is broken"),
            _ => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_failing_sink_loses_only_its_own_records_and_counts_them() {
    let (outcome, lines) = (call(), Shared::default());
    let telemetry = Telemetry::to_writer(Flaky(lines.clone(), 0));
    let (log, counters) = observe(|| (0..4).for_each(|_| telemetry.record(&outcome)));
    assert_eq!(telemetry.lost(), 2);
    assert!(counters.contains(&"driftlock_lost_records_total = 2".to_owned()) && log.contains("could not be written"));
    let are_whole: Vec<_> = lines.text().lines().map(|line| serde_json::from_str::<Value>(line).is_ok()).collect();
    assert_eq!(are_whole, [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_pipe_whose_reader_has_gone_loses_records_and_gets_no_raw_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
    assert!(Telemetry::to_file_with_raw_text(&path).unwrap_err().to_string().contains("plain file"));
    let telemetry = std::thread::scope(|scope| {
        scope.spawn(|| drop(std::fs::File::open(&path)));
        Telemetry::to_file(&path).unwrap()
    });
    observe(|| telemetry.record(&call()));
    assert_eq!(telemetry.lost(), 1);
}

#[test]
fn a_call_for_no_contract_is_recorded_too() {
    let lines = Shared::default();
    let telemetry = Telemetry::to_writer(lines.clone());
    let responses = ["stop", "length", "content_filter"].map(|stop| read(OpenAi, &whole(OpenAi, "Hello.", stop)));
    observe(|| responses.iter().for_each(|response| telemetry.record(Trace::of_response(response))));
    let states: Vec<_> =
        lines.text().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["state"].clone()).collect();
    assert_eq!(states, ["accepted", "review", "refused"]);
}
