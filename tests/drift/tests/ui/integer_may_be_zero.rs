use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;
use std::num::NonZero;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    cost: NonZero<u32>,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    priority: NonZero<u32>,
}

fn main() {}
