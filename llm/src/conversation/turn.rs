//! One turn of the model.

use std::ops::ControlFlow;

use driftlock::Contract;

use super::{Client, Conversation, Progress, Step};
use crate::{ErrorKind, Outcome, ProviderError, Recovery, Request, State, Telemetry, Turn, Usage};

impl<T: Contract + Send + Sync> Conversation<'_, T> {
    /// Asks the model once, with its recovery. It gives no step if the model has called tools.
    pub(super) async fn take_turn(&mut self, client: &impl Client, telemetry: &Telemetry) -> Option<Step<T>> {
        if self.spent.turns >= self.budget.turns {
            return Some(Step::OverBudget("max_turns"));
        } else if self.spent.tokens >= self.budget.tokens {
            return Some(Step::OverBudget("max_tokens"));
        }
        if !self.inbox.is_empty() {
            self.request = self.inbox.drain(..).fold(self.request.clone(), Request::user);
        }
        if self.spent.turns > 0 && matches!(self.request.turns().last(), Some(Turn::Assistant(_))) {
            let cause = "the model has had the last word; add a message with `Conversation::user`";
            return Some(Step::Failed(ProviderError::because(ErrorKind::BadRequest, cause).into()));
        }
        let outcome = self.recover(client).await;
        telemetry.record(&outcome);
        self.conclude(outcome)
    }

    async fn recover(&mut self, client: &impl Client) -> Outcome<T> {
        let mut recovery = (self.set_up)(Recovery::new(self.request.clone()));
        loop {
            if !recovery.wait().is_zero() {
                client.sleep(recovery.wait()).await;
            }
            self.spent.requests = self.spent.requests.saturating_add(1);
            let (number, show) = (self.spent.requests, &self.show);
            let show = |text: &str| {
                if !text.is_empty() {
                    show(number, text);
                }
            };
            let sent = match recovery.request().check() {
                Ok(()) => client.send(recovery.request(), show).await,
                Err(error) => Err(error),
            };
            match recovery.step(sent) {
                ControlFlow::Continue(next) => recovery = next,
                ControlFlow::Break(outcome) => return outcome,
            }
        }
    }

    /// A turn that failed leaves no trace in the conversation, so that running again asks the same.
    fn conclude(&mut self, outcome: Outcome<T>) -> Option<Step<T>> {
        let Usage { input, output, .. } = outcome.usage();
        self.spent.tokens = self.spent.tokens.saturating_add(input).saturating_add(output);
        self.spent.turns += u32::from(!matches!(outcome.state, State::Failed(_)));
        let text = outcome.plain_text().map(str::to_owned);
        if text.is_some() || matches!(outcome.state, State::Accepted(_) | State::ToolCalls(_) | State::AskUser(_)) {
            self.request.take_turns_of(outcome.continued([]));
            self.calls = self.request.open_calls().iter().map(|_| Progress::Open).collect();
        }
        Some(match outcome.state {
            _ if let Some(text) = text => Step::Text(text),
            State::ToolCalls(_) => return None,
            State::Accepted(answer) => Step::Answer(answer),
            State::AskUser(failure) => Step::AskUser(failure, outcome.proposal),
            State::Review(failure) => Step::Review(failure, outcome.proposal),
            State::Refused(failure) => Step::Refused(failure),
            State::Failed(failure) if failure.is_outage() => Step::Outage(failure),
            State::Failed(failure) => Step::Failed(failure),
        })
    }
}
