//! What an auditor asks of a ledger.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::store::Filter;
use super::{Ledger, LedgerError};

/// A request for confirmation or an effect, as it stands now. It holds no arguments and no result.
///
/// What a ledger of format 1 did not keep is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditEntry {
    /// The effect that it is about.
    pub effect_id: String,
    /// What it is, and how far it has come.
    pub state: EntryState,
    /// When it last changed, by the database's clock.
    pub since: Option<SystemTime>,
    /// Whose call it was.
    pub tenant: Option<String>,
    /// Whom the model acted for.
    pub principal: Option<String>,
    /// Who answered the request, or on whose confirmation the effect's latest attempt ran.
    pub person: Option<String>,
    /// The tool's name.
    pub tool: Option<String>,
    /// The version of the tool's contract.
    pub version: Option<String>,
    /// The digest of the arguments.
    pub arguments_digest: Option<String>,
    /// The caller's [ids](crate::Telemetry::with_id).
    pub ids: BTreeMap<String, String>,
}

/// How far a request for confirmation or an effect has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryState {
    /// A request that nobody has answered.
    Asked,
    /// A request whose first answer was yes.
    Confirmed,
    /// A request whose first answer was no.
    Refused,
    /// An effect whose attempt is within its lease.
    Running,
    /// An effect that may or may not have happened.
    Unknown,
    /// An effect that no attempt has had.
    NoEffect,
    /// An effect that has happened.
    Done,
}

impl Ledger {
    /// An effect and the requests to confirm it, oldest first.
    ///
    /// # Errors
    ///
    /// When the database cannot be reached.
    pub async fn entries_of_effect(&self, effect_id: &str) -> Result<Vec<AuditEntry>, LedgerError> {
        self.in_time(self.store.entries(Filter::Effect(effect_id))).await
    }

    /// A tenant's requests and effects that have this [id](crate::Telemetry::with_id), oldest first.
    ///
    /// It reads through both tables, so the [time-out](Self::with_timeout) does not apply.
    ///
    /// # Errors
    ///
    /// When the database cannot be reached.
    pub async fn entries_with_id(&self, tenant: &str, name: &str, id: &str) -> Result<Vec<AuditEntry>, LedgerError> {
        let mut entries = self.store.entries(Filter::Id { tenant, name, id }).await?;
        entries.retain(|entry| entry.ids.get(name).is_some_and(|own| own == id));
        Ok(entries)
    }
}
