use drift_tests::command::v1::Command;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Command)]
enum Choice {
    Ping,
    Dim { level: u8 },
    Lock { door: String, until: Option<String> },
}

#[derive(Consumer)]
#[contract(Command)]
enum NearMiss {
    Ping,
    Dim { level: i16 },
    Lock { door: String, until: Option<String> },
}

fn main() {}
