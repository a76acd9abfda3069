//! What an operator does with a ledger.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Ending, Ledger, LedgerError};
use crate::telemetry::{Audit, AuditEvent};

/// A call whose outcome is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsettled {
    /// The id that its handler was given.
    pub effect_id: String,
    /// Whose call it was.
    pub tenant: String,
    /// Whom the model acted for, unless a ledger of format 1 recorded the call.
    pub principal: Option<String>,
    /// On whose confirmation it ran.
    pub confirmed_by: Option<String>,
    /// The tool's name.
    pub tool: String,
    /// The version of the tool's contract.
    pub version: String,
    /// The digest of its arguments.
    pub arguments_digest: String,
    /// The caller's [ids](crate::Telemetry::with_id).
    pub ids: BTreeMap<String, String>,
    /// The number of its last attempt.
    pub attempt: u32,
    /// How long ago that began.
    pub age: Duration,
}

impl Ledger {
    /// Up to `limit` of the calls whose outcome is unknown, oldest first.
    ///
    /// # Errors
    ///
    /// When the database cannot be reached.
    pub async fn unsettled(&self, limit: u32) -> Result<Vec<Unsettled>, LedgerError> {
        let records = self.in_time(self.store.unknown(limit)).await?.into_iter();
        let calls = records.map(|record| Unsettled {
            effect_id: record.id,
            tenant: record.tenant,
            principal: record.principal,
            confirmed_by: record.confirmed_by,
            tool: record.tool,
            version: record.version,
            arguments_digest: record.arguments_digest,
            ids: record.ids,
            attempt: record.attempt,
            age: record.age,
        });
        Ok(calls.collect())
    }

    /// Frees the key of a call that someone has found to have had no effect, so that it can run again.
    ///
    /// It changes nothing, and gives `false`, if the call has since been settled or tried again.
    ///
    /// # Errors
    ///
    /// When the database cannot be reached.
    pub async fn rule_out(&self, call: &Unsettled) -> Result<bool, LedgerError> {
        let is_freed = self.end(&call.effect_id, call.attempt, Ending::NoEffect).await?;
        if is_freed {
            let audit = Audit {
                tool: &call.tool,
                version: &call.version,
                effect_id: &call.effect_id,
                arguments_digest: &call.arguments_digest,
                tenant: &call.tenant,
                principal: call.principal.as_deref(),
                attempt: Some(call.attempt),
                ..Audit::default()
            };
            self.telemetry(None).or_ids(call.ids.clone()).audit(AuditEvent::RuledOut, audit);
        }
        Ok(is_freed)
    }

    /// Forgets the calls that were settled longer ago than `age`, and counts them. Their keys can then run again.
    ///
    /// It keeps each call whose outcome is unknown, and each that a confirmation could still repeat.
    /// Requests for confirmation that have expired go too.
    /// The [time-out](Self::with_timeout) does not apply, since there may be many.
    ///
    /// # Errors
    ///
    /// When the database cannot be reached.
    pub async fn prune(&self, age: Duration) -> Result<u64, LedgerError> {
        self.store.prune(age).await
    }
}
