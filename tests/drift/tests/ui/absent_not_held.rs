use drift_tests::event::v1::Event;
use driftlock::Consumer;
use driftlock::Omittable;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    note: String,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    note: Omittable<String>,
}

fn main() {}
