use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(transparent)]
struct Small(u8);

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    cost: Small,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    priority: Small,
}

fn main() {}
