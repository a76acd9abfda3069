use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    fax: Vec<bool>,
}

#[derive(Consumer)]
#[contract(drift_tests::ticket::v1::Ticket, partial)]
struct NearMiss {
    fax: Vec<bool>,
}

fn main() {}
