use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    mass: f32,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    mass: f64,
    ratio: f32,
}

fn main() {}
