use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    readings: Vec<Option<u8>>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    readings: Vec<Option<i16>>,
}

fn main() {}
