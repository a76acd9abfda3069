//! The tools of one request: what the model is shown, and all that it can call.

use std::fmt;
use std::marker::PhantomData;
use std::panic::AssertUnwindSafe;

use driftlock::Provider;
use futures_util::FutureExt;
use futures_util::future::join_all;
use serde_json::Value;

use super::error::HandlerError;
use super::outcome::{Body, KnownCall};
use super::set::{Definition, Dispatcher, Proposal, Purpose, Structured};
use super::{
    Confirmation, Course, Dispatch, Gate, Includes, Pending, Risk, Session, Status, ToolInfo, ToolOutcome, ToolSet,
    question, results, security,
};
use crate::ledger::Ledger;
use crate::{Telemetry, ToolCall};

/// How many calls of one turn run side by side. A model that loops can ask for thousands.
const MAX_AT_ONCE: usize = 64;

/// Some tools of the set `S`, for one provider.
///
/// A set's module has an empty offer for each of its providers, such as `support::OPENAI`. Add the
/// tools that the state of the conversation and the principal's rights allow. Only those are
/// [defined](Self::definitions) to the model, and only those can [run](Self::run). For a tool that comes and goes
/// within one conversation, use [`runnable_if`](Self::runnable_if).
#[must_use]
pub struct Offer<S> {
    provider: Provider,
    definitions: &'static [Definition],
    /// One bit for each tool. The build step keeps a set within them.
    offered: u128,
    /// The tools on offer, and those that are only defined.
    defined: u128,
    set: PhantomData<fn() -> S>,
}

impl<S: ToolSet> Offer<S> {
    #[doc(hidden)]
    pub const fn new(provider: Provider, definitions: &'static [Definition]) -> Self {
        Self { provider, definitions, offered: 0, defined: 0, set: PhantomData }
    }

    /// Adds the tool `T`.
    pub const fn with<T>(self) -> Self
    where
        S: Includes<T>,
    {
        self.with_if::<T>(true)
    }

    /// Adds the tool `T` if `condition` holds.
    pub const fn with_if<T>(self, condition: bool) -> Self
    where
        S: Includes<T>,
    {
        self.adding((condition as u128) << S::INDEX)
    }

    /// Defines the tool `T` to the model in any case, and lets it run only if `condition` holds.
    ///
    /// The [definitions](Self::definitions) then stay the same from turn to turn. That keeps the provider's prefix
    /// cache, and the thinking that Anthropic binds to them.
    pub const fn runnable_if<T>(self, condition: bool) -> Self
    where
        S: Includes<T>,
    {
        let tool = 1 << S::INDEX;
        Self { offered: self.offered & !tool, defined: self.defined | tool, ..self }.with_if::<T>(condition)
    }

    const fn adding(self, tools: u128) -> Self {
        Self { offered: self.offered | tools, defined: self.defined | tools, ..self }
    }

    /// Adds each tool that `is_wanted`, such as `|tool| tool.risk == Risk::Read`.
    pub fn with_each(self, mut is_wanted: impl FnMut(&ToolInfo) -> bool) -> Self {
        let wanted = S::TOOLS.iter().enumerate().filter(|(_, tool)| is_wanted(tool));
        self.adding(wanted.fold(0, |tools, (index, _)| tools | 1 << index))
    }

    /// Adds every tool of the set.
    pub fn with_all(self) -> Self {
        self.with_each(|_| true)
    }

    /// The provider that it is for.
    #[must_use]
    pub const fn provider(self) -> Provider {
        self.provider
    }

    /// The same tools for another provider, if the settings list that one for the set.
    ///
    /// Run a call with the offer of the provider that it came from, since each may wrap the arguments in its own way.
    #[must_use]
    pub fn aimed_at(self, provider: Provider) -> Option<Self> {
        let other = S::OFFERS.iter().find(|offer| offer.provider == provider)?;
        Some(Self { provider, definitions: other.definitions, ..self })
    }

