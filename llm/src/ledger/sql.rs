//! The ledger's statements, the same on every database.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Database, Encode, Executor, FromRow, IntoArguments, Pool, SqlSafeStr, SqlStr, Type};

use super::error::FORMAT;
use super::store::{Filter, State, Statement, Store};
use super::{AuditEntry, Ending, Entry, EntryState, Ledger, LedgerError, Question, Record};
use crate::telemetry::Ids;

/// The columns of [`Row`]. A lease that has run out makes the state unknown without a write.
const SELECT: &str = "
    SELECT effect_id, tenant, tool, arguments_digest,
        CASE WHEN state = 'running' AND lease_until < {now} THEN 'unknown' ELSE state END,
        attempt, started_at, {now} - started_at, result, version, principal, confirmed_by, ids
    FROM driftlock_ledger";

type Text = Option<String>;

type Row = (String, String, String, String, String, i64, i64, i64, Text, String, Text, Text, Text);

/// The columns of [`AuditRow`], from both tables.
const ENTRIES: &str = "
    SELECT effect_id, state, since, tenant, principal, person, tool, version, arguments_digest, ids FROM (
        SELECT effect_id, state, COALESCE(answered_at, asked_at) AS since, 0 AS stage,
            tenant, principal, answered_by AS person, tool, version, arguments_digest, ids
        FROM driftlock_questions
        UNION ALL
        SELECT effect_id, CASE WHEN state = 'running' AND lease_until < {now} THEN 'unknown' ELSE state END, changed_at, 1,
            tenant, principal, confirmed_by, tool, version, arguments_digest, ids
        FROM driftlock_ledger
    ) AS entries";

const OLDEST_FIRST: &str = "ORDER BY COALESCE(since, 0), stage";

type AuditRow = (String, String, Option<i64>, Text, Text, Text, Text, Text, Text, Text);

/// `$7` and `$8` are the attempt that was read and when it began, or zero if there was no record.
const BEGIN: &str = "
    INSERT INTO driftlock_ledger AS seen
    VALUES ($1, $2, $3, $4, $5, 'running', $7 + 1, {now}, {now} + $6, {now}, NULL, $9, $10, $11)
    ON CONFLICT (effect_id) DO UPDATE SET
        version = excluded.version, arguments_digest = excluded.arguments_digest, state = excluded.state,
        attempt = excluded.attempt, started_at = excluded.started_at, lease_until = excluded.lease_until,
        changed_at = excluded.changed_at, principal = excluded.principal, confirmed_by = excluded.confirmed_by,
        ids = excluded.ids
    WHERE seen.attempt = $7 AND seen.started_at = $8 AND seen.state <> 'done'";

const RECORD: &str = "
    UPDATE driftlock_ledger SET state = 'done', result = $3, changed_at = {now}
    WHERE effect_id = $1 AND arguments_digest = $2 AND state <> 'done'";

const END: &str = "
    UPDATE driftlock_ledger SET state = $3, changed_at = {now}
    WHERE effect_id = $1 AND attempt = $2 AND state IN ('running', 'unknown')";

const UNKNOWN: &str =
    "WHERE state = 'unknown' OR (state = 'running' AND lease_until < {now}) ORDER BY started_at LIMIT $1";

const ASK: &str = "
    INSERT INTO driftlock_questions
        (effect_id, digest, tenant, principal, tool, version, arguments_digest, ids, state, keep_until, asked_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'open', {now} + $9, {now}) ON CONFLICT DO NOTHING";

const ANSWER: &str = "
    UPDATE driftlock_questions SET
        state = CASE WHEN state = 'open' THEN $3 ELSE state END,
        answered_by = CASE WHEN state = 'open' AND $3 <> 'open' THEN $4 ELSE answered_by END,
        answered_at = CASE WHEN state = 'open' AND $3 <> 'open' THEN {now} ELSE answered_at END
    WHERE effect_id = $1 AND digest = $2 RETURNING state, ids";

/// A question stays as long as its call does, so that a late answer still learns what became of that.
const PRUNE_QUESTIONS: &str = "
    DELETE FROM driftlock_questions AS asked WHERE keep_until <= {now} AND NOT EXISTS (
        SELECT 1 FROM driftlock_ledger
        WHERE effect_id = asked.effect_id AND (state IN ('running', 'unknown') OR changed_at > {now} - $1))";

/// A call stays as long as its questions do, so that no confirmation can run it again.
const PRUNE: &str = "
    DELETE FROM driftlock_ledger AS seen WHERE state IN ('done', 'free') AND changed_at <= {now} - $1
        AND NOT EXISTS (SELECT 1 FROM driftlock_questions WHERE effect_id = seen.effect_id)";

/// What differs between databases.
pub(super) trait Dialect: Database {
    /// The database's clock, in milliseconds since 1970. No two machines' clocks are ever compared.
    const NOW: &'static str;
    /// Starts a transaction that no other such transaction overlaps.
    const BEGIN_ALONE: &'static str;

