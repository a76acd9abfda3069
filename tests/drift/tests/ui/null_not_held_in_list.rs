use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    readings: Vec<u16>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    readings: Vec<Option<u16>>,
}

fn main() {}
