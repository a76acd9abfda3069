//! Calls of a model whose responses are ready, so that what is timed is driftlock's.

use std::hint::black_box;
use std::time::Duration;

use driftlock::{Contract, Provider, Rules};
use driftlock_llm::{Client, Conversation, ProviderError, Recovery, Request, Response, State, Step};
use futures_util::FutureExt;
use provider_tests::bodies::whole;
use serde_json::{Value, json};

use super::{Rows, item, order, product};
use crate::contracts::extract::v1::Extract;
use crate::contracts::order::v3::Order;

/// The body of a response.
struct Ready(String);

impl Ready {
    fn new(reply: &str) -> Self {
        Self(whole(Provider::OpenAi, reply, "stop").to_string())
    }

    /// Writes the request, as a real client would.
    fn answer<T: Contract>(&self, request: &Request<T>) -> Response {
        black_box(request.body());
        request.read(200, &self.0)
    }
}

impl Client for Ready {
    fn send<T: Contract>(
        &self,
        request: &Request<T>,
        _: impl FnMut(&str) + Send,
    ) -> impl Future<Output = Result<Response, ProviderError>> + Send {
        std::future::ready(Ok(self.answer(request)))
    }

    async fn sleep(&self, _: Duration) {}
}

/// Gives one response to each attempt. The last has to be accepted.
fn call<T: Contract>(recovery: Recovery<'_, T>, responses: &[&Ready]) {
    let mut responses = responses.iter();
    let outcome = recovery.run(|request| Ok(responses.next().expect("it asks no more").answer(request)));
    assert!(matches!(outcome.state, State::Accepted(_)) && responses.next().is_none());
}

fn request() -> Request<Order> {
    Request::new(Order::OPENAI).model("small").user("Write the order.")
}

pub(super) fn reasks(rows: &Rows) {
    for items in [50, 500, 5000] {
        let [right, wrong] = [None, Some(items / 2)].map(|fault| Ready::new(&order(items, "quantity", fault)));
        let part = Ready::new(&format!(r#"{{"part_1":{}}}"#, item(items / 2, "quantity", None)));
        let recovery = || Recovery::new(request()).reasks(1);
        let add = |name: &str, ours: &dyn Fn()| {
            rows.add(&format!("{name}, {items} items"), ours, "A call that is right", || call(recovery(), &[&right]));
        };
        add("Re-ask with local repair", &|| call(recovery().local_repair(), &[&wrong, &part]));
        add("Re-ask for the whole, with `unchanged`", &|| call(recovery(), &[&wrong, &right]));
    }
}

pub(super) fn conversations(rows: &Rows) {
    let reply = order(5, "quantity", None);
    let client = Ready::new(&reply);
    for turns in [2, 200, 2000] {
        let history = (0..turns / 2).fold(request(), |request, _| request.assistant(&reply).user("Check it again."));
        let turn = || {
            let mut conversation = Conversation::new(history.clone());
            conversation.user("Add a lamp.");
            assert!(matches!(conversation.run(&client).now_or_never(), Some(Step::Answer(_))));
            conversation
        };
        rows.add(&format!("Conversation: a turn after {turns}"), turn, "`Request::body`", || history.body());

        let conversation = turn();
        let stored = conversation.to_json();
        let tree = || serde_json::from_str::<Value>(&stored).expect("it is JSON");
        let (value, store) = (tree(), || conversation.to_json());
        rows.add(&format!("Conversation: storing {turns}"), store, "Writing a `Value`", || value.to_string());
        let restore = || Conversation::new(request()).restore(&stored).expect("it is whole");
        rows.add(&format!("Conversation: restoring {turns}"), restore, "Reading a `Value`", tree);
    }
}

pub(super) fn attachments(rows: &Rows) {
    let response = Ready::new(&order(5, "quantity", None));
    for bytes in [50_000, 5_000_000] {
        let mut file = vec![0; bytes];
        fastrand::Rng::with_seed(5).fill(&mut file);
        file[..5].copy_from_slice(b"%PDF-");
        let attach = || request().attach(&file);
        let send = || call(Recovery::new(attach()), &[&response]);
        rows.add(&format!("Attachment of {} KB, sent", bytes / 1000), send, "`attach`, which encodes it", attach);
    }
}

struct Sources {
    catalogue: Vec<String>,
    letter: String,
}

pub(super) fn rules(rows: &Rows) {
    let rules = Rules::<Extract, Sources>::new()
        .runtime_enum("catalogue", |sources| &sources.catalogue)
        .source("letter", |sources| &sources.letter);
    let sentence = |index: usize| format!("Parcel {index} came {} days late, and its box was wet.", index % 13 + 2);
    let sources = |values, sentences| Sources {
        catalogue: (0..values).map(product).collect(),
        letter: (0..sentences).map(sentence).collect::<Vec<_>>().join("\n"),
    };
    for (quotes, sentences) in [(3, 40), (3, 20_000), (100, 20_000)] {
        let sources = sources(1, sentences);
        let evidence: Vec<_> = (1..=quotes).map(|number| sentence(number * sentences / quotes - 1)).collect();
        let reply = json!({"product": product(0), "evidence": evidence}).to_string();
        rows.add(
            &format!("Quotes: {quotes} in {} KB", sources.letter.len() / 1000),
            || rules.read(&reply, &sources).expect("they are in it"),
            "`str::find` of each",
            || evidence.iter().filter_map(|quote| black_box(&sources.letter).find(quote)).max(),
        );
    }
    for values in [10, 1000, 10_000] {
        let sources = sources(values, 0);
        let response = Ready::new(&json!({"product": product(values - 1), "evidence": []}).to_string());
        let request = Request::new(Extract::OPENAI).model("small").user("Name the product.");
        let send = || call(Recovery::new(request.clone()).rules(&rules, &sources), &[&response]);
        let list = || serde_json::to_string(&sources.catalogue);
        rows.add(&format!("Run-time enum of {values}, a call"), send, "Writing the list", list);
    }
}
