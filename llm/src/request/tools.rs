//! The tools of a request, the model's calls and their results.

use std::sync::Arc;

use driftlock::{Contract, Provider};
use serde_json::Value;

use super::turn::{Exchange, Original};
use super::{Request, ToolResult, ToolTurn, Turn};
use crate::api::{Api, ChoiceForm, list, read_results};
use crate::object::{Object, quoted};
use crate::tools::{Offer, Tool, ToolOutcome, ToolSet};
use crate::{Answer, Response, ToolCall};

/// Whether the model has to call a tool.
///
/// A forced call lapses to `Auto` once the model has made one, or it could never answer. A reply that
/// goes against the choice is a [`BadOutput`](crate::ErrorKind::BadOutput), since some servers ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolChoice {
    /// It calls a tool or answers, as it sees fit.
    #[default]
    Auto,
    /// It answers.
    None,
    /// It calls some tool.
    Required,
    /// It calls the tool of this name.
    Tool(&'static str),
}

impl ToolChoice {
    /// The model calls the tool `T`.
    #[must_use]
    pub const fn tool<T: Tool>() -> Self {
        Self::Tool(T::INFO.name)
    }

    pub(super) fn is_forced(self) -> bool {
        matches!(self, Self::Required | Self::Tool(_))
    }

    pub(super) fn after_a_call(self) -> Self {
        if self.is_forced() { Self::Auto } else { self }
    }
}

/// An [`Offer`] of any set.
pub(super) trait Tools: Send + Sync {
    fn set_name(&self) -> &'static str;
    fn names(&self) -> Vec<&'static str>;
    /// The list of all definitions, or of `only` one, if the set is exported for `provider`.
    fn definitions(&self, provider: Provider, only: Option<&str>) -> Option<String>;
    /// Whether a tool's arguments are in a wrapper for `provider`.
    fn wraps(&self, provider: Provider, name: &str) -> Option<bool>;
}

impl<S: ToolSet> Tools for Offer<S> {
    fn set_name(&self) -> &'static str {
        S::NAME
    }

    fn names(&self) -> Vec<&'static str> {
        self.defined_names().collect()
    }

    fn definitions(&self, provider: Provider, only: Option<&str>) -> Option<String> {
        let offer = self.aimed_at(provider)?;
        Some(Offer::definitions(only.map_or(offer, |name| offer.defining_only(name))))
    }

    fn wraps(&self, provider: Provider, name: &str) -> Option<bool> {
        Some(self.aimed_at(provider)?.definition_of(name)?.is_wrapped)
    }
}

impl<T: Contract> Request<T> {
    /// Shows the model the tools of an offer, in the form of whichever provider the request goes to.
    ///
    /// Where an output schema would keep the model from calling them, it is given in words instead. That is so on
    /// llama.cpp, vLLM, Ollama and other compatible servers. On Gemini it is so while a call is forced, and for any
    /// model whose name does not say version 3 or later.
    #[must_use]
    pub fn tools<S: ToolSet>(self, offer: &Offer<S>) -> Self {
        Self { tools: (!offer.is_empty()).then(|| Arc::new(*offer) as _), ..self }
    }

    /// Forces a tool call, or rules one out.
    #[must_use]
    pub fn tool_choice(self, tool_choice: ToolChoice) -> Self {
        Self { tool_choice, ..self }
    }

    /// Adds the model's [turn](Response::turn) of `response`, or else its answer, and then the `results` of its tool calls.
    ///
    /// `results` are messages as [`Offer::results`] gives them for any provider. Other messages are sent as they are,
    /// and tie the conversation to this provider. Pass none to give the [`results`](Self::results) later.
    ///
    /// A reply that Gemini [paused](crate::Cut::Paused) is resumed instead: the request stays as it is but for the
    /// continuation token, and [`read`](Self::read) joins the two halves.
    #[must_use]
    pub fn continued(mut self, response: &Response, results: impl IntoIterator<Item = Value>) -> Self {
        if response.continuation().is_some() {
            return Self { resumed: Some(Arc::new(response.clone().answering(&self.context()))), ..self };
        }
        let calls = match response.text() {
            Ok(Answer::Value(text)) => {
                self = self.assistant(text);
                Vec::new()
            }
            Ok(Answer::ToolCalls(calls)) => {
                self.tool_choice = self.tool_choice.after_a_call();
                calls
            }
            Err(_) => Vec::new(),
        };
        let mut results: Vec<_> = results.into_iter().collect();
        if !response.turn().is_empty() {
            let mut turn = self.tool_turn(response, calls);
            let mut settled = turn.clone();
            if read_results(&results).is_some_and(|read| settled.settle(read)) {
                (turn, results) = (settled, Vec::new());
            }
            self.turns.push(Turn::Tools(turn));
        }
        (Api::of(response.provider()).requirements.fit_results)(response.turn(), &mut results);
        self.followed_by_native(&results)
    }

