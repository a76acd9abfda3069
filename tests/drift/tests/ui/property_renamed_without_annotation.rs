use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    title: String,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    summary: String,
}

fn main() {}
