use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial, try_from)]
struct Row {
    cost: u16,
}

#[derive(Consumer)]
#[contract(Ticket, partial, try_from)]
struct NearMiss {
    #[contract(try_from)]
    cost: u16,
}

fn main() {}
