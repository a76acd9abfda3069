//! A call that waits for a person, and that person's yes. `docs/stored-formats.md` specifies their JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use driftlock::Json;
use serde_json::{Value, json};

use super::canonical::{arguments_digest, digest_of};
use super::{Principal, Tool, marking};
use crate::ToolCall;
use crate::telemetry::Audit;

/// The format that is written, and the only one that there is.
const FORMAT: u64 = 1;
const FORMAT_KEY: &str = "driftlock_confirmation";

/// A call of an irreversible tool that has passed shape and scope, and waits for a person.
///
/// The ledger has its [`digest`](Self::digest), so one that was made up or changed in storage cannot run.
#[derive(Clone, PartialEq, Eq)]
pub struct Pending {
    /// The call, with the arguments as the contract writes them.
    pub(super) call: ToolCall,
    version: String,
    fingerprint: String,
    tenant: String,
    principal: String,
    /// Fixed when the person is asked, so that no later session can resume it under another key.
    pub(super) effect_id: String,
    /// In seconds since 1970.
    expires_at: u64,
    pub(super) arguments_digest: String,
}

/// A person's yes to one [`Pending`] call. However often it is resumed, it leads to one effect.
///
/// Nothing in its JSON proves who said yes, so read that only from where the program alone can write.
#[derive(Clone, PartialEq, Eq)]
pub struct Confirmation {
    pending: Pending,
    confirmed_by: String,
}

/// Why a stored [`Pending`] or [`Confirmation`] could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StoredError {
    /// A later release wrote it, in this format.
    NewerFormat(u64),
    /// It has been changed or cut short, or is something else. The text says how.
    Damaged(String),
}

impl Pending {
    pub(super) fn new<T: Tool>(
        call: ToolCall,
        arguments_digest: String,
        who: Principal<'_>,
        effect_id: String,
    ) -> Self {
        Self {
            call,
            version: T::VERSION.to_owned(),
            fingerprint: T::FINGERPRINT.to_owned(),
            tenant: who.tenant.to_owned(),
            principal: who.id.to_owned(),
            effect_id,
            expires_at: seconds_now().saturating_add(T::CONFIRM_WITHIN.as_secs()),
            arguments_digest,
        }
    }

    /// The tool's name.
    #[must_use]
    pub fn tool(&self) -> &str {
        &self.call.name
    }

    /// Whom the model acted for.
    #[must_use]
    pub fn principal(&self) -> Principal<'_> {
        Principal { tenant: &self.tenant, id: &self.principal }
    }

    /// The arguments to show the person, if it is a call of this version of `T`, or of a patch that only
    /// words it otherwise.
    #[must_use]
    pub fn arguments<T: Tool>(&self) -> Option<T> {
        self.is_of::<T>().then(|| T::from_json(&self.call.arguments).ok())?
    }

    /// The arguments as compact JSON, with an escape for each character that could hide text from the person.
    #[must_use]
    pub fn arguments_json(&self) -> String {
        marking::escape_markup(&self.call.arguments)
    }

    /// A digest of all that a confirmation is bound to. Store the call under it and put it in the
    /// form that the person answers, and their yes cannot land on another call.
    #[must_use]
    pub fn digest(&self) -> String {
        let Self { call, version, fingerprint, tenant, principal, effect_id, expires_at, arguments_digest } = self;
        let (id, expires_at) = (call.id.as_deref().unwrap_or_default(), &expires_at.to_string());
        let bound = [&*call.name, version, fingerprint, tenant, principal, id, effect_id, expires_at, arguments_digest];
        digest_of(&[&["driftlock confirmation 1"], &bound[..]].concat())
    }

    /// How long it can still be resumed. Zero means that it has expired.
    #[must_use]
    pub fn time_left(&self) -> Duration {
        Duration::from_secs(self.expires_at.saturating_sub(seconds_now()))
    }

    /// Records that a person, whom the program has authenticated, has seen these arguments and said yes.
    #[must_use]
    pub fn confirm(&self, person: impl Into<String>) -> Confirmation {
        Confirmation { pending: self.clone(), confirmed_by: person.into() }
    }

    /// Writes it for storage.
    #[must_use]
    pub fn to_json(&self) -> String {
        self.stored().to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// When it is damaged, or in a newer format.
    pub fn from_json(text: &str) -> Result<Self, StoredError> {
        Fields::read(text)?.into_pending()
    }

    /// What it is bound to and this call is not, if anything.
    pub(super) fn mismatch<T: Tool>(&self, arguments: &T, who: Principal<'_>) -> Option<&'static str> {
        let is_same = |json: String| {
            json == self.call.arguments || arguments_digest(&json).is_ok_and(|digest| digest == self.arguments_digest)
        };
        if !self.is_of::<T>() {
            Some("confirmed for another tool or version")
        } else if self.principal() != who {
            Some("confirmed for another principal")
        } else if !arguments.to_json().is_ok_and(is_same) {
            Some("confirmed for other arguments")
        } else {
            None
        }
    }

    pub(super) fn audit(&self) -> Audit<'_> {
        Audit {
            tool: &self.call.name,
            version: &self.version,
            effect_id: &self.effect_id,
            arguments_digest: &self.arguments_digest,
            tenant: &self.tenant,
            principal: Some(&self.principal),
            ..Audit::default()
        }
    }

    fn is_of<T: Tool>(&self) -> bool {
        let asked = (&*self.version, &*self.fingerprint);
        self.call.name == T::NAME && (asked == (T::VERSION, T::FINGERPRINT) || T::REWORDINGS.contains(&asked))
    }

    fn stored(&self) -> Value {
        json!({
            FORMAT_KEY: FORMAT,
            "tool": self.call.name,
            "version": self.version,
            "fingerprint": self.fingerprint,
            "tenant": self.tenant,
            "principal": self.principal,
            "call_id": self.call.id,
            "effect_id": self.effect_id,
            "expires_at": self.expires_at,
            // As a string, so that no database's JSON type can round or reorder them.
            "arguments": self.call.arguments,
            "digest": self.digest(),
        })
    }
}

