use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row<Id> {
    #[contract(local)]
    id: Id,
    cost: u16,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss<Id> {
    #[contract(local)]
    id: Id,
    cost: u32,
}

fn main() {}
