use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

type Text = String;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    place: Text,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    summary: Text,
}

fn main() {}
