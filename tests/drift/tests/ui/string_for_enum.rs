use drift_tests::ticket::v2::Category;
use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    category: String,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    category: Category,
}

fn main() {}
