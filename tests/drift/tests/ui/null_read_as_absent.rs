use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;
use driftlock::Omittable;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    place: Omittable<String>,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    place: Omittable<Option<String>>,
}

fn main() {}
