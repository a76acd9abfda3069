use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address)]
struct Row {
    ctiy: String,
    floor: Option<i16>,
}

#[derive(Consumer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: Option<i16>,
}

fn main() {}
