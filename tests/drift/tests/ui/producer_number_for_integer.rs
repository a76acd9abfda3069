use drift_tests::shared::address::Address;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Address)]
struct Row {
    city: String,
    floor: f64,
}

#[derive(Producer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: u128,
}

fn main() {}
