use drift_tests::batch::v1::Batch;
use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Batch)]
struct Row {
    sites: Vec<Address>,
}

#[derive(Consumer)]
#[contract(Batch)]
struct NearMiss(Vec<Address>);

fn main() {}
