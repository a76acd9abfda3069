//! Consumers of every field of the model contracts, which borrow their strings.

#![expect(dead_code, reason = "the fields are built, and then dropped")]

use std::borrow::Cow;

use driftlock::Consumer;

use crate::contracts::{records, triage, triages};

#[derive(Consumer)]
#[contract(triage::v1::Triage, from_json)]
#[contract(triages::v1::TriagesItem)]
pub(super) struct Triage<'a> {
    category: Category,
    priority: i64,
    summary: Cow<'a, str>,
    location: Option<Cow<'a, str>>,
    need_onsite: bool,
    contact: Option<Cow<'a, str>>,
    deadline_days: Option<i64>,
}

#[derive(Consumer)]
#[contract(triage::v1::Category, triages::v1::Category)]
enum Category {
    Water,
    Road,
    Power,
    Other,
}

#[derive(Consumer)]
#[contract(triages::v1::Triages, from_json)]
pub(super) struct Triages<'a>(Vec<Triage<'a>>);

#[derive(Consumer)]
#[contract(records::v1::Records, from_json)]
pub(super) struct Records<'a> {
    records: Vec<Record<'a>>,
}

#[derive(Consumer)]
#[contract(records::v1::RecordsItem)]
struct Record<'a> {
    id: i64,
    name: Cow<'a, str>,
    status: records::v1::Status,
    quantity: i64,
    price: f64,
    score: f64,
    active: bool,
    note: Option<Cow<'a, str>>,
}
