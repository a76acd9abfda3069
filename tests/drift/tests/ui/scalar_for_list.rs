use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    tags: String,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    tags: Box<[Box<str>]>,
}

fn main() {}