    /// The names of the tools that the model is shown.
    pub(crate) fn defined_names(self) -> impl Iterator<Item = &'static str> {
        picked(S::TOOLS, self.defined).map(|tool| tool.name)
    }

    /// The same offer, in which the model is shown no tool but this one.
    pub(crate) fn defining_only(self, name: &str) -> Self {
        Self { defined: self.defined & Self::index_of(name).map_or(0, |index| 1 << index), ..self }
    }

    pub(crate) fn definition_of(self, name: &str) -> Option<&'static Definition> {
        self.definitions.get(Self::index_of(name)?)
    }

    /// The tools that can run, in the order of the set.
    pub fn tools(self) -> impl Iterator<Item = ToolInfo> {
        picked(S::TOOLS, self.offered).copied()
    }

    /// Whether no tool is defined. Some providers refuse an empty `tools`, so leave it out then.
    #[must_use]
    pub const fn is_empty(self) -> bool {
        self.defined == 0
    }

    /// The value of `tools` in a request, or in MCP's answer to `tools/list`.
    ///
    /// It is JSON text, which keeps the properties in the order that the model should write them.
    #[must_use]
    pub fn definitions(self) -> String {
        let list =
            picked(self.definitions, self.defined).map(|definition| definition.json).collect::<Vec<_>>().join(",");
        match self.provider {
            Provider::Gemini if !self.is_empty() => format!("[{{\"functionDeclarations\":[{list}]}}]"),
            _ => format!("[{list}]"),
        }
    }

    /// Takes a call through every gate, and runs it if it passes.
    ///
    /// A call of an irreversible tool ends with a [`Pending`], for [`resume`](Self::resume).
    pub async fn run<H: Session>(self, handler: &H, call: &ToolCall) -> ToolOutcome
    where
        S: Dispatch<H>,
    {
        self.pass(handler, call, Purpose::Run, None).await
    }

    /// Runs the calls of one turn side by side, 64 at a time. Each has its outcome, in the same order.
    pub async fn run_all<H: Session>(self, handler: &H, calls: &[ToolCall]) -> Vec<ToolOutcome>
    where
        S: Dispatch<H>,
    {
        self.pass_all(handler, calls, None).await
    }

    pub(super) async fn pass_all<H: Session>(
        self,
        handler: &H,
        calls: &[ToolCall],
        conversation: Option<&Telemetry>,
    ) -> Vec<ToolOutcome>
    where
        S: Dispatch<H>,
    {
        let mut outcomes = Vec::with_capacity(calls.len());
        for calls in calls.chunks(MAX_AT_ONCE) {
            outcomes
                .extend(join_all(calls.iter().map(|call| self.pass(handler, call, Purpose::Run, conversation))).await);
        }
        outcomes
    }

    /// Runs a call that a person has confirmed. It passes every gate again, as things stand now.
    ///
    /// | If a stored call | Then |
    /// |---|---|
    /// | Is resumed twice | It has one effect, under the key that was fixed when the person was asked. |
    /// | Meets a patch that only changes the tool's wording | It runs, if the program has the files of both versions. The build proves that they take the same arguments, with the same meaning. |
    /// | Meets another tenant, principal, version or fingerprint, or a tool that is no longer irreversible | `confirmation_mismatch` |
    /// | Was made up, or changed in storage | `confirmation_mismatch`. The ledger keeps the digest of each real one, so it needs no signature. |
    /// | Gets a yes after a no | `refused`. A new call from the model asks anew. |
    /// | Gets a no after it was resumed | `already_confirmed` |
    /// | Has expired, by the resuming machine's clock | It gets the outcome of an earlier run, or else `confirmation_expired`. |
    pub async fn resume<H: Session>(self, handler: &H, confirmation: &Confirmation) -> ToolOutcome
    where
        S: Dispatch<H>,
    {
        self.pass(handler, &confirmation.pending().call, Purpose::Resume(confirmation), None).await
    }

    /// Ends a call that a person has said no to, and records that in the tool's ledger, so that no later yes can run it.
    ///
    /// The no has taken hold if the status is [`Refused`](Status::Refused).
    pub async fn refuse_by(self, ledger: &Ledger, pending: &Pending, person: &str) -> ToolOutcome {
        self.record_refusal(ledger, pending, Some(person)).await
    }

    /// As [`refuse_by`](Self::refuse_by), for a no that is nobody's, as when the program withdraws the call.
    pub async fn refuse(self, ledger: &Ledger, pending: &Pending) -> ToolOutcome {
        self.record_refusal(ledger, pending, None).await
    }

    async fn record_refusal(self, ledger: &Ledger, pending: &Pending, person: Option<&str>) -> ToolOutcome {
        let outcome = match Self::known_call(&pending.call) {
            Some(to) => question::refuse(to, ledger, pending, person, ledger.telemetry(None)).await,
            None => self.not_offered(&pending.call, None),
        };
        outcome.answering(&pending.call)
    }

    /// The messages to append to the conversation after the model's own turn, in the provider's form.
    ///
    /// For MCP, each is the `{"result": ...}` or `{"error": ...}` of one JSON-RPC response.
    #[must_use]
    pub fn results(self, outcomes: &[ToolOutcome]) -> Vec<Value> {
        let structured = |outcome: &ToolOutcome| {
            self.definition_of(outcome.called_name()).map_or(Structured::No, |definition| definition.structured)
        };
        results::messages(self.provider, outcomes, structured)
    }

    /// Takes a call through the first two gates only, and gives it as the set's enum.
    ///
    /// # Errors
    ///
    /// When the tool is not on offer, or the arguments break its contract.
    #[inline]
    pub fn shape<'a>(&self, call: &'a ToolCall) -> Result<S::Call<'a>, ToolOutcome> {
        self.admit(call, self.definitions, None)
    }

    #[inline]
    fn admit<'a>(
        &self,
        call: &'a ToolCall,
        definitions: &'static [Definition],
        session: Option<&dyn Session>,
    ) -> Result<S::Call<'a>, ToolOutcome> {
        S::shape(Proposal {
            call,
            offered: self.offered,
            definitions,
            not_offered: move || self.not_offered(call, session),
        })
    }

    pub(super) async fn pass<H: Session>(
        self,
        handler: &H,
        call: &ToolCall,
        purpose: Purpose<'_>,
        conversation: Option<&Telemetry>,
    ) -> ToolOutcome
    where
        S: Dispatch<H>,
    {
        let passage = async {
            let definitions = if matches!(purpose, Purpose::Run) { self.definitions } else { &[] };
            match self.admit(call, definitions, Some(handler)) {
                Ok(shaped) => S::dispatch(shaped, Dispatcher { handler, purpose, conversation }).await,
                Err(outcome) => outcome,
            }
        };
        AssertUnwindSafe(passage).catch_unwind().await.unwrap_or_else(|_| self.aborted(call)).answering(call)
    }

    /// The panic may have come after the effect.
    #[cold]
    fn aborted(self, call: &ToolCall) -> ToolOutcome {
        let Some(to) = Self::known_call(call) else { return self.not_offered(call, None) };
        let status = if to.tool.risk == Risk::Read { Status::Failed } else { Status::OutcomeUnknown };
        to.ended(Course::Aborted, status, Body::Error(HandlerError::Panic.into_source()))
    }

    #[cold]
    fn not_offered(self, call: &ToolCall, session: Option<&dyn Session>) -> ToolOutcome {
        let offered = self.tools().map(|tool| tool.name).collect();
        let Some(to) = Self::known_call(call) else { return ToolOutcome::unknown_tool(call, offered) };
        security::denied(to.tool, Gate::Offer, Status::NotOffered, "not offered", session.map(Session::principal));
        to.stopped(Gate::Offer, Status::NotOffered, Body::Offered(offered))
    }

    fn known_call(call: &ToolCall) -> Option<KnownCall<'_>> {
        Self::index_of(&call.name).map(|index| KnownCall::new(call, S::TOOLS[index]))
    }

    fn index_of(name: &str) -> Option<usize> {
        S::TOOLS.iter().position(|tool| tool.name == name)
    }
}

/// From a list with an entry for each tool, the entries whose bit is set in `tools`.
fn picked<E>(entries: &[E], tools: u128) -> impl Iterator<Item = &E> {
    entries.iter().enumerate().filter(move |&(index, _)| tools >> index & 1 == 1).map(|(_, entry)| entry)
}

impl<S> Clone for Offer<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Offer<S> {}

impl<S: ToolSet> fmt::Debug for Offer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tools: Vec<_> = self.tools().map(|tool| tool.name).collect();
        f.debug_struct("Offer")
            .field("set", &S::NAME)
            .field("provider", &self.provider)
            .field("tools", &tools)
            .finish_non_exhaustive()
    }
}
