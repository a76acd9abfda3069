//! What an operator does with a ledger.

use std::time::Duration;

use super::{Ending, Ledger, LedgerError};

/// A call whose outcome is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unsettled {
    /// The id that its handler was given.
    pub effect_id: String,
    /// Whose call it was.
    pub tenant: String,
    /// The tool's name.
    pub tool: String,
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
            tool: record.tool,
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
        self.end(&call.effect_id, call.attempt, Ending::NoEffect).await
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
