//! Turns a model's answers about maintenance tickets into work orders, and refuses the bad ones.

mod contracts {
    driftlock::include_contracts!();
}

use contracts::triage::v2::Triage;
use driftlock::Contract;

const ANSWERS: [&str; 3] = [
    r#"{"category": "water", "priority": 4, "summary": "A pipe has burst in the cellar.",
        "location": "12 Mill Lane", "need_onsite": true, "contact": "+44 20 7946 0123", "deadline_days": 0}"#,
    r#"{"category": "Road", "priority": 9, "summary": "There is a pothole.",
        "locaton": "the bridge", "need_onsite": true, "contact": null, "deadline_days": null}"#,
    r#"{"category": "power", "priority": 2, "summary": "A street lamp flick"#,
];

fn main() {
    for answer in ANSWERS {
        match Triage::from_json(answer) {
            Ok(triage) => println!("{triage:#?}\n"),
            Err(rejection) => println!("{}\n", rejection.detailed()),
        }
    }
}
