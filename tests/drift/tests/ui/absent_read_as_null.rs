use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    patch: Option<String>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    #[contract(absent_as_none)]
    patch: Option<String>,
}

fn main() {}
