//! Turns a model's answers about maintenance tickets into work orders, and refuses the bad ones.
//!
//! To see the drift check, rename `location` in `schemas/triage/2.0.0.json` and run `cargo check -p triage`.
//! That version is a draft. The same edit to the released 1.0.0 is stopped by the lock.

mod contracts {
    driftlock::include_contracts!();
}

use contracts::triage::v2::{Category, Triage};
use driftlock::Contract;

#[derive(driftlock::Consumer)]
#[contract(Triage, ignore(contact, deadline_days))]
struct WorkOrder {
    category: Team,
    priority: u8,
    summary: String,
    location: Option<String>,
    need_onsite: bool,
}

#[derive(Debug, driftlock::Consumer)]
#[contract(Category)]
enum Team {
    Water,
    Road,
    Power,
    Other,
}

const ANSWERS: [&str; 3] = [
    r#"{"category": "water", "priority": 4, "summary": "A pipe has burst in the cellar.",
        "location": "12 Mill Lane", "need_onsite": true, "contact": "+44 20 7946 0123", "deadline_days": 0}"#,
    r#"{"category": "Road", "priority": 9, "summary": "There is a pothole.",
        "locaton": "the bridge", "need_onsite": true, "contact": null, "deadline_days": null}"#,
    r#"{"category": "power", "priority": 2, "summary": "A street lamp flick"#,
];

fn dispatch(order: &WorkOrder) {
    println!("{:?} team, priority {}: {}", order.category, order.priority, order.summary);
    match &order.location {
        Some(location) if order.need_onsite => println!("  go to {location}\n"),
        None if order.need_onsite => println!("  ask where it is\n"),
        _ => println!("  no visit needed\n"),
    }
}

fn main() {
    for answer in ANSWERS {
        match Triage::from_json(answer) {
            Ok(triage) => dispatch(&triage.into()),
            Err(rejection) => println!("{}\n", rejection.detailed()),
        }
    }
}
