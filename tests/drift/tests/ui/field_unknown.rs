use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address)]
struct Row {
    city: String,
    floor: Option<i16>,
    row_id: i64,
}

#[derive(Consumer)]
#[contract(Address)]
struct NearMiss {
    city: String,
    floor: Option<i16>,
    #[contract(local)]
    row_id: i64,
}

fn main() {}
