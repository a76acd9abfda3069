use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

struct Text(String);

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    summary: Text,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    #[contract(with = Text)]
    summary: Text,
}

fn main() {}
