use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
struct Row(u8);

#[derive(Consumer)]
#[contract(transparent)]
struct NearMiss(u8);

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Outer {
    priority: Row,
}

fn main() {}
