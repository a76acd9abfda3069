use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    count: i32,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    #[contract(try_from)]
    count: i32,
}

fn main() {}
