use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer, serde::Deserialize)]
#[contract(Ticket, partial)]
struct Row {
    #[serde(default)]
    place: Option<String>,
}

#[derive(Consumer, serde::Deserialize)]
#[contract(Ticket, partial)]
struct NearMiss {
    #[serde(default)]
    #[contract(local)]
    seen: bool,
}

fn main() {}
