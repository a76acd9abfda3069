use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event)]
struct Row {
    r#type: String,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    r#type: String,
}

fn main() {}
