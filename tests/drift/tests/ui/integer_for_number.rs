use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    ratio: i64,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    ratio: f32,
}

fn main() {}
