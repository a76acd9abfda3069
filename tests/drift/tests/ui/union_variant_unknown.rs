use drift_tests::event::v1::Owner;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Owner)]
enum Choice {
    Integer(u32),
    String(String),
    List(Vec<u32>),
}

#[derive(Consumer)]
#[contract(Owner)]
enum NearMiss {
    Integer(u32),
    String(String),
}

fn main() {}
