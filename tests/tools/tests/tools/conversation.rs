//! The driver of model and tools: where it stops, what it stores, and what passes as plain text.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use driftlock::{Contract, Provider};
use driftlock_llm::tools::{Pending, Principal};
use driftlock_llm::{Client, Conversation, ProviderError, Request, Response, RestoreError, Step, Telemetry};
use futures_util::FutureExt;
use provider_tests::bodies::{APIS, normal_stop, streamed, whole};
use provider_tests::{Sizes, VISIT, Visit};
use serde_json::{Value, json};
use tool_tests::{Clerk, Conduct, Verdict, office};

use crate::{acting, confirmations, set_up};

const SECRET: &str = "hunter2";

/// Answers each request with the next body, and with 503 when there is none.
#[derive(Default)]
struct Script {
    bodies: Mutex<VecDeque<String>>,
    sent: Mutex<Vec<Value>>,
}

impl Script {
    fn of(bodies: impl IntoIterator<Item = String>) -> Self {
        Self { bodies: Mutex::new(bodies.into_iter().collect()), ..Self::default() }
    }

    fn sent(&self) -> Vec<Value> {
        self.sent.lock().unwrap().clone()
    }

    /// The text of each message of the last request.
    fn last_messages(&self) -> Vec<String> {
        let messages = self.sent().pop().unwrap()["messages"].take();
        messages
            .as_array()
            .unwrap()
            .iter()
            .map(|message| message["content"].as_str().unwrap_or("").to_owned())
            .collect()
    }
}

impl Client for Script {
    async fn send<T: Contract>(
        &self,
        request: &Request<T>,
        mut show: impl FnMut(&str) + Send,
    ) -> Result<Response, ProviderError> {
        self.sent.lock().unwrap().push(serde_json::from_str(&request.body()).unwrap());
        let Some(body) = self.bodies.lock().unwrap().pop_front() else { return Ok(request.read(503, "")) };
        let mut stream = request.read_stream(200);
        body.as_bytes().chunks(50).for_each(|chunk| show(stream.push(chunk)));
        Ok(stream.finish())
    }

    async fn sleep(&self, _: Duration) {}
}

fn says(text: &str) -> String {
    whole(Provider::OpenAi, text, "stop").to_string()
}

/// A turn of calls that have no ids, as some servers send them.
fn calls(calls: &[(&str, Value)]) -> String {
    let calls =
        calls.iter().map(|(name, arguments)| json!({"function": {"name": name, "arguments": arguments.to_string()}}));
    json!({"choices": [{"message": {"tool_calls": calls.collect::<Value>()}, "finish_reason": "tool_calls"}]})
        .to_string()
}

fn pay(invoice: &str) -> (&'static str, Value) {
    ("pay", json!({"invoice": invoice, "cents": 500}))
}

fn total() -> (&'static str, Value) {
    ("total", json!({"value": [1, 2]}))
}

fn request() -> Request<Visit> {
    Request::new(Visit::OPENAI).model("m").token_limit(500).user(format!("Settle {SECRET}."))
}

fn start(clerk: &Clerk) -> Conversation<'_, Visit> {
    Conversation::new(request()).tools(office::OPENAI.with_all(), clerk)
}

/// The conversation as another process would have it.
fn moved<'a>(conversation: &Conversation<'_, Visit>, clerk: &'a Clerk) -> Conversation<'a, Visit> {
    let mut restored = start(clerk);
    restored.restore(&conversation.to_json()).unwrap();
    restored
}

async fn waiting(clerk: &Clerk) -> (Conversation<'_, Visit>, Pending) {
    let mut conversation = start(clerk);
    let Step::Confirm(pending) = conversation.run(&Script::of([calls(&[pay(SECRET)])])).await else { panic!() };
    (conversation, pending)
}

