use drift_tests::event::v1::Event;
use drift_tests::shared::address::Address;
use driftlock::Consumer;

struct Plain {
    city: String,
}

#[derive(Consumer)]
#[contract(Address, partial)]
struct Site {
    city: String,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    visits: Vec<Plain>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    visits: Vec<Site>,
}

fn main() {}
