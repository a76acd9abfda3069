use drift_tests::command::v1::Command;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Command)]
enum Choice {
    Ping,
    Lock { door: String, until: Option<String> },
}

#[derive(Consumer)]
#[contract(Command)]
enum NearMiss {
    Ping,
    Lock { door: String, until: Option<String> },
    Dim { level: u16 },
}

fn main() {}