#[tokio::test]
async fn results_keep_the_order_of_their_calls_whenever_each_is_answered() {
    let (site, clerk) = set_up().await;
    let script = Script::of([calls(&[pay("a"), pay("b"), ("pay", json!({})), total()]), says(VISIT)]);
    let mut conversation = start(&clerk);
    assert!(matches!(conversation.run(&script).boxed().await, Step::Confirm(_)));
    let [first, second] = &conversation.pending().map(Pending::digest).collect::<Vec<_>>()[..] else { panic!() };

    conversation.user("Any news?");
    conversation.confirm(second, "grace").unwrap();
    assert!(conversation.refuse(second, "eve").is_err() && conversation.confirm("made up", "eve").is_err());
    let mut conversation = moved(&conversation, &clerk);
    assert!(matches!(conversation.run(&script).await, Step::Confirm(pending) if pending.digest() == *first));
    assert_eq!((site.effects(), script.sent().len()), (1, 1));

    let mut conversation = moved(&conversation, &clerk);
    conversation.refuse(first, "grace").unwrap();
    assert!(matches!(conversation.run(&script).await, Step::Answer(_)));
    let signs = [SECRET, "", "has refused", "attempt-1", "invalid_arguments", "\n3\n", "Any news?"];
    let messages = script.last_messages();
    assert!(
        messages.len() == signs.len() && messages.iter().zip(signs).all(|(text, sign)| text.contains(sign)),
        "{messages:#?}"
    );
    assert!(conversation.run(&script).await.to_string().contains("the last word"));
    assert_eq!((site.effects(), script.sent().len()), (1, 2));
}

#[tokio::test]
async fn a_confirmed_call_in_doubt_keeps_its_yes_and_the_model_waits() {
    let (site, clerk) = set_up().await;
    let (conversation, pending) = waiting(&clerk).await;
    let (failing, script) =
        (Clerk { verdict: Verdict::NotSeen, ..acting(&clerk, Conduct::FailBefore) }, Script::of([says(VISIT)]));
    let mut conversation = moved(&conversation, &failing);
    conversation.confirm(&pending.digest(), "grace").unwrap();
    for _ in 0..2 {
        assert!(matches!(conversation.run(&script).await, Step::InDoubt(_)));
    }
    let unsure = Clerk { may_write: None, ..clerk.clone() };
    assert!(matches!(moved(&conversation, &unsure).run(&script).await, Step::InDoubt(_)));
    assert_eq!((site.effects(), script.sent().len(), conversation.pending().count()), (0, 0, 0));

    assert!(matches!(moved(&conversation, &clerk).run(&script).await, Step::Answer(_)));
    assert_eq!(site.effects(), 1);
}

#[tokio::test]
async fn a_denied_call_that_an_earlier_try_has_paid_is_not_told_as_forbidden() {
    for (has_paid, told) in [(true, ["outcome_unknown"; 2]), (false, ["forbidden", "unknown_tool"])] {
        let (site, clerk) = set_up().await;
        let (mut stored, pending) = waiting(&clerk).await;
        stored.confirm(&pending.digest(), "grace").unwrap();
        if has_paid {
            // This process dies before it stores its copy.
            assert!(matches!(moved(&stored, &clerk).run(&Script::default()).await, Step::Outage(_)));
        }
        let barred = Clerk { may_write: Some(false), ..clerk.clone() };
        let copies = [moved(&stored, &barred), moved(&stored, &clerk).tools(office::OPENAI, &clerk)];
        for (mut copy, told) in copies.into_iter().zip(told) {
            let script = Script::of([says(VISIT)]);
            assert!(matches!(copy.run(&script).await, Step::Answer(_)));
            assert!(script.last_messages()[2].contains(told), "{:?}", script.last_messages());
        }
        assert_eq!(site.effects(), usize::from(has_paid));
    }
}

