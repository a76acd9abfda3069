use drift_tests::event::v1::Event;
use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(Address, partial)]
struct Site {
    city: String,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    owner: Site,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    site: Site,
}

fn main() {}
