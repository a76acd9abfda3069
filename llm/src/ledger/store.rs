//! The few things that the ledger asks of a database. Each but pruning is one atomic statement.

use std::time::Duration;

use futures_util::future::BoxFuture;

use super::{AuditEntry, LedgerError};
use crate::telemetry::Ids;

pub(super) type Statement<'a, T> = BoxFuture<'a, Result<T, LedgerError>>;

/// The call that a record is about.
pub(crate) struct Entry<'a> {
    pub(crate) id: &'a str,
    pub(crate) tenant: &'a str,
    pub(crate) principal: &'a str,
    pub(crate) confirmed_by: Option<&'a str>,
    pub(crate) tool: &'a str,
    pub(crate) version: &'a str,
    pub(crate) arguments_digest: &'a str,
    pub(crate) ids: &'a Ids,
}

/// What the ledger holds for one key.
pub(crate) struct Record {
    pub(super) id: String,
    pub(super) tenant: String,
    pub(super) principal: Option<String>,
    pub(super) confirmed_by: Option<String>,
    pub(super) tool: String,
    pub(super) version: String,
    pub(super) arguments_digest: String,
    pub(super) ids: Ids,
    pub(super) state: State,
    pub(crate) attempt: u32,
    /// When that attempt began. With its number, it tells the attempt from any other, even after pruning.
    pub(super) started_at: i64,
    pub(crate) age: Duration,
}

pub(super) enum State {
    /// An attempt is within its lease.
    Running,
    /// An attempt failed in a way that says nothing of its effect, or its lease ran out.
    Unknown,
    /// No attempt has had an effect, so the key is free.
    Free,
    /// The effect has happened. It has no result if that broke its contract.
    Done(Option<String>),
}

/// How an attempt ended without a result.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    NoEffect,
    Unknown,
}

/// The state of a request for confirmation.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    Open,
    Confirmed,
    Refused,
}

/// Which entries to list.
#[derive(Clone, Copy)]
pub(super) enum Filter<'a> {
    Effect(&'a str),
    /// Those whose ids may have this one. The database only compares text, so it can give too many.
    Id {
        tenant: &'a str,
        name: &'a str,
        id: &'a str,
    },
}

pub(super) trait Store: Send + Sync {
    fn read<'a>(&'a self, id: &'a str) -> Statement<'a, Option<Record>>;

    /// Starts the attempt after `last`. False if the record has moved on since `last` was read.
    fn begin<'a>(&'a self, entry: &'a Entry<'a>, last: Option<&'a Record>, lease: Duration) -> Statement<'a, bool>;

    /// Records that the effect has happened, whichever attempt is the latest. The first result stays.
    fn record<'a>(&'a self, entry: &'a Entry<'a>, result: Option<&'a str>) -> Statement<'a, bool>;

    /// Ends an attempt. False if there is a later one, or a result.
    fn end<'a>(&'a self, id: &'a str, attempt: u32, ending: Ending) -> Statement<'a, bool>;

    /// Records an open question about an effect. False if it is there already.
    fn ask<'a>(&'a self, entry: &'a Entry<'a>, digest: &'a str, keep_for: Duration) -> Statement<'a, bool>;

    /// Moves a question `to` a state if it is still open, and gives the state that it then has and the ids that it
    /// was asked with.
    fn answer<'a>(
        &'a self,
        id: &'a str,
        digest: &'a str,
        to: Question,
        person: Option<&'a str>,
    ) -> Statement<'a, Option<(Question, Ids)>>;

    /// The questions and records that pass a filter, oldest first.
    fn entries<'a>(&'a self, filter: Filter<'a>) -> Statement<'a, Vec<AuditEntry>>;

    /// The records whose state is unknown, oldest first.
    fn unknown(&self, limit: u32) -> Statement<'_, Vec<Record>>;

    /// Deletes the settled records that have not changed for `age`, and counts them.
    fn prune(&self, age: Duration) -> Statement<'_, u64>;

    fn close(&self) -> BoxFuture<'_, ()>;

    /// The timer of the runtime that the database's driver needs anyway.
    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()>;
}
