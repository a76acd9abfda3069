use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    cost: Option<Box<u16>>,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    cost: Option<Box<u32>>,
}

fn main() {}