    fn rows_affected(result: &Self::QueryResult) -> u64;
}

/// A ledger's database, with the statements in its dialect.
pub(super) struct Sql<DB: Database> {
    pool: Pool<DB>,
    read: SqlStr,
    begin: SqlStr,
    record: SqlStr,
    end: SqlStr,
    unknown: SqlStr,
    ask: SqlStr,
    answer: SqlStr,
    entries_of_effect: SqlStr,
    entries_with_id: SqlStr,
    prune_questions: SqlStr,
    prune: SqlStr,
}

/// The ledger in a database whose tables have this format.
pub(super) fn ledger<DB: Dialect>(pool: Pool<DB>, format: i64) -> Result<Ledger, LedgerError>
where
    Sql<DB>: Store,
{
    if format != FORMAT {
        return Err(LedgerError::NewerFormat(format));
    }
    let statement =
        |parts: &[&str]| AssertSqlSafe(Arc::<str>::from(parts.join(" ").replace("{now}", DB::NOW))).into_sql_str();
    Ok(Ledger::new(Sql {
        pool,
        read: statement(&[SELECT, "WHERE effect_id = $1"]),
        begin: statement(&[BEGIN]),
        record: statement(&[RECORD]),
        end: statement(&[END]),
        unknown: statement(&[SELECT, UNKNOWN]),
        ask: statement(&[ASK]),
        answer: statement(&[ANSWER]),
        entries_of_effect: statement(&[ENTRIES, "WHERE effect_id = $1", OLDEST_FIRST]),
        // Both databases have `replace`, and it has no wildcards.
        entries_with_id: statement(&[ENTRIES, "WHERE tenant = $1 AND replace(ids, $2, '') <> ids", OLDEST_FIRST]),
        prune_questions: statement(&[PRUNE_QUESTIONS]),
        prune: statement(&[PRUNE]),
    }))
}

impl<DB: Dialect> Sql<DB>
where
    for<'c> &'c mut DB::Connection: Executor<'c, Database = DB>,
    DB::Arguments: IntoArguments<DB>,
    for<'r> Row: FromRow<'r, DB::Row>,
{
    async fn count(&self, query: Query<'_, DB, DB::Arguments>) -> Result<u64, LedgerError> {
        Ok(DB::rows_affected(&query.execute(&self.pool).await.map_err(failed)?))
    }

    fn change<'a>(&'a self, query: Query<'a, DB, DB::Arguments>) -> Statement<'a, bool> {
        async { Ok(self.count(query).await? > 0) }.boxed()
    }

    async fn records(&self, query: Query<'_, DB, DB::Arguments>) -> Result<Vec<Record>, LedgerError> {
        let rows = query.fetch_all(&self.pool).await.map_err(failed)?;
        rows.iter().map(|row| Row::from_row(row).map(record).map_err(failed)).collect()
    }
}

