use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    count: f64,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    offset: f64,
}

fn main() {}
