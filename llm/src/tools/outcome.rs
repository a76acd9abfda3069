//! The end of a call.

use std::borrow::Cow;
use std::error::Error;
use std::fmt;

use driftlock::Rejection;
use driftlock_core::limits::WIDEST;
use driftlock_core::provider::WRAPPER_KEY;
use driftlock_core::text::Document;
use serde_json::{Value, json};

use super::error::{BoxError, HandlerError};
use super::{Course, Gate, Pending, Principal, Status, ToolInfo, marking, security};
use crate::telemetry::{Audit, AuditEvent};
use crate::{Telemetry, ToolCall};

/// How many bytes of an issue's path the model is shown. Its keys are the model's own.
const MAX_PATH_LENGTH: usize = 256;

/// What became of one call, good or bad. Every outcome has to go back to the model.
///
/// `Debug` and `Display` show its tool, course and status, and nothing that a model or a user wrote.
#[must_use = "the model is owed a result for every call"]
pub struct ToolOutcome(Box<Details>);

struct Details {
    id: Option<String>,
    /// As the model wrote it.
    name: Cow<'static, str>,
    /// All that tells two calls of one tool apart when they have no ids.
    arguments: String,
    tool: Option<ToolInfo>,
    effect_id: Option<String>,
    course: Course,
    status: Status,
    body: Body,
}

pub(super) enum Body {
    Nothing,
    /// Compact JSON.
    Result(String),
    Offered(Vec<&'static str>),
    Issues(Rejection),
    Pending(Pending),
    Reason(Cow<'static, str>),
    Error(BoxError),
}

/// A call of a known tool: all that is needed to make its outcome.
#[derive(Clone, Copy)]
pub(super) struct KnownCall<'a> {
    pub(super) id: Option<&'a str>,
    pub(super) tool: ToolInfo,
}

impl<'a> KnownCall<'a> {
    pub(super) fn new(call: &'a ToolCall, tool: ToolInfo) -> Self {
        Self { id: call.id.as_deref(), tool }
    }

    pub(super) fn ended(self, course: Course, status: Status, body: Body) -> ToolOutcome {
        let (id, name) = (self.id.map(str::to_owned), self.tool.name.into());
        ToolOutcome(Box::new(Details {
            id,
            name,
            arguments: String::new(),
            tool: Some(self.tool),
            effect_id: None,
            course,
            status,
            body,
        }))
    }

    pub(super) fn stopped(self, gate: Gate, status: Status, body: Body) -> ToolOutcome {
        self.ended(Course::Stopped(gate), status, body)
    }

    pub(super) fn denied(self, gate: Gate, status: Status, reason: &'static str, who: Principal<'_>) -> ToolOutcome {
        security::denied(self.tool, gate, status, reason, Some(who));
        self.stopped(gate, status, Body::Nothing)
    }

    /// Ends a call whose handler failed and left nothing behind.
    pub(super) fn failed(self, course: Course, error: HandlerError) -> ToolOutcome {
        match error {
            HandlerError::Declined(reason) => self.ended(course, Status::Declined, Body::Reason(reason)),
            error => self.ended(course, Status::Failed, Body::Error(error.into_source())),
        }
    }

    /// Ends a call whose work has been done. `result` is its JSON, unless that broke the result contract.
    pub(super) fn done(self, course: Course, result: Result<String, BoxError>) -> ToolOutcome {
        match result {
            Ok(json) => self.ended(course, Status::Ok, Body::Result(json)),
            Err(error) => self.ended(course, Status::InvalidResult, Body::Error(error)),
        }
    }
}

impl ToolOutcome {
    pub(super) fn unknown_tool(call: &ToolCall, offered: Vec<&'static str>) -> Self {
        Self(Box::new(Details {
            id: call.id.clone(),
            name: call.name.clone().into(),
            arguments: String::new(),
            tool: None,
            effect_id: None,
            course: Course::Stopped(Gate::Offer),
            status: Status::UnknownTool,
            body: Body::Offered(offered),
        }))
    }

    pub(super) fn answering(mut self, call: &ToolCall) -> Self {
        self.0.arguments.clone_from(&call.arguments);
        self
    }

    /// Whether its call had these arguments. A confirmed call has them in the contract's spelling, with no wrapper.
    pub(crate) fn had_arguments(&self, arguments: &str) -> bool {
        let is_equal = || {
            let (own, other) =
                (Document::parse(&self.0.arguments, &WIDEST).ok()?, Document::parse(arguments, &WIDEST).ok()?);
            Some(other.root() == own.root() || other.root().get(WRAPPER_KEY) == Some(own.root()))
        };
        self.0.arguments == arguments || is_equal() == Some(true)
    }

    /// Records how a call about an effect has come out, and notes the effect.
    pub(super) fn audited(mut self, telemetry: &Telemetry, audit: Audit<'_>) -> Self {
        let (course, status) = (Some(self.0.course.as_str()), Some(self.0.status.as_str()));
        match self.0.status {
            Status::NeedsConfirmation => telemetry.audit(AuditEvent::Asked, audit),
            _ => telemetry.audit(AuditEvent::Ended, Audit { course, status, ..audit }),
        }
        self.0.effect_id = Some(audit.effect_id.to_owned());
        self
    }

