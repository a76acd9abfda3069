use drift_tests::event::v1::Event;
use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address)]
struct Row {
    city: String,
    floor: i16,
}

#[derive(Consumer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: Option<i16>,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Outer {
    site: Box<Row>,
    visits: Vec<Row>,
}

fn main() {}
