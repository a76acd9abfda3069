use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, ignore(category, priority, place, cost))]
struct Row {
    summary: String,
}

#[derive(Consumer)]
#[contract(Ticket, ignore(category, priority, place, cost))]
struct NearMiss {
    summary: String,
    need_onsite: bool,
}

fn main() {}
