//! What the build step implements for a tool set.

use driftlock::low_level::{decode_quickly, from_wrapped_json};
use driftlock_core::table::Node;

use super::outcome::{Body, KnownCall};
use super::risk::{Irreversible, Read, Write};
use super::{
    Call, Confirmation, Course, Gate, Handle, Idempotent, Offer, Passed, Pending, Risk, Scoped, Session, Status, Tool,
    ToolInfo, ToolOutcome, question,
};
use crate::{Telemetry, ToolCall};

/// The tools that the settings list under one name. The build step implements it.
pub trait ToolSet: Sized + 'static {
    /// The enum with a variant for each tool.
    type Call<'a>: Send;

    /// The name of the set.
    const NAME: &'static str;
    /// Its tools, in the order of the settings.
    const TOOLS: &'static [ToolInfo];
    /// An empty offer for each of its providers.
    const OFFERS: &'static [Offer<Self>];
    #[doc(hidden)]
    const SCHEMAS: &'static [Node<'static>];

    #[doc(hidden)]
    fn shape(proposal: Proposal<'_, impl FnOnce() -> ToolOutcome>) -> Result<Self::Call<'_>, ToolOutcome>;
}

/// A tool set that has the tool `T`.
#[diagnostic::on_unimplemented(
    message = "the tool `{T}` is not in this set",
    note = "list it in the set's `tools`, in driftlock.toml"
)]
pub trait Includes<T>: ToolSet {
    #[doc(hidden)]
    const INDEX: usize;
}

/// A tool set whose `Handler` trait `H` implements.
pub trait Dispatch<H>: ToolSet {
    #[doc(hidden)]
    fn dispatch<'a>(call: Self::Call<'a>, dispatcher: Dispatcher<'a, H>) -> impl Future<Output = ToolOutcome> + Send;
}

/// One tool as one provider takes it.
pub struct Definition {
    /// Its entry in a request's list of tools.
    pub json: &'static str,
    /// Whether its arguments come as `{"value": ...}`.
    pub is_wrapped: bool,
    /// How its result is given as data, beside the text.
    pub structured: Structured,
}

/// The form of a result that a definition has promised. Only MCP's definitions promise one.
#[derive(Clone, Copy)]
pub enum Structured {
    /// There is only the text.
    No,
    /// The result as it is.
    Plain,
    /// `{"value": ...}`, because the result may be no object.
    Wrapped,
}

/// A call that has passed no gate yet.
pub struct Proposal<'a, F> {
    pub(super) call: &'a ToolCall,
    /// One bit for each tool.
    pub(super) offered: u128,
    /// The definitions that the model was given. A stored call has none, and its arguments are never wrapped.
    pub(super) definitions: &'static [Definition],
    pub(super) not_offered: F,
}

impl<'a, F: FnOnce() -> ToolOutcome> Proposal<'a, F> {
    /// The tool that the model named.
    #[inline]
    pub fn name(&self) -> &'a str {
        &self.call.name
    }

    /// Ends a call of a tool that is not on offer.
    #[inline]
    pub fn not_offered(self) -> ToolOutcome {
        (self.not_offered)()
    }

    /// The offer and shape gates, for the set's tool at `index`.
    ///
    /// # Errors
    ///
    /// When the tool is not on offer, or the arguments break its contract.
    #[inline]
    pub fn shape<T: Tool, C>(self, index: usize, variant: impl FnOnce(Call<'a, T>) -> C) -> Result<C, ToolOutcome> {
        if self.offered >> index & 1 == 0 {
            return Err(self.not_offered());
        }
        let is_wrapped = self.definitions.get(index).is_some_and(|definition| definition.is_wrapped);
        // Where this path merges with the others, the arguments are copied once more.
        if !is_wrapped && let Some(arguments) = decode_quickly(&self.call.arguments, &T::LIMITS) {
            return Ok(variant(Call::shaped(self.call, arguments)));
        }
        decode(self.call, is_wrapped).map(|arguments| variant(Call::shaped(self.call, arguments)))
    }
}

