use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address, ignore(flor))]
struct Row {
    city: String,
}

#[derive(Consumer)]
#[contract(Address, ignore("floor"))]
struct NearMiss {
    city: String,
}

fn main() {}
