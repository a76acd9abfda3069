//! The ledger's tables and statements, the same on every database. `docs/stored-formats.md` specifies the tables.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sqlx::query::Query;
use sqlx::{
    AssertSqlSafe, Connection, Database, Encode, Executor, FromRow, IntoArguments, Pool, SqlSafeStr, SqlStr, Type,
};

use super::error::FORMAT;
use super::store::{State, Statement, Store};
use super::{Ending, Entry, Ledger, LedgerError, Question, Record};

const READ_FORMAT: &str = "SELECT format FROM driftlock_ledger_format";

const CREATE_FORMAT: &str = "CREATE TABLE IF NOT EXISTS driftlock_ledger_format (format BIGINT NOT NULL)";

const CREATE: &str = "
    CREATE TABLE driftlock_ledger (
        effect_id TEXT NOT NULL PRIMARY KEY,
        tenant TEXT NOT NULL,
        tool TEXT NOT NULL,
        version TEXT NOT NULL,
        arguments_digest TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('running', 'unknown', 'free', 'done')),
        attempt BIGINT NOT NULL,
        started_at BIGINT NOT NULL,
        lease_until BIGINT NOT NULL,
        changed_at BIGINT NOT NULL,
        result TEXT
    );
    CREATE TABLE driftlock_questions (
        effect_id TEXT NOT NULL,
        digest TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('open', 'confirmed', 'refused')),
        keep_until BIGINT NOT NULL,
        PRIMARY KEY (effect_id, digest)
    );
    INSERT INTO driftlock_ledger_format VALUES (1)";

/// The columns of [`Row`]. A lease that has run out makes the state unknown without a write.
const SELECT: &str = "
    SELECT effect_id, tenant, tool, arguments_digest,
        CASE WHEN state = 'running' AND lease_until < {now} THEN 'unknown' ELSE state END,
        attempt, started_at, {now} - started_at, result
    FROM driftlock_ledger";

type Row = (String, String, String, String, String, i64, i64, i64, Option<String>);

/// `$7` and `$8` are the attempt that was read and when it began, or zero if there was no record.
const BEGIN: &str = "
    INSERT INTO driftlock_ledger AS seen
    VALUES ($1, $2, $3, $4, $5, 'running', $7 + 1, {now}, {now} + $6, {now}, NULL)
    ON CONFLICT (effect_id) DO UPDATE SET
        version = excluded.version, arguments_digest = excluded.arguments_digest, state = excluded.state,
        attempt = excluded.attempt, started_at = excluded.started_at, lease_until = excluded.lease_until,
        changed_at = excluded.changed_at
    WHERE seen.attempt = $7 AND seen.started_at = $8 AND seen.state <> 'done'";

const RECORD: &str = "
    UPDATE driftlock_ledger SET state = 'done', result = $3, changed_at = {now}
    WHERE effect_id = $1 AND arguments_digest = $2 AND state <> 'done'";

const END: &str = "
    UPDATE driftlock_ledger SET state = $3, changed_at = {now}
    WHERE effect_id = $1 AND attempt = $2 AND state IN ('running', 'unknown')";

const UNKNOWN: &str =
    "WHERE state = 'unknown' OR (state = 'running' AND lease_until < {now}) ORDER BY started_at LIMIT $1";

const ASK: &str = "INSERT INTO driftlock_questions VALUES ($1, $2, 'open', {now} + $3) ON CONFLICT DO NOTHING";

const ANSWER: &str = "
    UPDATE driftlock_questions SET state = CASE WHEN state = 'open' THEN $3 ELSE state END
    WHERE effect_id = $1 AND digest = $2 RETURNING state";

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
    prune_questions: SqlStr,
    prune: SqlStr,
}

/// Makes the tables if they are missing, and gives their format.
pub(super) async fn set_up<DB: Dialect>(connection: &mut DB::Connection) -> Result<i64, sqlx::Error>
where
    for<'c> &'c mut DB::Connection: Executor<'c, Database = DB>,
    for<'r> (i64,): FromRow<'r, DB::Row>,
    DB::Arguments: IntoArguments<DB>,
{
    let read_format = || sqlx::query_scalar::<DB, i64>(READ_FORMAT);
    // Reading first lets a role that may not create tables use those that are there.
    if let Ok(format) = read_format().fetch_one(&mut *connection).await {
        return Ok(format);
    }
    let mut transaction = connection.begin_with(DB::BEGIN_ALONE).await?;
    sqlx::raw_sql(CREATE_FORMAT).execute(&mut *transaction).await?;
    let format = read_format().fetch_optional(&mut *transaction).await?;
    if format.is_none() {
        sqlx::raw_sql(CREATE).execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    Ok(format.unwrap_or(FORMAT))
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
    for<'r> (String,): FromRow<'r, DB::Row>,
    for<'q> i64: Encode<'q, DB> + Type<DB>,
    for<'q> &'q str: Encode<'q, DB> + Type<DB>,
    for<'q> Option<&'q str>: Encode<'q, DB>,
{
    fn read<'a>(&'a self, id: &'a str) -> Statement<'a, Option<Record>> {
        async move { Ok(self.records(sqlx::query(self.read.clone()).bind(id)).await?.pop()) }.boxed()
    }

    fn begin<'a>(&'a self, entry: &'a Entry<'a>, last: Option<&'a Record>, lease: Duration) -> Statement<'a, bool> {
        let Entry { id, tenant, tool, version, arguments_digest } = *entry;
        let (attempt, started_at) = last.map_or((0, 0), |last| (last.attempt.into(), last.started_at));
        let texts = [id, tenant, tool, version, arguments_digest];
        let query = texts.into_iter().fold(sqlx::query(self.begin.clone()), Query::bind);
        self.change([millis(lease), attempt, started_at].into_iter().fold(query, Query::bind))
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

    fn ask<'a>(&'a self, id: &'a str, digest: &'a str, keep_for: Duration) -> Statement<'a, bool> {
        self.change(sqlx::query(self.ask.clone()).bind(id).bind(digest).bind(millis(keep_for)))
    }

    fn answer<'a>(&'a self, id: &'a str, digest: &'a str, to: Question) -> Statement<'a, Option<Question>> {
        let state = match to {
            Question::Open => "open",
            Question::Confirmed => "confirmed",
            Question::Refused => "refused",
        };
        let query = sqlx::query_scalar::<DB, String>(self.answer.clone()).bind(id).bind(digest).bind(state);
        // SQLite commits only when every row has been read.
        async { Ok(query.fetch_all(&self.pool).await.map_err(failed)?.pop().as_deref().map(question)) }.boxed()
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

fn record((id, tenant, tool, arguments_digest, state, attempt, started_at, age, result): Row) -> Record {
    let state = match state.as_str() {
        "running" => State::Running,
        "free" => State::Free,
        "done" => State::Done(result),
        _ => State::Unknown,
    };
    let (attempt, age) = (attempt.try_into().unwrap_or(u32::MAX), Duration::from_millis(age.try_into().unwrap_or(0)));
    Record { id, tenant, tool, arguments_digest, state, attempt, started_at, age }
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
