//! The record that makes a tool's effect happen at most once.
//!
//! The feature `sqlite` adds `Ledger::sqlite`, for the processes of one machine, and `postgres` adds
//! `Ledger::postgres`, for several machines. Both need a tokio runtime.
#![cfg_attr(
    not(any(feature = "sqlite", feature = "postgres")),
    expect(dead_code, reason = "only a database can make a ledger")
)]

mod claim;
mod entries;
mod error;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(any(feature = "sqlite", feature = "postgres"))]
mod sql;
#[cfg(feature = "sqlite")]
mod sqlite;
mod store;
#[cfg(any(feature = "sqlite", feature = "postgres"))]
mod tables;
mod upkeep;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use claim::{History, Lease};
pub use entries::{AuditEntry, EntryState};
pub use error::LedgerError;
pub(crate) use store::{Ending, Entry, Question, Record};
pub use upkeep::Unsettled;

use self::store::Store;
use crate::Telemetry;

/// The longest lease or wait. It keeps every deadline within what clocks can hold.
const LONGEST: Duration = Duration::from_hours(365 * 24);

/// Where the calls of tools that write are recorded. Clones share their connections.
#[derive(Clone)]
pub struct Ledger {
    store: Arc<dyn Store>,
    lease: Duration,
    wait: Duration,
    timeout: Duration,
    telemetry: Option<Telemetry>,
}

impl Ledger {
    /// How long the database gets to answer, unless the program says otherwise.
    const TIMEOUT: Duration = Duration::from_secs(10);

    fn new(store: impl Store + 'static) -> Self {
        let (lease, wait) = (Duration::from_mins(1), Duration::from_secs(10));
        Self { store: Arc::new(store), lease, wait, timeout: Self::TIMEOUT, telemetry: None }
    }

    /// How long a handler may run: one minute by default. After that its future is dropped, and the
    /// outcome is unknown. It is also how long the call of a process that died counts as running.
    #[must_use]
    pub fn with_lease(self, lease: Duration) -> Self {
        Self { lease: lease.min(LONGEST), ..self }
    }

    /// How long a duplicate waits for the result of a call that is still running: 10 seconds by default.
    #[must_use]
    pub fn with_wait(self, wait: Duration) -> Self {
        Self { wait: wait.min(LONGEST), ..self }
    }

    /// How long the database gets to answer a statement before it counts as unreachable: 10 seconds by default.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: timeout.min(LONGEST), ..self }
    }

    /// Where each confirmation, refusal and effect is recorded, and with which [ids](Telemetry::with_id).
    ///
    /// By default they go to the telemetry of the conversation that made the call, or else to [`Telemetry::new`].
    #[must_use]
    pub fn with_telemetry(self, telemetry: Telemetry) -> Self {
        Self { telemetry: Some(telemetry), ..self }
    }

    /// The telemetry for a call that a conversation with this one made, with the ids of both.
    pub(crate) fn telemetry(&self, conversation: Option<&Telemetry>) -> Telemetry {
        let own = self.telemetry.as_ref().or(conversation).cloned().unwrap_or_default();
        own.or_ids(conversation.map(Telemetry::ids).cloned().unwrap_or_default())
    }

    /// Closes the connections, of every clone too. After that the ledger is unreachable.
    pub async fn close(&self) {
        self.store.close().await;
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { lease, wait, timeout, .. } = self;
        f.debug_struct("Ledger")
            .field("lease", lease)
            .field("wait", wait)
            .field("timeout", timeout)
            .finish_non_exhaustive()
    }
}
