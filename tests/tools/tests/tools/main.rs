//! Generated tool sets, run through the gates and the ledger.
//!
//! The ledger is an SQLite file, unless `DRIFTLOCK_TEST_POSTGRES` has the URL of a server, as it does in `.ci/postgres`.

mod audit;
mod confirmations;
mod conversation;
mod events;
mod format_1;
mod gates;
mod ledger;
mod opening;
mod portable;
mod probe;
mod processes;
mod providers;
mod specimens;
mod traces;

use driftlock_llm::ToolCall;
use driftlock_llm::tools::ToolOutcome;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tool_tests::{Clerk, Conduct, Journal, office, open};

/// A database without tables, and an empty journal.
struct Site {
    folder: tempfile::TempDir,
    place: String,
}

/// A connection of the test's own to the ledger's database.
enum Direct {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

impl Site {
    async fn new() -> Self {
        events::listen();
        let folder = tempfile::tempdir().unwrap();
        let Ok(server) = std::env::var("DRIFTLOCK_TEST_POSTGRES") else {
            return Self { place: folder.path().join("ledger.db").to_str().unwrap().to_owned(), folder };
        };
        let schema = format!("test_{}", fastrand::u64(..));
        let site = Self { place: format!("{server}?options=-c%20search_path%3D{schema}"), folder };
        site.direct().await.run(&format!("CREATE SCHEMA {schema}")).await;
        site
    }

    fn is_postgres(&self) -> bool {
        self.place.starts_with("postgres://")
    }

    fn journal(&self) -> Journal {
        Journal(self.folder.path().join("journal"))
    }

    /// How often any effect has begun.
    fn effects(&self) -> usize {
        self.journal().begun().len()
    }

    /// A handler with connections of its own.
    async fn clerk(&self) -> Clerk {
        Clerk::new(open(&self.place).await.unwrap(), self.journal())
    }

    async fn direct(&self) -> Direct {
        if self.is_postgres() {
            Direct::Postgres(PgConnection::connect(&self.place).await.unwrap())
        } else {
            Direct::Sqlite(SqliteConnection::connect(&format!("sqlite://{}?mode=rwc", self.place)).await.unwrap())
        }
    }
}

impl Direct {
    async fn run(&mut self, sql: &str) {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        match self {
            Self::Sqlite(connection) => drop(sql.execute(connection).await.unwrap()),
            Self::Postgres(connection) => drop(sql.execute(connection).await.unwrap()),
        }
    }
}

async fn set_up() -> (Site, Clerk) {
    let site = Site::new().await;
    let clerk = site.clerk().await;
    (site, clerk)
}

fn acting(clerk: &Clerk, conduct: Conduct) -> Clerk {
    Clerk { conduct, ..clerk.clone() }
}

async fn run(clerk: &Clerk, call: &ToolCall) -> ToolOutcome {
    office::OPENAI.with_all().run(clerk, call).await
}

/// The status and the course, such as `forbidden scope`.
fn end(outcome: &ToolOutcome) -> String {
    format!("{} {}", outcome.status(), outcome.course().as_str())
}

/// What the model is told of a failure.
fn told(outcome: &ToolOutcome) -> Value {
    serde_json::from_str(&outcome.text()).unwrap()
}
