use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    offset: u64,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    offset: i8,
}

fn main() {}
