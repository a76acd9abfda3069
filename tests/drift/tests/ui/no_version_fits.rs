use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial)]
struct Row {
    priority: bool,
}

#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial)]
struct NearMiss {
    priority: u8,
}

fn main() {}
