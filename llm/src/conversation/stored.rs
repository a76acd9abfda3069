//! A conversation between two processes. `docs/stored-formats.md` specifies its JSON.

use std::error::Error;
use std::fmt;

use driftlock::Contract;
use serde::{Deserialize, Serialize};

use super::{Conversation, Counts, Progress};
use crate::Transcript;
use crate::telemetry::Ids;

/// The format that is written, and the only one that there is.
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    driftlock_conversation: u64,
    contract: String,
    /// The tenant and the id, if it has tools.
    principal: Option<[String; 2]>,
    ids: Ids,
    spent: Counts,
    transcript: Transcript,
    calls: Vec<Progress>,
    inbox: Vec<String>,
}

/// The one key that every format has.
#[derive(Deserialize)]
struct Head {
    driftlock_conversation: u64,
}

/// Why a stored conversation could not be restored. It holds nothing of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// A later release wrote it, in this format.
    NewerFormat(u64),
    /// It has been changed or cut short, or is something else. The text says where.
    Damaged(String),
    /// It asks for another contract.
    OtherContract,
    /// Its tools acted for another tenant or principal, or only one of the two conversations has tools.
    OtherPrincipal,
}

impl<T: Contract + Send + Sync> Conversation<'_, T> {
    /// Writes what has been said and done, with the ids and what is spent of the budgets.
    ///
    /// It holds every message and any answer of a person, so keep it where only the program can read and write.
    #[must_use]
    pub fn to_json(&self) -> String {
        let stored = Stored {
            driftlock_conversation: FORMAT,
            contract: T::NAME.to_owned(),
            principal: self.principal(),
            ids: self.telemetry_with_ids().ids().clone(),
            spent: self.spent,
            transcript: self.request.transcript(),
            calls: self.calls.clone(),
            inbox: self.inbox.clone(),
        };
        serde_json::to_string(&stored).unwrap_or_default()
    }

    /// Goes on from what [`to_json`](Self::to_json) wrote, in place of all that has been said here.
    ///
    /// Call it after [`tools`](Self::tools). The stored ids apply where the telemetry has none of their name. The
    /// contract's version may have changed since.
    ///
    /// # Errors
    ///
    /// When it is damaged or in a newer format, or is for another contract or principal. Nothing is changed then.
    pub fn restore(&mut self, json: &str) -> Result<(), RestoreError> {
        let json = json.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Head>(json).map_err(|error| damaged(&error))?.driftlock_conversation {
            FORMAT => {}
            0 => return Err(RestoreError::Damaged("there is no format 0".to_owned())),
            newer => return Err(RestoreError::NewerFormat(newer)),
        }
        let stored: Stored = serde_json::from_str(json).map_err(|error| damaged(&error))?;
        if stored.contract != T::NAME {
            return Err(RestoreError::OtherContract);
        } else if stored.principal != self.principal() {
            return Err(RestoreError::OtherPrincipal);
        }
        let request = self.request.clone().with_transcript(stored.transcript);
        if !stored.calls.is_empty() && stored.calls.len() != request.open_calls().len() {
            return Err(RestoreError::Damaged("its `calls` are not those of its transcript".to_owned()));
        }
        (self.request, self.calls, self.inbox) = (request, stored.calls, stored.inbox);
        (self.spent, self.ids) = (stored.spent, stored.ids);
        Ok(())
    }

    fn principal(&self) -> Option<[String; 2]> {
        let principal = self.tools.as_ref()?.principal();
        Some([principal.tenant, principal.id].map(str::to_owned))
    }
}

/// The parser's own message may quote the text.
fn damaged(error: &serde_json::Error) -> RestoreError {
    let what = match error {
        _ if error.is_eof() => "it is cut off",
        _ if error.is_syntax() => "it is not JSON",
        _ => "a key or a value is missing or wrong",
    };
    RestoreError::Damaged(format!("{what} at line {}, column {}", error.line(), error.column()))
}

/// A pending call as a string that holds its own stored form.
pub(super) mod pending_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::tools::Pending;

    pub(in crate::conversation) fn serialize<S: Serializer>(
        pending: &Pending,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&pending.to_json())
    }

    pub(in crate::conversation) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Pending, D::Error> {
        Pending::from_json(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the stored conversation ")?;
        match self {
            Self::NewerFormat(format) => {
                write!(f, "has format {format}, and this driftlock reads format {FORMAT}: upgrade it")
            }
            Self::Damaged(how) => write!(f, "is damaged: {how}"),
            Self::OtherContract => f.write_str("asks for another contract"),
            Self::OtherPrincipal => f.write_str("is another principal's; give this one its `tools` before restoring"),
        }
    }
}

impl Error for RestoreError {}
