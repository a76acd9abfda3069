use drift_tests::event::v1::Event;
use driftlock::Consumer;
use uuid::Uuid;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    trace: Uuid,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    trace: Option<Uuid>,
}

fn main() {}
