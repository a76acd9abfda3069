use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    place: String,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    place: Option<String>,
    summary: Option<String>,
}

fn main() {}
