//! What happens after each kind of failure: a state machine without I/O, and two drivers for it.

mod budget;
mod changes;
mod faulty;
mod outcome;
mod parts;
mod plain_text;
mod proposal;
mod reading;
mod reask;
mod transitions;

use std::collections::VecDeque;
use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use driftlock::{Contract, Export, Rejection, Rules, Vetted};

use self::budget::{Budget, Next};
use self::changes::Allowance;
use self::faulty::Faulty;
pub(crate) use self::faulty::UNCHANGED_RULE;
use self::outcome::RuleSet;
pub use self::outcome::{Attempt, Outcome, State};
pub use self::proposal::{Correction, Proposal};
use self::reading::judge_by;
use crate::{Answer, Failure, ProviderError, Request, Response};

type Judge<'a, T> = Box<dyn Fn(Option<Export<T>>, &str) -> Result<Vetted<T>, Rejection> + Send + Sync + 'a>;

/// Takes one request to its [`Outcome`], and sends again only where a budget allows it.
///
/// | Failure | Route | Budget |
/// |---|---|---|
/// | `refusal`, `blocked` | ends as [`Refused`](State::Refused) | |
/// | `syntax`, `schema`, `empty` | the model is told what was wrong | [`reasks`](Self::reasks) |
/// | `rule` | where the rule says | [`reasks`](Self::reasks), for `Retry` |
/// | `cut_off` | a higher token limit | [`token_ceiling`](Self::token_ceiling) |
/// | `transient_error` | the same request, after a wait | [`retries`](Self::retries) |
/// | `provider_error` | ends as [`Failed`](State::Failed) | |
///
/// Every budget starts at nothing. An answer that stays in doubt ends in [`Review`](State::Review). An outage goes to
/// the next [`fallback`](Self::fallback), or else ends as `Failed`.
#[must_use]
pub struct Recovery<'a, T> {
    first_request: Request<T>,
    request: Request<T>,
    /// The last request for the whole answer, while `request` is one for parts.
    whole_request: Option<Request<T>>,
    /// Those that have not been tried.
    fallbacks: VecDeque<Request<T>>,
    /// How many have.
    fallback: usize,
    escalates: bool,
    /// Why the last model was given up on, if the call was escalated.
    doubt: Option<Failure>,
    /// The last outage that made the call fall back.
    outage: Option<Failure>,
    is_local: bool,
    allowed: Vec<Allowance>,
    /// The last answer that could be read.
    faulty: Option<Faulty>,
    /// The one before it, if they differ where they had no need to.
    earlier: Option<String>,
    judge: Option<Judge<'a, T>>,
    rules: RuleSet,
    budget: Budget,
    attempts: Vec<Attempt>,
    wait: Duration,
    started: Instant,
    /// When the last response came.
    since: Instant,
}

impl<'a, T: Contract> Recovery<'a, T> {
    /// A recovery that makes one attempt. Without [`rules`](Self::rules), an answer with `x-quotes` goes to review.
    pub fn new(request: Request<T>) -> Self {
        Self {
            first_request: request.clone(),
            request,
            whole_request: None,
            fallbacks: VecDeque::new(),
            fallback: 0,
            escalates: false,
            doubt: None,
            outage: None,
            is_local: false,
            allowed: Vec::new(),
            faulty: None,
            earlier: None,
            judge: None,
            rules: RuleSet::default(),
            budget: Budget::default(),
            attempts: Vec::new(),
            wait: Duration::ZERO,
            started: Instant::now(),
            since: Instant::now(),
        }
    }

    /// Holds each answer against rules, too, and [narrows](Request::narrowed) the request to their run-time enums.
    pub fn rules<C: Sync + ?Sized>(mut self, rules: &'a Rules<T, C>, context: &'a C) -> Self {
        self.request = self.request.narrowed(rules, context);
        self.first_request.tailoring.lists = self.request.tailoring.lists.clone();
        Self {
            judge: Some(Box::new(move |export, text| judge_by(rules, context, export, text))),
            rules: RuleSet { names: rules.names().collect(), revision: rules.revision() },
            ..self
        }
    }

