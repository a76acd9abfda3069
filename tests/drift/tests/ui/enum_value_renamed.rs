use drift_tests::ticket::v2::Category;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Category)]
enum Choice {
    Water,
    Road,
    Electric,
}

#[derive(Consumer)]
#[contract(drift_tests::ticket::v1::Category)]
enum NearMiss {
    Water,
    Road,
    Electric,
}

fn main() {}
