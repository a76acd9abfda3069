use drift_tests::command::v1::Command;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Command)]
struct Row {
    door: String,
}

#[derive(Consumer)]
#[contract(drift_tests::command::v1::Lock, partial)]
struct NearMiss {
    door: String,
}

fn main() {}
