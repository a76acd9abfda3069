use drift_tests::ticket::v2::Category;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Category)]
enum Choice {
    Water,
    Gas,
}

#[derive(Producer)]
#[contract(Category)]
enum NearMiss {
    Water,
}

fn main() {}