    /// How often the model may be told what was wrong, and asked again.
    ///
    /// A later answer that changes a valid value without need goes to review, unless that is [allowed](Self::allow_change).
    pub fn reasks(mut self, count: u32) -> Self {
        self.budget.reasks = count;
        self
    }

    /// Lets a [re-ask](Self::reasks) ask only for the parts that have issues, such as one item of a long list.
    ///
    /// The reply is `{"part_1": ..., "part_2": ...}`. Its parts are put in place, and the whole answer is checked again.
    /// The whole is asked for if it could not be read, has an issue at its root, or has more than 24 issues.
    pub fn local_repair(self) -> Self {
        Self { is_local: true, ..self }
    }

    /// Lets a re-ask change the values at a JSON Pointer although they had no issue, such as a `/summary` in free words.
    ///
    /// `*` stands for any one step, and the empty pointer for the whole answer. The change is still
    /// [listed](Attempt::changed).
    pub fn allow_change(mut self, path: &str) -> Self {
        self.allowed.push(Allowance::of_pattern(path));
        self
    }

    /// Adds a model to turn to when those before it are out. `aim` is given the first request.
    ///
    /// ```
    /// # use driftlock::{Contract, Export};
    /// # use driftlock_llm::Recovery;
    /// fn with_fallbacks<T: Contract>(recovery: Recovery<'_, T>, other: Export<T>) -> Recovery<'_, T> {
    ///     recovery.fallback(|request| request.model("smaller")).fallback(|request| request.aimed_at(other).model("theirs"))
    /// }
    /// ```
    ///
    /// It is asked after an [outage](Failure::is_outage) once the retries are spent. It is also asked when the key or the
    /// model is unknown, the prompt is too long, the body is no response, or the request fails its
    /// [`check`](Request::check). A refusal never falls back. Each model has the budgets to itself.
    pub fn fallback(mut self, aim: impl FnOnce(Request<T>) -> Request<T>) -> Self {
        self.fallbacks.push_back(aim(self.first_request.clone()));
        self
    }

    /// Also turns to the next [fallback](Self::fallback) when a model has given no valid answer within its budgets.
    ///
    /// What a rule sends to a person still goes there at once. So does a last reply in words, which may be a refusal.
    pub fn escalate(self) -> Self {
        Self { escalates: true, ..self }
    }

    /// How often a request may be sent again after a transient error, or to resume a reply that Gemini paused.
    ///
    /// The wait after an error starts at half a second and doubles.
    pub fn retries(mut self, count: u32) -> Self {
        self.budget.retries = count;
        self
    }

    /// How far the token limit may be raised, by doubling, after a reply that reached it.
    pub fn token_ceiling(mut self, tokens: u32) -> Self {
        self.budget.token_ceiling = tokens;
        self
    }

    /// What to send next. If its [`check`](Request::check) fails, give that error to [`step`](Self::step) instead.
    #[must_use]
    pub fn request(&self) -> &Request<T> {
        &self.request
    }

    /// How long to wait before sending it.
    #[must_use]
    pub fn wait(&self) -> Duration {
        self.wait
    }

