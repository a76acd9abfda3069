use drift_tests::command::v1::Command;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Command)]
enum Choice {
    Ping,
    Dim { level: u16 },
    Lock { door: String },
}

#[derive(Consumer)]
#[contract(Command)]
enum NearMiss {
    Ping,
    Dim {
        level: u16,
    },
    #[contract(partial)]
    Lock {
        door: String,
    },
}

fn main() {}
