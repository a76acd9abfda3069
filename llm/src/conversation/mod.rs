//! Model, tools and model again, until someone else has to act.

mod calls;
mod client;
mod step;
mod stored;
mod turn;

use std::fmt;

use driftlock::Contract;
use serde::{Deserialize, Serialize};

pub use self::calls::NotPending;
use self::calls::Progress;
pub use self::client::Client;
pub use self::step::Step;
pub use self::stored::RestoreError;
use crate::telemetry::Ids;
use crate::tools::{Dispatch, Offer, Session, Toolbox};
use crate::{Recovery, Request, Telemetry};

type SetUp<'a, T> = Box<dyn Fn(Recovery<'a, T>) -> Recovery<'a, T> + Send + Sync + 'a>;
type Show<'a> = Box<dyn Fn(u32, &str) + Send + Sync + 'a>;

/// Takes a request through the model's turns and their tool calls, and stops at each [`Step`] that needs someone else.
///
/// What the builder methods set belongs to the program. What has been said and done is [stored](Self::to_json), and
/// [restored](Self::restore) into a conversation that was built the same way, in any process.
#[must_use]
pub struct Conversation<'a, T> {
    /// All that has been said, aimed at the first provider.
    request: Request<T>,
    /// How far each open call of the request has come.
    calls: Vec<Progress>,
    /// The user's messages that the model gets with its next turn.
    inbox: Vec<String>,
    spent: Counts,
    /// The ids that came from storage, or were made here.
    ids: Ids,
    budget: Counts,
    tools: Option<Box<dyn Toolbox + 'a>>,
    set_up: SetUp<'a, T>,
    show: Show<'a>,
    telemetry: Telemetry,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Counts {
    turns: u32,
    tool_calls: u32,
    tokens: u64,
    /// Attempts of any kind. It has no budget of its own, and numbers the replies that are shown.
    requests: u32,
}

impl<'a, T: Contract + Send + Sync> Conversation<'a, T> {
    /// A conversation that starts with this request. It gets an id named `conversation`, unless its telemetry has one.
    pub fn new(request: Request<T>) -> Self {
        Self {
            request,
            calls: Vec::new(),
            inbox: Vec::new(),
            spent: Counts::default(),
            ids: Ids::from([("conversation".to_owned(), format!("{:032x}", fastrand::u128(..)))]),
            budget: Counts { turns: 20, tool_calls: 100, tokens: u64::MAX, requests: u32::MAX },
            tools: None,
            set_up: Box::new(|recovery| recovery),
            show: Box::new(|_, _| {}),
            telemetry: Telemetry::new(),
        }
    }

    /// Shows the model the tools of an offer, and has `handler` run its calls. The handler's tenant becomes an id.
    pub fn tools<S: Dispatch<H>, H: Session>(mut self, offer: Offer<S>, handler: &'a H) -> Self {
        self.ids.insert("tenant".to_owned(), handler.principal().tenant.to_owned());
        Self { request: self.request.tools(&offer), tools: Some(Box::new((offer, handler))), ..self }
    }

    /// Sets up the [`Recovery`] of each of the model's turns: its rules, re-asks, retries and fallbacks.
    ///
    /// Each turn has those budgets anew, and starts with the first provider.
    pub fn recovery(self, set_up: impl Fn(Recovery<'a, T>) -> Recovery<'a, T> + Send + Sync + 'a) -> Self {
        Self { set_up: Box::new(set_up), ..self }
    }

    /// Records every turn, tool call, confirmation and effect there, with its [ids](Telemetry::with_id).
    ///
    /// By default they go to [`Telemetry::new`].
    pub fn telemetry(self, telemetry: &Telemetry) -> Self {
        Self { telemetry: telemetry.clone(), ..self }
    }

    /// Lets the model reply in plain words, which is [`Step::Text`]. It is then told the schema in words, too.
    ///
    /// A reply that was cut off, or that has any sign of an attempt at the contract, is still a failure.
    pub fn allow_text(self) -> Self {
        Self { request: self.request.or_plain_text(), ..self }
    }

    /// Streams each reply, and gives its number and each piece of its text to `show`.
    ///
    /// The text is unchecked. A new number means that the reply before is over, and may have been thrown away.
    pub fn on_text(self, show: impl Fn(u32, &str) + Send + Sync + 'a) -> Self {
        Self { request: self.request.streamed(), show: Box::new(show), ..self }
    }

    /// How many turns the model gets in the whole conversation: 20 by default. One that fails with an error is free.
    pub fn max_turns(mut self, turns: u32) -> Self {
        self.budget.turns = turns;
        self
    }

    /// How many tool calls the model may make in the whole conversation: 100 by default.
    ///
    /// If a turn asks for more than are left, none of its calls runs.
    pub fn max_tool_calls(mut self, calls: u32) -> Self {
        self.budget.tool_calls = calls;
        self
    }

    /// After how many tokens, in and out, the model gets no further turn. By default there is no limit.
    pub fn max_tokens(mut self, tokens: u64) -> Self {
        self.budget.tokens = tokens;
        self
    }

    /// Adds a message of the user. While a call waits for a person, the message waits with it.
    pub fn user(&mut self, text: impl Into<String>) {
        self.inbox.push(text.into());
    }

    /// Goes on until there is an answer, or someone else has to act.
    ///
    /// If the future is dropped, the conversation can be run again. A tool that was running is then called again, and
    /// the ledger keeps that from repeating an effect.
    pub async fn run(&mut self, client: &impl Client) -> Step<T> {
        let telemetry = self.telemetry_with_ids();
        let step = loop {
            if let Some(step) = self.settle_calls(&telemetry).await {
                break step;
            }
            if let Some(step) = self.take_turn(client, &telemetry).await {
                break step;
            }
        };
        if let Step::OverBudget(budget) = step {
            telemetry.record_over_budget(budget);
        }
        step
    }

    fn telemetry_with_ids(&self) -> Telemetry {
        self.telemetry.clone().or_ids(self.ids.clone())
    }
}

impl<T> fmt::Debug for Conversation<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("request", &self.request)
            .field("open_calls", &self.calls.len())
            .field("spent", &self.spent)
            .finish_non_exhaustive()
    }
}
