use drift_tests::event::v1::Owner;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Owner)]
enum Choice {
    Integer { id: u32 },
    String(String),
}

#[derive(Consumer)]
#[contract(Owner)]
enum NearMiss {
    Integer(u32),
    String(String),
}

fn main() {}