    fn tool_turn(&self, response: &Response, calls: Vec<ToolCall>) -> ToolTurn {
        ToolTurn {
            text: response.raw_text().to_owned(),
            calls: calls.into_iter().map(|call| Exchange { call, result: None }).collect(),
            original: Original {
                provider: response.provider(),
                model: self.model_name().map(str::to_owned),
                preamble: self.preamble_digest(),
                messages: response.turn().to_vec(),
            },
        }
    }

    fn followed_by_native(mut self, messages: &[Value]) -> Self {
        if !messages.is_empty() {
            self.native_to.get_or_insert(self.export.provider());
        }
        self.followed_by(messages.iter().map(|message| Turn::Native(message.to_string())))
    }

    /// Answers [open calls](Self::open_calls), in any order and at any time, such as when a person has confirmed one.
    ///
    /// [`check`](Self::check) fails after an outcome of any other call. Calls without ids are told apart by their
    /// arguments. It also fails where that is not possible, unless the outcomes come together in the order of the calls.
    #[must_use]
    pub fn results(mut self, outcomes: &[ToolOutcome]) -> Self {
        if !outcomes.is_empty() {
            self.settle_with(|turn| turn.settle_outcomes(outcomes));
        }
        self
    }

    /// Answers the open calls in their order.
    pub(crate) fn settle(&mut self, results: Vec<ToolResult>) {
        self.settle_with(|turn| turn.settle(results));
    }

    fn settle_with(&mut self, settle: impl FnOnce(&mut ToolTurn) -> bool) {
        let last =
            self.turns.iter_mut().rev().find_map(|turn| if let Turn::Tools(turn) = turn { Some(turn) } else { None });
        self.has_stray_result |= !last.is_some_and(settle);
    }

    /// The provider whose model made the latest calls.
    pub(crate) fn calling_provider(&self) -> Provider {
        let of_turn = |turn: &Turn| if let Turn::Tools(turn) = turn { Some(turn.original.provider) } else { None };
        self.turns.iter().rev().find_map(of_turn).unwrap_or(self.provider())
    }

    /// The calls of the model's last turn with tools that have no result yet. No provider goes on while there are any.
    #[must_use]
    pub fn open_calls(&self) -> Vec<&ToolCall> {
        // A native message may hold the results.
        match self.turns.iter().rfind(|turn| matches!(turn, Turn::Tools(_) | Turn::Native(_))) {
            Some(Turn::Tools(turn)) => turn.open_calls().collect(),
            _ => Vec::new(),
        }
    }

    /// Adds the definitions and the choice to a body, beside any tools that it has as a member.
    pub(super) fn add_tools(&self, body: &mut Object) {
        let form = Api::of(self.provider()).forms.choice;
        let only = match (form, self.tool_choice) {
            (ChoiceForm::Unsupported, ToolChoice::None) => return drop(body.take("tools")),
            (ChoiceForm::Keyword, ToolChoice::Tool(name)) => Some(name),
            _ => None,
        };
        if let Some(definitions) = self.tools.as_ref().and_then(|tools| tools.definitions(self.provider(), only)) {
            let others = if only.is_some() { Vec::new() } else { body.items("tools") };
            body.set("tools", definitions);
            if !others.is_empty() {
                body.set("tools", list(body.items("tools").into_iter().chain(others)));
            }
        }
        match (form, self.tool_choice) {
            _ if !body.has("tools") => {}
            (ChoiceForm::Unsupported, _) | (_, ToolChoice::Auto) => {}
            (ChoiceForm::Member(key, write), choice) => body.set(key, write(choice).to_string()),
            (ChoiceForm::Keyword, ToolChoice::None) => body.set("tool_choice", quoted("none")),
            (ChoiceForm::Keyword, _) => body.set("tool_choice", quoted("required")),
        }
    }
}
