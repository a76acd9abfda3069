use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address)]
enum Choice {
    Here,
    There,
}

#[derive(Consumer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: Option<i64>,
}

fn main() {}
