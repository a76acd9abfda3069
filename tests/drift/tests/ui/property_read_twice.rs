use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    summary: String,
    #[contract(rename = "summary")]
    title: String,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    #[contract(rename = "summary")]
    title: String,
}

fn main() {}
