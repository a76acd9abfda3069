use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    priority: String,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    priority: i128,
}

fn main() {}