    /// The [id](super::Effect::id) of the effect, if the tool writes and the call came far enough to have one.
    #[must_use]
    pub fn effect_id(&self) -> Option<&str> {
        self.0.effect_id.as_deref()
    }

    /// The provider's id of the call, if it had one.
    #[must_use]
    pub fn call_id(&self) -> Option<&str> {
        self.0.id.as_deref()
    }

    pub(super) fn called_name(&self) -> &str {
        &self.0.name
    }

    /// How the call ended.
    #[must_use]
    pub fn status(&self) -> Status {
        self.0.status
    }

    /// How far the call got.
    #[must_use]
    pub fn course(&self) -> Course {
        self.0.course
    }

    /// The tool, if the set has one of the name that was called.
    #[must_use]
    pub fn tool(&self) -> Option<ToolInfo> {
        self.0.tool
    }

    /// The result as JSON text, without its marking. For a tool with no result contract, it is a JSON string.
    #[must_use]
    pub fn result_json(&self) -> Option<&str> {
        if let Body::Result(json) = &self.0.body { Some(json) } else { None }
    }

    /// What a person has to confirm, if the status is [`NeedsConfirmation`](Status::NeedsConfirmation).
    #[must_use]
    pub fn pending(&self) -> Option<&Pending> {
        if let Body::Pending(pending) = &self.0.body { Some(pending) } else { None }
    }

    /// What is wrong with the arguments, if the status is [`InvalidArguments`](Status::InvalidArguments).
    #[must_use]
    pub fn rejection(&self) -> Option<&Rejection> {
        if let Body::Issues(rejection) = &self.0.body { Some(rejection) } else { None }
    }

    /// The error of the handler, of the ledger or of the result contract. The model is never shown it.
    #[must_use]
    pub fn error(&self) -> Option<&(dyn Error + Send + Sync + 'static)> {
        if let Body::Error(error) = &self.0.body { Some(&**error) } else { None }
    }

    /// What the model reads: the result, marked as outside content, or else a JSON object that says what went wrong.
    #[must_use]
    pub fn text(&self) -> String {
        match self.result_json() {
            Some(json) => marking::outside_content(&self.0.name, json),
            None => marking::escape_markup(&self.explanation().to_string()),
        }
    }

    pub(super) fn explanation(&self) -> Value {
        let (error, message) = wording(self.0.status);
        let mut explanation = json!({"error": error, "message": message});
        match &self.0.body {
            Body::Offered(names) => explanation["tools"] = json!(names),
            Body::Reason(reason) => explanation["reason"] = json!(reason),
            Body::Issues(rejection) => {
                let issues = rejection.issues().iter().map(|issue| {
                    let path = &issue.path()[..issue.path().floor_char_boundary(MAX_PATH_LENGTH)];
                    json!({"path": path, "code": issue.code().as_str(), "message": issue.message()})
                });
                explanation["issues"] = issues.collect();
            }
            Body::Nothing | Body::Result(_) | Body::Pending(_) | Body::Error(_) => {}
        }
        explanation
    }
}

/// The kind of error that the model is told of, and what it should do.
fn wording(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::UnknownTool | Status::NotOffered => ("unknown_tool", "There is no such tool. Use only those listed."),
        Status::InvalidArguments => ("invalid_arguments", "Nothing was done. Correct the arguments and call again."),
        Status::Forbidden | Status::ConfirmationMismatch => {
            ("forbidden", "This call is not allowed. Do not retry it, or seek another way to the same end.")
        }
        Status::Refused => ("forbidden", "A person has refused this call. Do not retry it."),
        Status::NeedsConfirmation => {
            ("needs_confirmation", "Nothing has been done yet. A person has to confirm this call. Do not repeat it.")
        }
        Status::ConfirmationExpired => ("failed", "The confirmation has expired, so nothing was done now."),
        Status::KeyReused => ("failed", "Nothing was done, because this was already requested with other arguments."),
        Status::Declined => ("failed", "Nothing was done."),
        Status::Failed | Status::LedgerUnavailable => ("failed", "The tool could not run. It may work later."),
        Status::Ok | Status::InvalidResult => {
            ("result_withheld", "The tool did its work, but its result cannot be shown. Do not repeat the call.")
        }
        Status::InProgress | Status::AlreadyConfirmed | Status::OutcomeUnknown => (
            "outcome_unknown",
            "This may or may not have taken effect. Say so, and do not try to bring it about in another way.",
        ),
    }
}

impl fmt::Debug for ToolOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { tool, course, status, .. } = &*self.0;
        f.debug_struct("ToolOutcome")
            .field("tool", tool)
            .field("course", course)
            .field("status", status)
            .finish_non_exhaustive()
    }
}

/// Reads as `refund 1.0.0: forbidden (stopped at scope)`.
impl fmt::Display for ToolOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(ToolInfo { name, version, .. }) = self.0.tool {
            write!(f, "{name} {version}: ")?;
        }
        let stopped = if matches!(self.0.course, Course::Stopped(_)) { "stopped at " } else { "" };
        write!(f, "{} ({stopped}{})", self.0.status, self.0.course.as_str())
    }
}
