//! The tools of one request: what the model is shown, and all that it can call.

use std::fmt;
use std::marker::PhantomData;

use driftlock::Provider;
use futures_util::future::join_all;
use serde_json::Value;

use super::outcome::{Address, Body};
use super::set::{Definition, Errand, Proposal, Purpose, Structured};
use super::{
    Confirmation, Dispatch, Gate, Includes, Outcome, Pending, Risk, Session, Status, ToolInfo, ToolSet, results,
    security,
};
use crate::ToolCall;

/// Some tools of the set `S`, for one provider.
///
/// A set's module has an empty offer for each of its providers, such as `support::OPENAI`. Add the
/// tools that the state of the conversation and the principal's rights allow. Only those are
/// [defined](Self::definitions) to the model, and only those can [run](Self::run).
#[must_use]
pub struct Offer<S> {
    provider: Provider,
    definitions: &'static [Definition],
    /// One bit for each tool. The build step keeps a set within them.
    offered: u128,
    set: PhantomData<fn() -> S>,
}

impl<S: ToolSet> Offer<S> {
    #[doc(hidden)]
    pub const fn new(provider: Provider, definitions: &'static [Definition]) -> Self {
        Self { provider, definitions, offered: 0, set: PhantomData }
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
        Self { offered: self.offered | (condition as u128) << S::INDEX, ..self }
    }

    /// Adds each tool that `is_wanted`, such as `|tool| tool.risk == Risk::Read`.
    pub fn with_each(self, mut is_wanted: impl FnMut(&ToolInfo) -> bool) -> Self {
        let wanted = S::TOOLS.iter().enumerate().filter(|(_, tool)| is_wanted(tool));
        Self { offered: wanted.fold(self.offered, |offered, (index, _)| offered | 1 << index), ..self }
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

    /// The tools on offer, in the order of the set.
    pub fn tools(self) -> impl Iterator<Item = ToolInfo> {
        self.offered_of(S::TOOLS).copied()
    }

    /// Whether no tool is on offer. Some providers refuse an empty `tools`, so leave it out then.
    #[must_use]
    pub const fn is_empty(self) -> bool {
        self.offered == 0
    }

    /// The value of `tools` in a request, or in MCP's answer to `tools/list`.
    ///
    /// It is JSON text, which keeps the properties in the order that the model should write them.
    #[must_use]
    pub fn definitions(self) -> String {
        let list = self.offered_of(self.definitions).map(|definition| definition.json).collect::<Vec<_>>().join(",");
        match self.provider {
            Provider::Gemini if !self.is_empty() => format!("[{{\"functionDeclarations\":[{list}]}}]"),
            _ => format!("[{list}]"),
        }
    }

    /// Takes a call through every gate, and runs it if it passes.
    ///
    /// A call of an irreversible tool ends with a [`Pending`], for [`resume`](Self::resume).
    pub async fn run<H: Session>(self, handler: &H, call: &ToolCall) -> Outcome
    where
        S: Dispatch<H>,
    {
        self.pass(handler, call, Purpose::Run).await
    }

    /// Runs the calls of one turn side by side. Each has its outcome, in the same order.
    pub async fn run_all<H: Session>(self, handler: &H, calls: &[ToolCall]) -> Vec<Outcome>
    where
        S: Dispatch<H>,
    {
        join_all(calls.iter().map(|call| self.run(handler, call))).await
    }

    /// Runs a call that a person has confirmed. It passes every gate again, as things stand now.
    pub async fn resume<H: Session>(self, handler: &H, confirmation: &Confirmation) -> Outcome
    where
        S: Dispatch<H>,
    {
        let call = &confirmation.pending().call;
        // A tool that has since become less risky would run under a key that the confirmation did not fix.
        match Self::address_of(call).filter(|to| to.tool.risk != Risk::Irreversible) {
            Some(to) => {
                let reason = "the tool is no longer irreversible";
                to.denied(Gate::Confirmation, Status::ConfirmationMismatch, reason, handler.principal())
            }
            None => self.pass(handler, call, Purpose::Resume(confirmation)).await,
        }
    }

    /// Ends a call that a person has said no to. Delete the stored call too.
    pub fn refuse(self, pending: &Pending) -> Outcome {
        match Self::address_of(&pending.call) {
            Some(to) => to.denied(Gate::Confirmation, Status::Refused, "refused by a person", pending.principal()),
            None => self.not_offered(&pending.call, None),
        }
    }

    /// The messages to append to the conversation after the model's own turn, in the provider's form.
    ///
    /// For MCP, each is the `{"result": ...}` or `{"error": ...}` of one JSON-RPC response.
    #[must_use]
    pub fn results(self, outcomes: &[Outcome]) -> Vec<Value> {
        let structured = |outcome: &Outcome| {
            let definition = S::index_of(outcome.called_name()).and_then(|index| self.definitions.get(index));
            definition.map_or(Structured::No, |definition| definition.structured)
        };
        results::messages(self.provider, outcomes, structured)
    }

    /// Takes a call through the first two gates only, and gives it as the set's enum.
    ///
    /// # Errors
    ///
    /// When the tool is not on offer, or the arguments break its contract.
    #[expect(
        clippy::inline_always,
        reason = "copying the arguments out of a call costs a quarter of decoding small ones"
    )]
    #[inline(always)]
    pub fn shape(self, call: &ToolCall) -> Result<S::Call<'_>, Outcome> {
        self.admit(call, Purpose::Run, None)
    }

    pub(super) async fn pass<H: Session>(self, handler: &H, call: &ToolCall, purpose: Purpose<'_>) -> Outcome
    where
        S: Dispatch<H>,
    {
        match self.admit(call, purpose, Some(handler)) {
            Ok(call) => S::dispatch(call, Errand { handler, purpose }).await,
            Err(outcome) => outcome,
        }
    }

    #[expect(clippy::inline_always, reason = "as for `shape`")]
    #[inline(always)]
    fn admit<'a>(
        self,
        call: &'a ToolCall,
        purpose: Purpose<'_>,
        session: Option<&dyn Session>,
    ) -> Result<S::Call<'a>, Outcome> {
        let Some(index) = S::index_of(&call.name).filter(|&index| self.has(index)) else {
            return Err(self.not_offered(call, session));
        };
        // Only a model wraps its arguments.
        let is_wrapped = self.definitions[index].is_wrapped && matches!(purpose, Purpose::Run);
        S::shape(index, Proposal { call, is_wrapped })
    }

    #[cold]
    fn not_offered(self, call: &ToolCall, session: Option<&dyn Session>) -> Outcome {
        let offered = self.tools().map(|tool| tool.name).collect();
        let Some(to) = Self::address_of(call) else { return Outcome::unknown_tool(call, offered) };
        security::denied(to.tool, Gate::Offer, Status::NotOffered, "not offered", session.map(Session::principal));
        to.stopped(Gate::Offer, Status::NotOffered, Body::Offered(offered))
    }

    fn address_of(call: &ToolCall) -> Option<Address<'_>> {
        Some(Address { id: call.id.as_deref(), tool: *S::TOOLS.get(S::index_of(&call.name)?)? })
    }

    #[inline]
    fn has(self, index: usize) -> bool {
        self.offered >> index & 1 == 1
    }

    /// Those entries of a list with one for each tool whose tool is on offer.
    fn offered_of<E>(self, entries: &'static [E]) -> impl Iterator<Item = &'static E> {
        entries.iter().enumerate().filter(move |&(index, _)| self.has(index)).map(|(_, entry)| entry)
    }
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
