use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row<T> {
    summary: T,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss<T> {
    #[contract(local)]
    summary: T,
}

fn main() {}
