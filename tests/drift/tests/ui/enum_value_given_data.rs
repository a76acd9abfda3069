use drift_tests::ticket::v2::Category;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Category)]
enum Choice {
    Water,
    Road,
    Power(u8),
}

#[derive(Consumer)]
#[contract(Category)]
enum NearMiss {
    Water,
    Road,
    Power,
}

fn main() {}
