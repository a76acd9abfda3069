//! What the build step implements for a tool set.

use driftlock::__private::{Node, decode_quickly, from_wrapped_json};

use super::outcome::{Address, Body};
use super::risk::{Irreversible, Read, Write};
use super::{
    Call, Confirmation, Course, Gate, Handle, Idempotent, Outcome, Passed, Risk, Scoped, Session, Status, Tool,
    ToolInfo,
};
use crate::ToolCall;

/// The tools that the settings list under one name. The build step implements it.
pub trait ToolSet: 'static {
    /// The enum with a variant for each tool.
    type Call<'a>: Send;

    /// The name of the set.
    const NAME: &'static str;
    /// Its tools, in the order of the settings.
    const TOOLS: &'static [ToolInfo];
    #[doc(hidden)]
    const SCHEMAS: &'static [Node<'static>];

    #[doc(hidden)]
    fn index_of(name: &str) -> Option<usize>;

    #[doc(hidden)]
    fn shape(index: usize, proposal: Proposal<'_>) -> Result<Self::Call<'_>, Outcome>;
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
    fn dispatch<'a>(call: Self::Call<'a>, errand: Errand<'a, H>) -> impl Future<Output = Outcome> + Send;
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

/// A call of a tool that is on offer.
#[derive(Clone, Copy)]
pub struct Proposal<'a> {
    pub(super) call: &'a ToolCall,
    pub(super) is_wrapped: bool,
}

impl<'a> Proposal<'a> {
    /// The shape gate.
    ///
    /// # Errors
    ///
    /// When the arguments break the contract.
    #[inline]
    pub fn shape<T: Tool>(self) -> Result<Call<'a, T>, Outcome> {
        // Where this path merges with the others, the arguments are copied once more.
        if !self.is_wrapped
            && let Some(arguments) = decode_quickly(&self.call.arguments, &T::LIMITS)
        {
            return Ok(Call::shaped(self.call, arguments));
        }
        self.decode().map(|arguments| Call::shaped(self.call, arguments))
    }

    #[inline(never)]
    fn decode<T: Tool>(self) -> Result<T, Outcome> {
        let (to, text) = (Address { id: self.call.id.as_deref(), tool: T::INFO }, &self.call.arguments);
        let decoded = if self.is_wrapped { from_wrapped_json(text) } else { T::from_json(text) };
        decoded.map_err(|rejection| to.stopped(Gate::Shape, Status::InvalidArguments, Body::Issues(rejection)))
    }
}

/// Takes a call through the gates after shape, with a method for each risk.
pub struct Errand<'a, H> {
    pub(super) handler: &'a H,
    pub(super) purpose: Purpose<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Run,
    Resume(&'a Confirmation),
    /// To see how far it would get.
    #[cfg_attr(not(feature = "testing"), expect(dead_code, reason = "only the test helper asks"))]
    Probe,
}

#[expect(clippy::missing_errors_doc, reason = "only generated code calls these")]
impl<'a, H: Session> Errand<'a, H> {
    /// A probe ends here, with what the next step would be.
    async fn scope<T: Tool>(&self, call: Call<'a, T>) -> Result<Call<'a, T, Scoped<'a, H>>, Outcome>
    where
        H: Handle<T>,
    {
        let (call, to) = (call.scope(self.handler).await?, Address { id: None, tool: T::INFO });
        match (self.purpose, T::INFO.risk) {
            (Purpose::Probe, Risk::Irreversible) => {
                Err(to.stopped(Gate::Confirmation, Status::NeedsConfirmation, Body::Nothing))
            }
            (Purpose::Probe, _) => Err(to.ended(Course::Ran, Status::Ok, Body::Nothing)),
            _ => Ok(call),
        }
    }

    /// For a tool that reads.
    pub async fn read<T: Tool<Risk = Read>>(self, call: Call<'a, T>) -> Result<Outcome, Outcome>
    where
        H: Handle<T>,
    {
        Ok(Passed::<T, Read>::run(self.scope(call).await?).await)
    }

    /// For a tool that writes.
    pub async fn write<T: Tool<Risk = Write>>(self, call: Call<'a, T>) -> Result<Outcome, Outcome>
    where
        H: Idempotent<T>,
    {
        Ok(Passed::<T, Write>::run(self.scope(call).await?).await)
    }

    /// For an irreversible tool.
    pub async fn irreversible<T: Tool<Risk = Irreversible>>(self, call: Call<'a, T>) -> Result<Outcome, Outcome>
    where
        H: Idempotent<T>,
    {
        let call = self.scope(call).await?;
        Ok(match self.purpose {
            Purpose::Run | Purpose::Probe => call.ask().await,
            Purpose::Resume(confirmation) => Passed::<T, Irreversible>::run(call.confirm(confirmation).await?).await,
        })
    }
}
