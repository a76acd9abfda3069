use drift_tests::event::v1::Event;
use driftlock::Consumer;
use uuid::Uuid;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial, try_from)]
struct Row {
    day: Uuid,
}

#[derive(Consumer)]
#[contract(Event, partial, try_from)]
struct NearMiss {
    id: Uuid,
}

fn main() {}