#[tokio::test]
async fn copies_of_one_conversation_have_one_effect_and_no_yes_follows_a_no() {
    for (is_yes_first, effects, told) in [(true, 1, "outcome_unknown"), (false, 0, "has refused")] {
        let (site, clerk) = set_up().await;
        let (stored, pending) = waiting(&clerk).await;
        let script = Script::of([(); 3].map(|()| says(VISIT)));
        for is_yes in [is_yes_first, is_yes_first, !is_yes_first] {
            let (mut copy, digest) = (moved(&stored, &clerk), pending.digest());
            if is_yes { copy.confirm(&digest, "grace") } else { copy.refuse(&digest, "grace") }.unwrap();
            assert!(matches!(copy.run(&script).await, Step::Answer(_)));
        }
        assert_eq!(site.effects(), effects);
        assert!(script.last_messages()[2].contains(told));
    }
}

#[tokio::test]
async fn a_call_that_nobody_answers_in_time_is_closed() {
    let (site, clerk) = set_up().await;
    let mut stored: Value = serde_json::from_str(&waiting(&clerk).await.0.to_json()).unwrap();
    let expired = confirmations::recorded(&site, &json!({"expires_at": 1})).await;
    stored["calls"][0]["waiting"]["pending"] = expired.pending().to_json().into();
    let (mut conversation, script) = (start(&clerk), Script::of([says(VISIT)]));
    conversation.restore(&stored.to_string()).unwrap();
    assert!(matches!(conversation.run(&script).await, Step::Answer(_)));
    assert!(script.last_messages()[2].contains("has expired") && site.effects() == 0);
}

#[tokio::test]
async fn budgets_span_processes_and_a_higher_one_goes_on() {
    let (site, clerk) = set_up().await;
    let looping = || Script::of((0..99).map(|_| calls(&[total(), total()])));
    let (script, mut conversation) = (looping(), start(&clerk));
    assert!(matches!(conversation.run(&script).await, Step::OverBudget("max_turns")));
    assert!(matches!(moved(&conversation, &clerk).run(&script).await, Step::OverBudget("max_turns")));
    assert_eq!(script.sent().len(), 20);

    let mut conversation = moved(&conversation, &clerk).max_turns(99).max_tool_calls(43);
    assert!(matches!(conversation.run(&script).await, Step::OverBudget("max_tool_calls")));
    let script = Script::of([says(VISIT), says(VISIT)]);
    let mut conversation = moved(&conversation, &clerk).max_turns(99).max_tokens(42);
    assert!(matches!(conversation.run(&script).await, Step::Answer(_)));
    assert_eq!(script.last_messages().iter().filter(|text| text.contains("\n3\n")).count(), 44);
    conversation.user("Again.");
    let trace = site.folder.path().join("trace.jsonl");
    let step = conversation.telemetry(&Telemetry::to_file(&trace).unwrap()).run(&script).await;
    assert!(matches!(step, Step::OverBudget("max_tokens")));
    let record: Value = serde_json::from_str(&std::fs::read_to_string(trace).unwrap()).unwrap();
    assert_eq!([&record["event"], &record["budget"], &record["ids"]["tenant"]], ["over_budget", "max_tokens", "acme"]);
}

#[tokio::test]
async fn an_outage_costs_no_turn_and_the_same_request_is_sent_later() {
    let (down, up) = (Script::default(), Script::of([says(VISIT)]));
    let mut conversation = Conversation::new(request()).max_turns(1).recovery(|recovery| recovery.retries(1));
    conversation.user("Hello?");
    assert!(matches!(conversation.run(&down).await, Step::Outage(_)));
    assert!(matches!(conversation.run(&up).await, Step::Answer(_)));
    assert_eq!(down.sent(), [up.sent(), up.sent()].concat());
}

#[tokio::test]
async fn calls_are_read_in_the_form_of_the_provider_that_made_them() {
    let (_site, clerk) = set_up().await;
    let call = json!({"candidates": [{"finishReason": "STOP", "content": {"parts": [{"functionCall": {"name": "total", "args": total().1}}]}}]});
    let script = Script::of([String::new(), call.to_string(), says(VISIT)]);
    let spare = |request: Request<Visit>| request.aimed_at(Visit::GEMINI).model("g");
    assert!(matches!(start(&clerk).recovery(|recovery| recovery.fallback(spare)).run(&script).await, Step::Answer(_)));
    assert_eq!(script.sent()[2]["model"], "m");
    assert!(script.last_messages()[2].contains("\n3\n"));
}

