use drift_tests::batch::v1::Batch;
use drift_tests::shared::address::Address;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Batch)]
struct Row(Vec<Option<Address>>);

#[derive(Producer)]
#[contract(Batch)]
struct NearMiss(Vec<Address>);

fn main() {}
