//! The route of each kind of failure, and how often it may be taken.

use std::time::Duration;

use driftlock::Route;

use super::State;
use crate::{Cut, ErrorKind, Failure, Response};

const FIRST_WAIT: Duration = Duration::from_millis(500);

/// A caller should not be held for longer than this, even if the provider asks for it.
const LONGEST_WAIT: Duration = Duration::from_mins(1);

/// What a recovery may spend on one model. It starts with nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    pub(super) reasks: u32,
    pub(super) retries: u32,
    pub(super) token_ceiling: u32,
    spent: Spent,
}

#[derive(Clone, Copy, Debug, Default)]
struct Spent {
    reasks: u32,
    retries: u32,
    waits: u32,
}

/// What to do about a failure.
pub(super) enum Next<T> {
    /// Tell the model what was wrong.
    Reask,
    /// Send the same request after a wait.
    Retry(Duration),
    /// Send it with this token limit.
    Raise(u32),
    /// Send it with the token that resumes the reply.
    Resume,
    /// This model has given no answer that holds, and is not to be asked again.
    GiveUp,
    /// The provider has failed, and is not to be asked again.
    Fail,
    End(fn(Failure) -> State<T>),
}

impl Budget {
    /// Chooses the route of a failure, and pays for it. `token_limit` is that of the request.
    pub(super) fn route<T>(&mut self, failure: &Failure, response: &Response, token_limit: Option<u32>) -> Next<T> {
        let next = match failure {
            Failure::Refusal | Failure::Blocked => Some(Next::End(State::Refused)),
            Failure::Invalid(rejection) => match rejection.route() {
                Some(Route::AskUser) => Some(Next::End(State::AskUser)),
                Some(Route::Review) => Some(Next::End(State::Review)),
                Some(Route::Retry) | None => self.reask(),
            },
            Failure::Empty | Failure::CutOff(Cut::Unfinished) => self.reask(),
            Failure::CutOff(Cut::TokenLimit) => self.raise(response, token_limit),
            Failure::CutOff(Cut::Paused) if response.continuation().is_some() => self.resume(),
            Failure::CutOff(_) => None,
            Failure::Provider(error) if error.kind() == ErrorKind::BadOutput => self.reask(),
            Failure::Provider(error) if error.is_transient() => self.retry(response.retry_after).or(Some(Next::Fail)),
            Failure::Provider(_) => Some(Next::Fail),
        };
        next.unwrap_or(Next::GiveUp)
    }

    /// The same budget, with nothing spent.
    pub(super) fn renewed(self) -> Self {
        Self { spent: Spent::default(), ..self }
    }

    pub(super) fn has_a_reask(&self) -> bool {
        self.spent.reasks < self.reasks
    }

    fn reask<T>(&mut self) -> Option<Next<T>> {
        take_one(&mut self.spent.reasks, self.reasks)?;
        Some(Next::Reask)
    }

    fn resume<T>(&mut self) -> Option<Next<T>> {
        take_one(&mut self.spent.retries, self.retries)?;
        Some(Next::Resume)
    }

    fn retry<T>(&mut self, asked: Duration) -> Option<Next<T>> {
        take_one(&mut self.spent.retries, self.retries)?;
        let doubled = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(self.spent.waits)).min(LONGEST_WAIT);
        self.spent.waits += 1;
        // Callers that failed together should not come back together.
        let wait = doubled.mul_f64(1.0 - fastrand::f64() / 4.0).max(asked);
        (wait <= LONGEST_WAIT).then_some(Next::Retry(wait))
    }

    fn raise<T>(&self, response: &Response, token_limit: Option<u32>) -> Option<Next<T>> {
        let used = response.tokens_used().map(|used| u32::try_from(used).unwrap_or(u32::MAX));
        let raised = match (token_limit, used) {
            // Local servers give the same stop reason when the context is full, and a higher limit would not help there.
            (Some(limit), Some(used)) if used < limit - limit / 4 => return None,
            (Some(reached), _) | (None, Some(reached)) => reached.max(1).saturating_mul(2).min(self.token_ceiling),
            (None, None) => self.token_ceiling,
        };
        (raised > token_limit.or(used).unwrap_or(0)).then_some(Next::Raise(raised))
    }
}

fn take_one(spent: &mut u32, budget: u32) -> Option<()> {
    (*spent < budget).then(|| *spent += 1)
}
