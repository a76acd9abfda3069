use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    cost: i16,
}

#[derive(Consumer)]
#[contract(drift_tests::ticket::v1::Ticket, partial)]
struct NearMiss {
    cost: i16,
}

fn main() {}
