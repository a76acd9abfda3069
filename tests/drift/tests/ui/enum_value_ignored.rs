use drift_tests::ticket::v2::Category;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Category, ignore(Power))]
enum Choice {
    Water,
    Road,
}

#[derive(Consumer)]
#[contract(Category, ignore(Power), try_from)]
enum NearMiss {
    Water,
    Road,
}

fn main() {}