#[tokio::test]
async fn calls_without_a_handler_fail_with_the_cause() {
    let step = Conversation::new(request()).run(&Script::of([calls(&[total()])])).await;
    assert!(matches!(step, Step::Failed(_)), "{step}");
}

#[tokio::test]
async fn each_streamed_reply_has_a_number_of_its_own() {
    let shown = Mutex::new([const { String::new() }; 3]);
    let script = Script::of(["{oops", VISIT].map(|text| streamed(Provider::OpenAi, text, "stop")));
    let conversation = Conversation::new(request()).recovery(|recovery| recovery.reasks(1));
    let step = conversation.on_text(|reply, text| shown.lock().unwrap()[reply as usize] += text).run(&script).await;
    assert!(matches!(step, Step::Answer(_)) && script.sent()[0]["stream"] == true);
    assert_eq!(shown.into_inner().unwrap(), ["", "{oops", VISIT]);
}

async fn is_text<T: Contract + Send + Sync>(request: Request<T>, body: String) -> bool {
    matches!(Conversation::new(request).allow_text().run(&Script::of([body])).await, Step::Text(_))
}

#[tokio::test]
async fn plain_words_are_a_turn_and_the_conversation_goes_on() {
    let exports = [Visit::OPENAI, Visit::OPENAI_RESPONSES, Visit::ANTHROPIC, Visit::GEMINI, Visit::OLLAMA_NATIVE];
    for (provider, export) in APIS.into_iter().zip(exports) {
        let body = whole(provider, "Which rooms?", normal_stop(provider)).to_string();
        assert!(is_text(request().aimed_at(export).model("m"), body).await, "{provider}");
    }
    let sentences = [
        "I need one more thing: how urgent is it, from 1 to 5?",
        "Thanks. We can come at 9:30, if the rooms are free.",
        "Is it the \"blue\" room? See https://example.com/map for the plan.",
        "Please tell me:\n1. which rooms\n2. your phone number",
        "Which room (note the plan at https://example.com), and when (say 9:30)?",
        "请问是哪个房间？",
        "ห้องไหนครับ",
    ];
    for text in sentences {
        assert!(is_text(request(), says(text)).await, "{text}");
    }

    let script = Script::of([says("Which rooms?"), says(VISIT)]);
    let mut conversation = Conversation::new(request()).allow_text();
    assert!(matches!(conversation.run(&script).await, Step::Text(text) if text == "Which rooms?"));
    conversation.user("The hall.");
    assert!(matches!(conversation.run(&script).await, Step::Answer(_)));
    assert_eq!(script.last_messages()[1..], ["Which rooms?", "The hall."]);
    assert!(script.sent()[0]["response_format"].is_null() && script.last_messages()[0].contains("urgency"));
}

