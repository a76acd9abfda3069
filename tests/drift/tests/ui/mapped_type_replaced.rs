use drift_tests::Colour;
use drift_tests::event::v1::Event;
use driftlock::Consumer;
use driftlock::Omittable;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    colour: Omittable<String>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    colour: Omittable<Colour>,
}

fn main() {}