#[inline(never)]
fn decode<T: Tool>(call: &ToolCall, is_wrapped: bool) -> Result<T, ToolOutcome> {
    let decoded = if is_wrapped { from_wrapped_json(&call.arguments) } else { T::from_json(&call.arguments) };
    let to = KnownCall::new(call, T::INFO);
    decoded.map_err(|rejection| to.stopped(Gate::Shape, Status::InvalidArguments, Body::Issues(rejection)))
}

/// Takes a call through the gates after shape, with a method for each risk.
pub struct Dispatcher<'a, H> {
    pub(super) handler: &'a H,
    pub(super) purpose: Purpose<'a>,
    /// The telemetry of the conversation that made the call.
    pub(super) conversation: Option<&'a Telemetry>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Run,
    Resume(&'a Confirmation),
    /// To record this person's no.
    Refuse(&'a Pending, &'a str),
    /// To end a call that nobody has answered in time.
    Expire(&'a Pending),
    /// To learn whether the ledger has taken a yes for it.
    Inquire(&'a Pending),
    /// To see how far it would get.
    #[cfg_attr(not(feature = "testing"), expect(dead_code, reason = "only the test helper asks"))]
    Probe,
}

#[expect(clippy::missing_errors_doc, reason = "only generated code calls these")]
impl<'a, H: Session> Dispatcher<'a, H> {
    /// A probe ends here, with what the next step would be.
    async fn scope<T: Tool>(&self, call: &'a Call<'a, T>) -> Result<Call<'a, T, Scoped<'a, T, H>>, ToolOutcome>
    where
        H: Handle<T>,
    {
        let (to, call) = (call.known(), call.scope(self.handler).await?);
        match (self.purpose, T::INFO.risk) {
            // It would run under a key that the confirmation did not fix.
            (
                Purpose::Resume(_) | Purpose::Refuse(..) | Purpose::Expire(_) | Purpose::Inquire(_),
                Risk::Read | Risk::Write,
            ) => {
                let reason = "the tool is no longer irreversible";
                Err(to.denied(Gate::Confirmation, Status::ConfirmationMismatch, reason, self.handler.principal()))
            }
            (Purpose::Probe, Risk::Irreversible) => {
                Err(to.stopped(Gate::Confirmation, Status::NeedsConfirmation, Body::Nothing))
            }
            (Purpose::Probe, _) => Err(to.ended(Course::Ran, Status::Ok, Body::Nothing)),
            _ => Ok(call.made_in(self.conversation)),
        }
    }

    /// Takes a call of a tool that reads through its gates.
    pub async fn read<T: Tool<Risk = Read>>(self, call: &'a Call<'a, T>) -> Result<ToolOutcome, ToolOutcome>
    where
        H: Handle<T>,
    {
        Ok(Passed::<T, Read>::run(self.scope(call).await?).await)
    }

    /// Takes a call of a tool that writes through its gates.
    pub async fn write<T: Tool<Risk = Write>>(self, call: &'a Call<'a, T>) -> Result<ToolOutcome, ToolOutcome>
    where
        H: Idempotent<T>,
    {
        Ok(Passed::<T, Write>::run(self.scope(call).await?).await)
    }

    /// Takes a call of an irreversible tool through its gates.
    pub async fn irreversible<T: Tool<Risk = Irreversible>>(
        self,
        call: &'a Call<'a, T>,
    ) -> Result<ToolOutcome, ToolOutcome>
    where
        H: Idempotent<T>,
    {
        let telemetry = || self.handler.ledger().telemetry(self.conversation);
        Ok(match self.purpose {
            Purpose::Run | Purpose::Probe => self.scope(call).await?.ask().await,
            Purpose::Resume(confirmation) => {
                let call =
                    self.scope(call).await.map_err(|denied| denied.audited(&telemetry(), confirmation.audit()))?;
                Passed::<T, Irreversible>::run(call.confirm(confirmation)?).await
            }
            Purpose::Refuse(pending, person) => {
                question::refuse(call.known(), self.handler.ledger(), pending, Some(person), telemetry()).await
            }
            Purpose::Expire(pending) => {
                question::expire(call.known(), self.handler.ledger(), pending, telemetry()).await
            }
            Purpose::Inquire(pending) => {
                question::inquire(call.known(), self.handler.ledger(), pending, telemetry()).await.0
            }
        })
    }
}
