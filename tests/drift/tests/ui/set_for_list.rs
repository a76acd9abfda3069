use drift_tests::event::v1::Event;
use driftlock::Consumer;
use std::collections::BTreeSet;
use std::collections::VecDeque;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    tags: BTreeSet<String>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    tags: VecDeque<String>,
}

fn main() {}
