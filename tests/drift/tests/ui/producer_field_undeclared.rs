use drift_tests::shared::address::Address;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Address)]
struct Row {
    city: String,
    floor: i64,
    street: String,
}

#[derive(Producer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: i64,
    #[contract(local)]
    street: String,
}

fn main() {}