impl Confirmation {
    /// The call that was confirmed.
    #[must_use]
    pub fn pending(&self) -> &Pending {
        &self.pending
    }

    /// Who confirmed it.
    #[must_use]
    pub fn confirmed_by(&self) -> &str {
        &self.confirmed_by
    }

    pub(super) fn audit(&self) -> Audit<'_> {
        Audit { confirmed_by: Some(&self.confirmed_by), ..self.pending.audit() }
    }

    /// Writes it for storage, such as in the queue of the worker that resumes it.
    #[must_use]
    pub fn to_json(&self) -> String {
        let mut stored = self.pending.stored();
        stored["confirmed_by"] = self.confirmed_by.as_str().into();
        stored.to_string()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    ///
    /// When it is damaged or in a newer format, or is a call that nobody has confirmed.
    pub fn from_json(text: &str) -> Result<Self, StoredError> {
        let mut fields = Fields::read(text)?;
        Ok(Self { confirmed_by: fields.text("confirmed_by")?, pending: fields.into_pending()? })
    }
}

fn seconds_now() -> u64 {
    // A clock before 1970 is wrong, and lets nothing be resumed.
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(u64::MAX, |since| since.as_secs())
}

/// The members of a stored object that have not been taken yet.
struct Fields(BTreeMap<String, Json>);

impl Fields {
    fn read(text: &str) -> Result<Self, StoredError> {
        let Ok(Json::Object(members)) = Json::from_json(text) else { return Err(damaged("it is not a JSON object")) };
        let mut fields = Self(members.into());
        match fields.number(FORMAT_KEY)? {
            FORMAT => Ok(fields),
            0 => Err(damaged("there is no format 0")),
            newer => Err(StoredError::NewerFormat(newer)),
        }
    }

    fn text(&mut self, key: &str) -> Result<String, StoredError> {
        match self.0.remove(key) {
            Some(Json::String(text)) => Ok(text),
            _ => Err(damaged(format!("`{key}` is missing, or is no string"))),
        }
    }

    fn number(&mut self, key: &str) -> Result<u64, StoredError> {
        let number = if let Some(Json::Number(number)) = self.0.remove(key) { number.to_integer() } else { None };
        number.ok_or_else(|| damaged(format!("`{key}` is missing, or is no whole number")))
    }

    fn into_pending(mut self) -> Result<Pending, StoredError> {
        let has_no_id = self.0.get("call_id") == Some(&Json::Null) && self.0.remove("call_id").is_some();
        let id = if has_no_id { None } else { Some(self.text("call_id")?) };
        let call = ToolCall { id, name: self.text("tool")?, arguments: self.text("arguments")? };
        let pending = Pending {
            arguments_digest: arguments_digest(&call.arguments).map_err(|_| damaged("the arguments are not JSON"))?,
            call,
            version: self.text("version")?,
            fingerprint: self.text("fingerprint")?,
            tenant: self.text("tenant")?,
            principal: self.text("principal")?,
            effect_id: self.text("effect_id")?,
            expires_at: self.number("expires_at")?,
        };
        if self.text("digest")? != pending.digest() {
            Err(damaged("its digest does not follow from the rest"))
        } else if self.0.is_empty() {
            Ok(pending)
        } else {
            Err(damaged("it has a key that does not belong"))
        }
    }
}

fn damaged(how: impl Into<String>) -> StoredError {
    StoredError::Damaged(how.into())
}

impl fmt::Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").field("tool", &self.tool()).field("version", &self.version).finish_non_exhaustive()
    }
}

impl fmt::Debug for Confirmation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Confirmation").field("pending", &self.pending).finish_non_exhaustive()
    }
}

impl fmt::Display for StoredError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => {
                write!(f, "the stored call has format {format}, and this driftlock reads format {FORMAT}: upgrade it")
            }
            Self::Damaged(how) => write!(f, "the stored call is damaged: {how}"),
        }
    }
}

impl std::error::Error for StoredError {}
