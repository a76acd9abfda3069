use drift_tests::batch::v1::Batch;
use drift_tests::shared::address::Address;
use driftlock::Consumer;
use driftlock::Producer;

#[derive(Consumer)]
#[contract(Address, partial)]
struct Site {
    city: String,
}

#[derive(Consumer, Producer)]
#[contract(Address)]
struct Both {
    city: String,
    floor: Option<i16>,
}

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Batch)]
struct Row(Vec<Site>);

#[derive(Producer)]
#[contract(Batch)]
struct NearMiss(Vec<Both>);

fn main() {}
