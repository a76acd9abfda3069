use drift_tests::shared::address::Address;
use driftlock::Omittable;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Address)]
struct Row {
    city: Omittable<String>,
    floor: i64,
}

#[derive(Producer)]
#[contract(drift_tests::wide::v1::Wide)]
struct NearMiss {
    k0: Omittable<i64>,
}

fn main() {}
