use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial)]
struct Row {
    cost: i16,
}

#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial)]
struct NearMiss {
    cost: i32,
}

fn main() {}
