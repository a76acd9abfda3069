//! Labelled inputs, run through the program's own send function.

use driftlock::Provider::OpenAi;
use driftlock::Rules;
use driftlock_llm::replay::{Case, Evaluation, Judge, Limit, Replay, Source};
use driftlock_llm::{Recovery, Request, Response};
use provider_tests::bodies::whole;
use provider_tests::{Claim, ClaimPrompt};
use serde_json::json;

use crate::read;

const SECRET: &str = "DE89-3704";

fn cases() -> Vec<Case> {
    let case = |amount: u32| {
        let expected = json!({"amount": amount, "evidence": format!("pay {amount} to {SECRET}")});
        json!({"input": format!("Please pay {amount}\nto {SECRET}."), "notes": "none", "expected": expected})
    };
    Case::read_all::<Claim>(format!("\u{feff}{}\r\n\r\n{}\r\n", case(30), case(40)).as_bytes()).unwrap()
}

/// `terse` quotes less than the label, `careless` has the wrong amount, and `down` never answers.
fn answer(request: &Request<Claim>) -> Response {
    let body = request.body();
    let amount = if body.contains("pay 30") { 30 } else { 40 };
    let claim = match serde_json::from_str::<serde_json::Value>(&body).unwrap()["model"].as_str().unwrap() {
        "terse" => json!({"amount": amount, "evidence": format!("pay {amount}")}),
        "careless" => json!({"amount": 30, "evidence": format!("pay {amount} to {SECRET}")}),
        _ => return Response::read(OpenAi, 503, "{}"),
    };
    read(OpenAi, &whole(OpenAi, &claim.to_string(), "stop"))
}

#[test]
fn a_shorter_quote_is_told_from_a_wrong_amount() {
    let (cases, rules) = (cases(), Rules::<Claim, str>::new().source("email", |letter| letter));
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut evaluation = Evaluation::to_file_with_raw_text(file.path()).unwrap();
    for model in ["terse", "careless", "down"] {
        let request = |case: &Case| {
            let prompt = ClaimPrompt { letter: case.input(), notes: case.text_of("notes").unwrap() };
            Request::new(Claim::OPENAI).prompt(&prompt).model(model)
        };
        let send = |request: &Request<Claim>| Ok(answer(request));
        evaluation.run(&cases, |case| Recovery::new(request(case)).rules(&rules, case.input()), send).unwrap();
    }
    let report = evaluation.report();

    let correct = |source: &Source| source.accuracy.iter().map(|field| field.correct).collect::<Vec<_>>();
    let sources = report.figures.sources.iter().map(|own| (own.model.as_deref().unwrap(), own.prompt, correct(own)));
    assert_eq!(
        sources.collect::<Vec<_>>(),
        [("careless", Some(1), vec![1, 2]), ("down", Some(1), vec![0, 0]), ("terse", Some(1), vec![2, 0])]
    );
    let amount = &report.figures.accuracy[0];
    assert_eq!((&*amount.path, amount.correct, amount.expected), ("/amount", 3, 6));
    assert_eq!(amount.missed.lines, [1, 3]);
    let breach = report.breaches(&[Limit::MinAccuracy("/evidence", 0.3)])[0].to_string();
    assert_eq!(["`careless`", "`down`", "`terse`"].map(|model| breach.contains(model)), [false, true, true]);

    let saved = Replay::new(Judge::contract::<Claim>()).run(file.reopen().unwrap()).unwrap();
    assert_eq!(json!(saved)["sources"], json!(report)["sources"]);
    assert!(!format!("{report} {report:?} {} {cases:?} {evaluation:?}", json!(report)).contains(SECRET));
}

#[test]
fn an_answer_that_a_fallback_gave_and_repaired_is_credited_to_it() {
    let (cases, rules) = (cases(), Rules::<Claim, str>::new().source("email", |letter| letter));
    let says = |answer: serde_json::Value| read(OpenAi, &whole(OpenAi, &answer.to_string(), "stop"));
    let mut responses = [
        Response::read(OpenAi, 503, "{}"),
        says(json!({"amount": 30, "evidence": "made up"})),
        says(json!({"part_1": format!("pay 30 to {SECRET}")})),
    ]
    .into_iter();
    let mut evaluation = Evaluation::new();
    let request = Request::new(Claim::OPENAI).model("first").user("A letter.");
    let call = |_| {
        let recovery = Recovery::new(request.clone()).rules(&rules, cases[0].input()).reasks(1).local_repair();
        recovery.fallback(|request| request.model("second"))
    };
    evaluation.run(&cases[..1], call, |_| Ok(responses.next().unwrap())).unwrap();

    let report = evaluation.report();
    let [source] = &report.figures.sources[..] else { panic!("{report}") };
    assert_eq!((source.model.as_deref(), source.matched.count, source.matched.total), (Some("second"), 1, 1));
    assert_eq!([report.figures.total, report.figures.correct, report.calls.misquoted.count], [2, 1, 1]);
}

#[test]
fn a_faulty_file_is_refused_before_any_call() {
    let good = json!({"input": "a", "expected": {"amount": 1}});
    for (line, cause) in [
        (json!({"input": "a", "expected": {SECRET: 1}}).to_string(), "`expected` has a key at `/*` that"),
        (json!({"input": "a", "expected": {}}).to_string(), "`expected` labels nothing"),
        (json!({"input": "a", "expected": null}).to_string(), "`expected` labels nothing"),
        (json!({"inptu": "a", "expected": {"amount": 1}}).to_string(), "not an object with `input`"),
        ("{\"input\":".to_owned(), "cut off"),
    ] {
        let error = Case::read_all::<Claim>(format!("{good}\n{line}").as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line 2: {cause}")), "{error}");
    }
    assert!(Case::read_all::<Claim>(&b"\n"[..]).is_err());
}
