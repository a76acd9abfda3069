//! The ledger on a PostgreSQL server.

use sqlx::postgres::{PgConnectOptions, PgConnection, PgPool, PgPoolOptions, PgQueryResult};
use sqlx::{Connection, Postgres};

use super::sql::{self, Dialect, failed};
use super::{LONGEST, Ledger, LedgerError, tables};

impl Dialect for Postgres {
    const NOW: &'static str = "CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000 AS BIGINT)";
    // Two sessions that create one table at once collide, even with `IF NOT EXISTS`. The number spells "driftloc".
    const BEGIN_ALONE: &'static str =
        "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(7237963439898652515)";

    fn rows_affected(result: &PgQueryResult) -> u64 {
        result.rows_affected()
    }
}

impl Ledger {
    /// Opens the ledger in a PostgreSQL database, which several machines can share, and makes or migrates its tables.
    ///
    /// For TLS, depend on `sqlx` with one of its `tls-*` features, and put `sslmode=verify-full` in the URL.
    ///
    /// # Errors
    ///
    /// When the server cannot be reached or refuses, or its ledger has a newer format.
    pub async fn postgres(url: &str) -> Result<Self, LedgerError> {
        let options: PgConnectOptions = url.parse().map_err(failed)?;
        // A pool would try again until its time was up, and then not say what was wrong.
        let format = in_time(async {
            let mut connection = PgConnection::connect_with(&options).await?;
            let format = tables::set_up::<Postgres>(&mut connection).await?;
            connection.close().await.map(|()| format)
        })
        .await?;
        sql::ledger(PgPoolOptions::new().acquire_timeout(LONGEST).connect_lazy_with(options), format)
    }

    /// Opens the ledger through a pool that the program already has. [`close`](Self::close) closes that pool.
    ///
    /// # Errors
    ///
    /// As for [`postgres`](Self::postgres).
    pub async fn postgres_pool(pool: PgPool) -> Result<Self, LedgerError> {
        let format = in_time(async { tables::set_up::<Postgres>(&mut *pool.acquire().await?).await }).await?;
        sql::ledger(pool, format)
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, sqlx::Error>>) -> Result<T, LedgerError> {
    tokio::time::timeout(Ledger::TIMEOUT, work).await.map_err(|_| LedgerError::TimedOut)?.map_err(failed)
}
