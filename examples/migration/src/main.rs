//! A service in the middle of a roll-out: it reads triage 1 and 2, and still writes 1 for one reader.

use driftlock::{Consent, Fill, Origin};

use crate::contracts::triage::{migrate, v1, v2};

mod contracts {
    driftlock::include_contracts!();
}

struct Rules;

/// Version 2 has two more properties. Without these methods, `migrate::read` would not compile.
impl migrate::UpTo2_0_0 for Rules {
    fn contact(&self, _old: &v1::Triage) -> Fill<Option<String>> {
        Ok(Origin::Rule.gave(None))
    }

    fn deadline_days(&self, old: &v1::Triage) -> Fill<Option<i64>> {
        Ok(Origin::Rule.gave((old.priority == 5).then_some(0)))
    }
}

/// Version 1 has no place for them, and nothing is lost without consent.
impl migrate::DownTo1_0_0 for Rules {
    fn drop_contact(&self, _old: &v2::Triage) -> Consent {
        Ok(())
    }

    fn drop_deadline_days(&self, old: &v2::Triage) -> Consent {
        match old.deadline_days {
            Some(0) if old.priority < 5 => Err("version 1 would hide that this is due today".into()),
            _ => Ok(()),
        }
    }
}

const STORED: &str = r#"{
    "schema_version": "1.0.0",
    "producer": "intake 0.9",
    "data": {"category": "water", "priority": 5, "summary": "A main has burst.", "location": null, "need_onsite": true}
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ticket = migrate::read(STORED, &Rules)?;
    println!("written as {}, due in {:?} days", ticket.schema_version, ticket.value.deadline_days);
    for (path, origin) in ticket.origins.iter() {
        println!("{path} came from a {origin}");
    }

    let ticket = ticket.into_traced();
    println!("{}", ticket.to_stamped("dispatch 2.1")?);
    println!("{}", migrate::write(&ticket, "1.0.0", "dispatch 2.1", &Rules)?);

    if let Err(error) = migrate::read(&STORED.replace("1.0.0", "3.0.0"), &Rules) {
        println!("{error}");
    }
    Ok(())
}