    /// Takes what came of sending [`request`](Self::request), and either ends or has another request.
    pub fn step(mut self, sent: Result<Response, ProviderError>) -> ControlFlow<Outcome<T>, Self> {
        let latency = self.since.elapsed().saturating_sub(std::mem::take(&mut self.wait));
        let response = sent.unwrap_or_else(|error| Response::of_error(self.request.provider(), error));
        let response = response.answering(&self.request.context());
        let reading = self.read(&response);
        let mut attempt = self.attempt(response, &reading, latency);
        let failure = match reading.answer {
            Ok(Answer::Value(vetted)) => return self.end(attempt, State::Accepted(vetted)),
            Ok(Answer::ToolCalls(calls)) => return self.end(attempt, State::ToolCalls(calls)),
            Err(failure) => failure,
        };
        if self.is_plain_text(&attempt.response, &failure) {
            (attempt.code, attempt.failure) = (plain_text::CODE, None);
            return self.end(attempt, State::AskUser(failure));
        }
        let json = reading.json.filter(|_| !reading.is_passed_over);
        let is_answer = json.is_some();
        if let Some(json) = json {
            self.keep(json, &failure, !reading.changed.is_empty());
        }
        match self.budget.route(&failure, &attempt.response, self.request.limit()) {
            Next::Retry(wait) => self.wait = wait,
            Next::Raise(tokens) => {
                self.request = self.request.raised_to(tokens);
                self.whole_request = self.whole_request.map(|request| request.raised_to(tokens));
            }
            Next::Resume => self.request = self.request.continued(&attempt.response, []),
            Next::Reask => attempt.reask = Some(self.ask_again(&failure, attempt.response.raw_text(), is_answer)),
            Next::GiveUp if self.may_escalate(&attempt) && self.fall_back(&mut attempt) => self.doubt = Some(failure),
            Next::GiveUp => return self.end(attempt, State::Review(failure)),
            Next::Fail if self.may_fall_back(&failure) && self.fall_back(&mut attempt) => {
                self.outage = Some(failure).filter(Failure::is_outage).or(self.outage);
            }
            Next::Fail => {
                let state = self.state_after(failure);
                return self.end(attempt, state);
            }
            Next::End(state) => return self.end(attempt, state(failure)),
        }
        self.attempts.push(attempt);
        self.since = Instant::now();
        ControlFlow::Continue(self)
    }

    /// Drives the recovery on this thread, which sleeps through each wait.
    ///
    /// `send` gives every response that has an HTTP status as `Ok`, so that its error can be read.
    /// It is not called for a request that fails its [`check`](Request::check).
    pub fn run(mut self, mut send: impl FnMut(&Request<T>) -> Result<Response, ProviderError>) -> Outcome<T> {
        loop {
            std::thread::sleep(self.wait);
            let result = self.request.check().and_then(|()| send(&self.request));
            match self.step(result) {
                ControlFlow::Continue(next) => self = next,
                ControlFlow::Break(outcome) => return outcome,
            }
        }
    }

    /// Drives the recovery as [`run`](Self::run) does, on any runtime. `sleep` is that runtime's, such as `tokio::time::sleep`.
    pub async fn run_async<Sent, Slept>(
        mut self,
        mut send: impl FnMut(Request<T>) -> Sent,
        mut sleep: impl FnMut(Duration) -> Slept,
    ) -> Outcome<T>
    where
        Sent: Future<Output = Result<Response, ProviderError>>,
        Slept: Future,
    {
        loop {
            if !self.wait.is_zero() {
                sleep(self.wait).await;
            }
            let result = match self.request.check() {
                Ok(()) => send(self.request.clone()).await,
                Err(error) => Err(error),
            };
            match self.step(result) {
                ControlFlow::Continue(next) => self = next,
                ControlFlow::Break(outcome) => return outcome,
            }
        }
    }
}

pub(crate) fn code_of<V>(answer: &Result<Answer<V>, Failure>) -> &'static str {
    match answer {
        Ok(Answer::Value(_)) => "accepted",
        Ok(Answer::ToolCalls(_)) => "tool_calls",
        Err(failure) => failure.code(),
    }
}

/// The name of the state in which a single attempt would leave a call.
pub(crate) fn state_without_budget<V>(answer: &Result<Answer<V>, Failure>, response: &Response) -> &'static str {
    match answer.as_ref().map_err(|failure| (failure, Budget::default().route::<()>(failure, response, None))) {
        Err((failure, Next::End(state))) => state(failure.clone()).as_str(),
        Err((_, Next::GiveUp)) => "review",
        Err((_, Next::Fail)) => "failed",
        _ => code_of(answer),
    }
}

impl<T> fmt::Debug for Recovery<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recovery")
            .field("request", &self.request)
            .field("budget", &self.budget)
            .field("attempts", &self.attempts)
            .finish_non_exhaustive()
    }
}
