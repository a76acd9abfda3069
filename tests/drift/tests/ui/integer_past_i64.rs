use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    huge: i64,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    huge: u64,
}

fn main() {}
