use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    #[contract(rename = "needsOnsite")]
    visit: bool,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    #[contract(rename = "needOnsite")]
    visit: bool,
}

fn main() {}
