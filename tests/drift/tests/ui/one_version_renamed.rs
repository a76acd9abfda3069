use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial)]
struct Row {
    location: Option<String>,
}

#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial)]
struct NearMiss {
    #[contract(rename(v2::Ticket = "place"))]
    location: Option<String>,
}

fn main() {}
