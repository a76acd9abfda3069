use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    #[contract(local, rename = "cost")]
    id: u32,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    #[contract(local)]
    id: u32,
}

fn main() {}
