use drift_tests::event::v1::Event;
use driftlock::Consumer;
use std::collections::BTreeMap;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Event, partial)]
struct Row {
    totals: BTreeMap<String, u8>,
}

#[derive(Consumer)]
#[contract(Event, partial)]
struct NearMiss {
    totals: BTreeMap<String, u16>,
}

fn main() {}
