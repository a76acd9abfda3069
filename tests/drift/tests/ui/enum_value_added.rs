use drift_tests::ticket::v2::Category;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Category)]
enum Choice {
    Water,
    Road,
}

#[derive(Consumer)]
#[contract(Category)]
enum NearMiss {
    Power,
    Water,
    Road,
}

fn main() {}
