//! Stores orders in SQLite. One struct is both the table's row and a consumer of the contract, so a change to the
//! schema that the table cannot hold stops `cargo check`.

use std::error::Error;

use contracts::order::v1::{Address, Order, State};
use driftlock::{Consumer, Contract, build};
use sqlx::{Connection, FromRow, SqliteConnection};

mod contracts {
    driftlock::include_contracts!();
}

const TABLE: &str = "CREATE TABLE orders (
    id INTEGER PRIMARY KEY, state TEXT NOT NULL, pieces INTEGER NOT NULL, note TEXT, city TEXT
) STRICT";

/// The columns that a list of orders shows.
#[derive(Consumer, FromRow, Debug, PartialEq)]
#[contract(Order, partial)]
struct Summary {
    state: String,
    pieces: i32,
}

#[derive(Consumer, FromRow, Debug, PartialEq)]
#[contract(Order, ignore("/address/street"))]
struct Row {
    #[contract(local)]
    id: i64,
    #[contract(flatten)]
    #[sqlx(flatten)]
    summary: Summary,
    note: Option<String>,
    #[contract(path = "/address/city")]
    city: Option<String>,
}

async fn insert(database: &mut SqliteConnection, row: &Row) -> sqlx::Result<()> {
    let Row { id, summary: Summary { state, pieces }, note, city } = row;
    let insert = sqlx::query("INSERT INTO orders (id, state, pieces, note, city) VALUES (?, ?, ?, ?, ?)");
    insert.bind(id).bind(state).bind(pieces).bind(note).bind(city).execute(database).await.map(drop)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let received = Order::from_json(r#"{"state": "open", "pieces": 2, "note": "collects it", "address": null}"#)?;
    let made = build!(Order {
        state: State::Paid,
        pieces: 40,
        note: None,
        address: Address { city: "Ulm", street: "Mill Lane" }
    });
    made.validate()?;
    let rows = [Row::from_contract(received, 1), Row::from_contract(made, 2)];

    let mut database = SqliteConnection::connect("sqlite::memory:").await?;
    sqlx::query(TABLE).execute(&mut database).await?;
    for row in &rows {
        insert(&mut database, row).await?;
    }

    let stored: Vec<Row> = sqlx::query_as("SELECT * FROM orders ORDER BY id").fetch_all(&mut database).await?;
    assert_eq!(stored, rows);
    for row in stored {
        println!("{row:?}");
    }
    Ok(())
}

#[test]
fn the_rows_come_back_as_they_were_stored() {
    main().unwrap();
}
