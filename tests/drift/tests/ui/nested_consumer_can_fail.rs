use drift_tests::event::v1::Event;
use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(Address, partial, try_from)]
struct Site {
    city: String,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    site: Site,
}

#[derive(Consumer)]
#[contract(Event, partial, try_from)]
struct NearMiss {
    site: Site,
}

fn main() {}
