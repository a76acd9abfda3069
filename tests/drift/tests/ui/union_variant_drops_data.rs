use drift_tests::command::v1::Command;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Command)]
enum Choice {
    Ping,
    Dim,
    Lock { door: String, until: Option<String> },
}

#[derive(Consumer)]
#[contract(Command)]
enum NearMiss {
    Ping,
    #[contract(ignore(level))]
    Dim,
    Lock {
        door: String,
        until: Option<String>,
    },
}

fn main() {}
