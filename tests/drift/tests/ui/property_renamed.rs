use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, ignore(category, priority, summary, cost, need_onsite))]
struct Row {
    location: Option<String>,
}

#[derive(Consumer)]
#[contract(Ticket, ignore(category, priority, summary, cost, need_onsite))]
struct NearMiss {
    #[contract(rename = "place")]
    location: Option<String>,
}

fn main() {}
