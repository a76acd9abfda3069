use drift_tests::command::v1::Command;
use driftlock::Producer;

#[cfg(not(test))]
#[derive(Producer)]
#[contract(Command)]
enum Choice {
    Ping,
    Lock { door: String },
}

#[derive(Producer)]
#[contract(Command)]
enum NearMiss {
    Ping,
    Lock { door: String, until: Option<String> },
}

fn main() {}
