use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v2::Ticket, partial)]
struct Row {
    category: v1::Category,
}

#[derive(Consumer)]
#[contract(v2::Ticket, partial)]
struct NearMiss {
    category: v2::Category,
}

fn main() {}