#[tokio::test]
async fn no_broken_or_cut_attempt_at_the_contract_is_plain_text() {
    let attempts = [
        r#"{"urgency": 9}"#,
        r#"I would say {"urgency": 2, "rooms": [], "phone": null, "note": ""} or so. Right?"#,
        r#""urgency": 2, "note": "wet""#,
        "'priority': 2, 'remark': 'wet'",
        "urgency: 2\nrooms:\n  - hall",
        "- **Urgency**: 2\n- **Note**: wet",
        "urgency = 2",
        "I will pay now. pay(invoice=\"a\", cents=500)",
        "One moment, please.\nfind_policy(\n  number: 7)",
        "| urgency | note |\n| 2 | wet |.",
        "<visit><urgency>2</urgency></visit>",
        "<think>They did not say which",
        "```json\nnothing yet",
        "Here is the visit:",
        "｛urgency 2",
        "2",
        "null",
        "2, hall, none, 1.5 m of water",
        "urgency 2\nrooms hall",
        "The visit that I would",
        "\"hall\"",
        "...",
    ];
    let lead_in = format!("Here it is.\n```json\n{VISIT}");
    let starts = VISIT.char_indices().skip(1).map(|(end, _)| &VISIT[..end]);
    let ends = VISIT.char_indices().skip(1).map(|(start, _)| &VISIT[start..]);
    for text in attempts.into_iter().chain(starts).chain(ends).chain([&lead_in[..30]]) {
        assert!(!is_text(request(), says(text)).await, "{text}");
    }
    for stop in ["length", "content_filter", "made_up"] {
        assert!(!is_text(request(), whole(Provider::OpenAi, "Which rooms?", stop).to_string()).await, "{stop}");
    }
    // The body counts 12 tokens, so at this limit the server may be hiding a cut.
    assert!(!is_text(request().token_limit(12), says("Which rooms?")).await);

    // An answer that has no keys can be given in words.
    let sizes = || Request::new(Sizes::OPENAI).model("m").user("Sizes?");
    assert!(!is_text(sizes(), says("They are 3 and 4.")).await && is_text(sizes(), says("Of what?")).await);

    // Words after a refused answer would hide it from its review.
    let script = Script::of([says(r#"{"urgency": 9}"#), says("Sorry, I have mended it.")]);
    let step = Conversation::new(request()).allow_text().recovery(|recovery| recovery.reasks(1)).run(&script).await;
    assert!(matches!(step, Step::Review(_, Some(_))), "{step}");
    assert!(matches!(Conversation::new(request()).run(&Script::of([says("Which rooms?")])).await, Step::Review(..)));
}

#[tokio::test]
async fn a_stored_conversation_of_format_1_is_restored() {
    let (_site, clerk) = set_up().await;
    let (mut conversation, script) = (start(&clerk), Script::of([says(VISIT)]));
    conversation.restore(include_str!("../../format_1/conversation.json")).unwrap();
    // Its calls have expired, and this ledger never asked about them.
    assert!(matches!(conversation.run(&script).await, Step::Answer(_)));
    let messages = script.last_messages();
    assert!(messages[2].contains("has expired") && messages[4].contains("\n3\n") && messages[5] == "Any news?");
}

#[tokio::test]
async fn what_is_damaged_newer_or_another_s_is_not_restored_and_no_text_is_printed() {
    let (_site, clerk) = set_up().await;
    let (conversation, _) = waiting(&clerk).await;
    let stored = conversation.to_json();
    let restore = |json: &str| start(&clerk).restore(json);
    assert_eq!(restore(&format!("\u{feff}{stored}\r\n")), Ok(()));
    assert_eq!(restore(r#"{"driftlock_conversation": 2, "calls": 1}"#), Err(RestoreError::NewerFormat(2)));
    assert_eq!(restore(&stored.replace(r#""visit""#, r#""sizes""#)), Err(RestoreError::OtherContract));
    let stranger = Clerk { principal: Principal { tenant: "other", id: "ada" }, ..clerk.clone() };
    assert_eq!(start(&stranger).restore(&stored), Err(RestoreError::OtherPrincipal));

    let edits = [
        stored[..stored.len() - 1].to_owned(),
        stored.replace(":500}", ":900}"),
        stored.replace(r#""inbox":[]"#, &format!(r#""inbox":"{SECRET}""#)),
        stored.replace(r#""calls":[{"waiting""#, r#""calls":["open",{"waiting""#),
    ];
    let mut printed = vec![format!("{conversation:?}")];
    for edit in edits {
        let error = restore(&edit).unwrap_err();
        assert!(matches!(error, RestoreError::Damaged(_)));
        printed.push(format!("{error} {error:?}"));
    }
    let replies = [
        says(SECRET),
        says(&VISIT.replace("hall", SECRET)),
        says(&format!(r#"{{"urgency": "{SECRET}"}}"#)),
        calls(&[pay(SECRET)]),
    ];
    for reply in replies {
        let step = start(&clerk).allow_text().telemetry(&Telemetry::off()).run(&Script::of([reply])).await;
        printed.push(format!("{step} {step:?}"));
    }
    assert!(!printed.concat().contains(SECRET), "{printed:#?}");
}
