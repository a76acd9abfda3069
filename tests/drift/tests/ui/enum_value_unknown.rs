use drift_tests::ticket::v2::Category;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Category)]
enum Choice {
    Water,
    Road,
    Power,
    Gas,
}

#[derive(Consumer)]
#[contract(Category)]
enum NearMiss {
    Water,
    Road,
    #[contract(rename = "power")]
    Gas,
}

fn main() {}
