use drift_tests::shared::address::Address;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Address)]
struct Row {
    city: String,
    floor: Option<Option<i64>>,
}

#[derive(Producer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: Option<i64>,
}

fn main() {}
