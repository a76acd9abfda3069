//! Rules beyond the schema.

use driftlock::{Code, Contract, Rejection, Route, Rules};
use reply_tests::Claim;

struct Request {
    letter: &'static str,
    policy: &'static str,
    paid: f64,
}

const REQUEST: Request =
    Request {
        letter: "Grüße!\nThe lamp came broken. I want €30 back.", policy: "Breakage is covered.", paid: 30.0
    };

fn rules() -> Rules<Claim, Request> {
    Rules::<Claim, Request>::new()
        .source("letter", |request| request.letter)
        .source("policy", |request| request.policy)
        .rule("refund_is_known", |claim, request, findings| match claim.refund {
            None => findings.report(Route::AskUser, "/refund", "an amount", "null"),
            Some(refund) if refund > request.paid => {
                findings.report(Route::Review, "/refund", "at most what was paid", "more");
            }
            Some(_) => {}
        })
}

fn claim(refund: &str, evidence: &str, clause: &str) -> String {
    format!("Claim:\n{{topic: 'in no source', refund: {refund}, evidence: [{evidence}], clause: {clause}}}")
}

fn findings(rejection: &Rejection) -> Vec<(&str, Code, Option<Route>)> {
    rejection.issues().iter().map(|issue| (issue.path(), issue.code(), issue.route())).collect()
}

#[test]
fn quotes_are_placed_in_their_sources() {
    let vetted = rules().read(&claim("30", "'came broken', '\\u20ac30'", "'covered'"), &REQUEST).unwrap();
    let places = vetted
        .quotes
        .iter()
        .map(|quote| (quote.path.as_str(), quote.source, quote.position.line, quote.position.column));
    assert_eq!(
        places.collect::<Vec<_>>(),
        [("/evidence/0", "letter", 2, 10), ("/evidence/1", "letter", 2, 30), ("/clause", "policy", 1, 13)]
    );
    assert_eq!(&REQUEST.letter[vetted.quotes[1].span.clone()], "€30");
    assert_eq!(rules().check(&vetted.value, &REQUEST), Ok(vetted.quotes));
}

#[test]
fn a_quote_must_be_word_for_word_and_from_its_own_source() {
    for made_up in ["'came damaged'", "'the lamp'", "'lampcame'", "'Breakage'", "''", "' '"] {
        let rejection = rules().read(&claim("30", &format!("'lamp', {made_up}"), "null"), &REQUEST).unwrap_err();
        assert_eq!(findings(&rejection), [("/evidence/1", Code::Misquote, Some(Route::Retry))], "{made_up}");
    }
}

#[test]
fn a_source_that_was_not_given_is_no_pass() {
    let rejection = Rules::<Claim, ()>::new().read(&claim("30", "'lamp'", "null"), &()).unwrap_err();
    assert_eq!(findings(&rejection), [("/evidence/0", Code::Misquote, Some(Route::Review))]);
}

#[test]
fn a_source_that_nothing_quotes_is_no_pass() {
    let rules = rules().source("invoice", |request| request.letter);
    let rejection = rules.read(&claim("30", "'lamp'", "null"), &REQUEST).unwrap_err();
    assert_eq!(findings(&rejection), [("", Code::Misquote, Some(Route::Review))]);
    assert!(rejection.to_string().contains("invoice"), "{rejection}");
}

#[test]
fn all_rules_run_and_the_highest_route_decides() {
    let raw = claim("None", "'vase'", "null");
    let rejection = rules().read(&raw, &REQUEST).unwrap_err();
    assert_eq!(
        findings(&rejection),
        [("/refund", Code::Rule, Some(Route::AskUser)), ("/evidence/0", Code::Misquote, Some(Route::Retry))]
    );
    assert_eq!(rejection.route(), Some(Route::AskUser));
    assert_eq!(rejection.issues()[0].position().unwrap().offset, raw.find("None").unwrap());
    let serialised = serde_json::json!(rejection.issues()[0]);
    assert_eq!([&serialised["rule"], &serialised["route"]], ["refund_is_known", "ask_user"]);
}

#[test]
fn the_limit_on_issues_does_not_lower_the_route() {
    let rejection = rules().read(&claim("31", &"'vase',".repeat(200), "null"), &REQUEST).unwrap_err();
    assert_eq!((rejection.is_truncated(), rejection.route()), (true, Some(Route::Review)));
}

#[test]
fn rules_do_not_see_what_the_schema_refuses() {
    let rejection = rules().read(&claim("'30'", "'vase'", "null"), &REQUEST).unwrap_err();
    assert_eq!(findings(&rejection), [("/refund", Code::Type, None)]);

    let mut value = Claim::from_reply(&claim("30", "", "null")).unwrap().value;
    value.refund = Some(f64::NAN);
    assert_eq!(rules().check(&value, &REQUEST).unwrap_err().issues()[0].code(), Code::NotFinite);
}
