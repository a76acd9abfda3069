//! What a response means in the light of its request.

use std::sync::Arc;

use driftlock::Mode;
use driftlock::low_level::RuntimeEnums;

use super::{Response, ends_early};
use crate::api::join_turns;
use crate::{Cut, ErrorKind, Failure, ProviderError, ToolCall, ToolChoice, Usage};

/// The parts of a request that its response is held against.
pub(crate) struct RequestContext {
    pub(crate) token_limit: Option<u32>,
    /// What the reply may hold besides the answer. `None` if it is to hold only parts of one.
    pub(crate) mode: Option<Mode>,
    pub(crate) lists: RuntimeEnums,
    pub(crate) tool_choice: ToolChoice,
    /// The paused reply that the request resumes.
    pub(crate) resumed: Option<Arc<Response>>,
}

/// The tokens that a request's limit may cover.
#[derive(Clone, Copy)]
pub(super) struct Spent {
    pub(super) usage: Usage,
    /// How many alternative replies they are the sum of. Each has the limit to itself.
    pub(super) choices: u64,
}

/// What it takes to resume a paused reply.
#[derive(Clone)]
pub(super) struct Pause {
    pub(super) token: String,
    /// The calls so far, which are given out only when the reply has ended.
    pub(super) calls: Vec<ToolCall>,
}

impl Response {
    /// Holds it against its request. Doing so twice changes nothing.
    pub(crate) fn answering(mut self, context: &RequestContext) -> Self {
        (self.mode, self.lists) = (context.mode, context.lists.clone());
        let whole = match context.resumed.as_deref().filter(|_| !self.is_joined) {
            Some(paused) => self.within(context.token_limit).after(paused),
            None => self.within(context.token_limit),
        };
        whole.obeying(context.tool_choice)
    }

    /// Servers may ignore a tool choice, as llama.cpp does when the model's chat template has no tools.
    fn obeying(self, choice: ToolChoice) -> Self {
        let cause = match (choice, self.ending.as_deref()) {
            (ToolChoice::None, Ok([_, ..])) => "it calls a tool, which the request ruled out",
            (ToolChoice::Required | ToolChoice::Tool(_), Ok([])) => "it lacks the tool call that the request forced",
            (ToolChoice::Tool(name), Ok(calls)) if calls.iter().any(|call| call.name != name) => {
                "it calls another tool than the request forced"
            }
            _ => return self,
        };
        Self { ending: Err(ProviderError::because(ErrorKind::BadOutput, cause).into()), turn: Vec::new(), ..self }
    }

    pub(super) fn within(mut self, token_limit: Option<u32>) -> Self {
        let Spent { usage: Usage { output, reasoning, .. }, choices } = self.spent;
        let Some(limit) = token_limit.map(u64::from).filter(|&limit| output >= limit.max(1)) else { return self };
        // A server that counts reasoning stops right at the limit. One that went past it counts only the rest.
        let for_all = limit.saturating_mul(choices.max(1));
        let is_used_up = output == for_all || output.saturating_sub(reasoning) >= for_all;
        let is_cut = match &self.ending {
            Ok(calls) => is_used_up || calls.last().is_some_and(|call| ends_early(&call.arguments)),
            Err(Failure::Empty | Failure::CutOff(Cut::Unfinished)) => true,
            Err(_) => false,
        };
        if is_cut {
            (self.ending, self.turn) = (Err(Failure::CutOff(Cut::TokenLimit)), Vec::new());
        }
        Self { may_hide_a_cut: true, ..self }
    }

    /// Puts the paused reply that it resumes in front. The tokens stay those of this response alone.
    fn after(mut self, paused: &Self) -> Self {
        let earlier_calls = paused.pause.iter().flat_map(|pause| pause.calls.iter().cloned());
        if matches!(self.ending, Err(Failure::Empty))
            && (earlier_calls.clone().count() > 0 || !paused.text.trim().is_empty())
        {
            // Nothing was added to a text that was not finished when it was paused.
            (self.ending, self.may_hide_a_cut) = (Ok(Vec::new()), true);
        }
        let is_paused = self.pause.is_some();
        if let Some(calls) = self.ending.as_mut().ok().or(self.pause.as_mut().map(|pause| &mut pause.calls)) {
            calls.splice(..0, earlier_calls);
            if is_paused || !calls.is_empty() {
                self.turn = join_turns([(&paused.turn, &paused.text), (&self.turn, &self.text)]);
            }
        }
        self.text.insert_str(0, &paused.text);
        Self { is_joined: true, ..self }
    }

    /// The token that resumes it, if it was paused with one.
    pub(crate) fn continuation(&self) -> Option<&str> {
        self.pause.as_ref().map(|pause| pause.token.as_str())
    }

    /// How much of the request's limit one reply used, if the provider counted.
    pub(crate) fn tokens_used(&self) -> Option<u64> {
        Some(self.spent.usage.output / self.spent.choices.max(1)).filter(|&used| used > 0)
    }
}
