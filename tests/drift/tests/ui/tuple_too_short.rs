use drift_tests::event::v1::Event;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    point: (String,),
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    point: (String, u16),
}

fn main() {}