impl<DB: Dialect> Store for Sql<DB>
where
    for<'c> &'c mut DB::Connection: Executor<'c, Database = DB>,
    DB::Arguments: IntoArguments<DB>,
    for<'r> Row: FromRow<'r, DB::Row>,
    for<'r> AuditRow: FromRow<'r, DB::Row>,
    for<'r> (String, Text): FromRow<'r, DB::Row>,
    for<'q> i64: Encode<'q, DB> + Type<DB>,
    for<'q> &'q str: Encode<'q, DB> + Type<DB>,
    for<'q> Option<&'q str>: Encode<'q, DB>,
{
    fn read<'a>(&'a self, id: &'a str) -> Statement<'a, Option<Record>> {
        async move { Ok(self.records(sqlx::query(self.read.clone()).bind(id)).await?.pop()) }.boxed()
    }

    fn begin<'a>(&'a self, entry: &'a Entry<'a>, last: Option<&'a Record>, lease: Duration) -> Statement<'a, bool> {
        let Entry { id, tenant, principal, confirmed_by, tool, version, arguments_digest, ids } = *entry;
        let (attempt, started_at) = last.map_or((0, 0), |last| (last.attempt.into(), last.started_at));
        let texts = [id, tenant, tool, version, arguments_digest];
        let query = texts.into_iter().fold(sqlx::query(self.begin.clone()), Query::bind);
        let query = [millis(lease), attempt, started_at].into_iter().fold(query, Query::bind);
        self.change(query.bind(principal).bind(confirmed_by).bind(&*write_ids(ids)))
    }

    fn record<'a>(&'a self, entry: &'a Entry<'a>, result: Option<&'a str>) -> Statement<'a, bool> {
        let query = sqlx::query(self.record.clone()).bind(entry.id).bind(entry.arguments_digest);
        self.change(query.bind(result))
    }

    fn end<'a>(&'a self, id: &'a str, attempt: u32, ending: Ending) -> Statement<'a, bool> {
        let state = match ending {
            Ending::NoEffect => "free",
            Ending::Unknown => "unknown",
        };
        self.change(sqlx::query(self.end.clone()).bind(id).bind(i64::from(attempt)).bind(state))
    }

    fn ask<'a>(&'a self, entry: &'a Entry<'a>, digest: &'a str, keep_for: Duration) -> Statement<'a, bool> {
        let Entry { id, tenant, principal, tool, version, arguments_digest, ids, .. } = *entry;
        let texts = [id, digest, tenant, principal, tool, version, arguments_digest, &write_ids(ids)];
        self.change(texts.into_iter().fold(sqlx::query(self.ask.clone()), Query::bind).bind(millis(keep_for)))
    }

    fn answer<'a>(
        &'a self,
        id: &'a str,
        digest: &'a str,
        to: Question,
        person: Option<&'a str>,
    ) -> Statement<'a, Option<(Question, Ids)>> {
        let state = match to {
            Question::Open => "open",
            Question::Confirmed => "confirmed",
            Question::Refused => "refused",
        };
        let query = sqlx::query_as::<DB, (String, Text)>(self.answer.clone());
        let query = query.bind(id).bind(digest).bind(state).bind(person);
        async {
            // SQLite commits only when every row has been read.
            let mut rows = query.fetch_all(&self.pool).await.map_err(failed)?;
            Ok(rows.pop().map(|(state, ids)| (question(&state), read_ids(ids))))
        }
        .boxed()
    }

    fn entries<'a>(&'a self, filter: Filter<'a>) -> Statement<'a, Vec<AuditEntry>> {
        async move {
            let rows: Result<Vec<AuditRow>, _> = match filter {
                Filter::Effect(id) => {
                    sqlx::query_as(self.entries_of_effect.clone()).bind(id).fetch_all(&self.pool).await
                }
                Filter::Id { tenant, name, id } => {
                    let member = format!("{}:{}", Value::from(name), Value::from(id));
                    sqlx::query_as(self.entries_with_id.clone()).bind(tenant).bind(&*member).fetch_all(&self.pool).await
                }
            };
            Ok(rows.map_err(failed)?.into_iter().map(audit_entry).collect())
        }
        .boxed()
    }

    fn unknown(&self, limit: u32) -> Statement<'_, Vec<Record>> {
        self.records(sqlx::query(self.unknown.clone()).bind(i64::from(limit))).boxed()
    }

    fn prune(&self, age: Duration) -> Statement<'_, u64> {
        async move {
            self.count(sqlx::query(self.prune_questions.clone()).bind(millis(age))).await?;
            self.count(sqlx::query(self.prune.clone()).bind(millis(age))).await
        }
        .boxed()
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        self.pool.close().boxed()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        tokio::time::sleep(duration).boxed()
    }
}

fn record(row: Row) -> Record {
    let (
        id,
        tenant,
        tool,
        arguments_digest,
        state,
        attempt,
        started_at,
        age,
        result,
        version,
        principal,
        confirmed_by,
        ids,
    ) = row;
    let state = match state.as_str() {
        "running" => State::Running,
        "free" => State::Free,
        "done" => State::Done(result),
        _ => State::Unknown,
    };
    let (attempt, age) = (attempt.try_into().unwrap_or(u32::MAX), Duration::from_millis(age.try_into().unwrap_or(0)));
    let ids = read_ids(ids);
    Record {
        id,
        tenant,
        principal,
        confirmed_by,
        tool,
        version,
        arguments_digest,
        ids,
        state,
        attempt,
        started_at,
        age,
    }
}

fn audit_entry(row: AuditRow) -> AuditEntry {
    let (effect_id, state, since, tenant, principal, person, tool, version, arguments_digest, ids) = row;
    let state = match state.as_str() {
        "open" => EntryState::Asked,
        "confirmed" => EntryState::Confirmed,
        "refused" => EntryState::Refused,
        "running" => EntryState::Running,
        "free" => EntryState::NoEffect,
        "done" => EntryState::Done,
        _ => EntryState::Unknown,
    };
    let since = since.and_then(|millis| UNIX_EPOCH.checked_add(Duration::from_millis(millis.try_into().ok()?)));
    AuditEntry {
        effect_id,
        state,
        since,
        tenant,
        principal,
        person,
        tool,
        version,
        arguments_digest,
        ids: read_ids(ids),
    }
}

fn write_ids(ids: &Ids) -> String {
    serde_json::to_string(ids).unwrap_or_default()
}

fn read_ids(json: Text) -> Ids {
    json.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

fn question(state: &str) -> Question {
    match state {
        "open" => Question::Open,
        "confirmed" => Question::Confirmed,
        _ => Question::Refused,
    }
}

/// Rounds up, and stays small enough to be added to a time.
fn millis(duration: Duration) -> i64 {
    duration.as_micros().div_ceil(1000).try_into().unwrap_or(i64::MAX).min(i64::MAX / 2)
}

pub(super) fn failed(error: sqlx::Error) -> LedgerError {
    match error {
        sqlx::Error::PoolTimedOut => LedgerError::TimedOut,
        error => LedgerError::Database(error.into()),
    }
}
