use drift_tests::event::v1::Event;
use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(Address, partial)]
struct Site {
    #[contract(local)]
    id: i64,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    site: Site,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    site: Address,
}

fn main() {}
