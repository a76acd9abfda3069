use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    point: (String, u8),
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    point: (Box<str>, i16),
}

fn main() {}
