use drift_tests::ticket::v2::Category;
use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, ignore(fax))]
struct Row<T> {
    category: Category,
    priorty: u8,
    place: String,
    cost: u16,
    summary: T,
}

#[derive(Consumer)]
#[contract(Ticket, ignore(need_onsite))]
struct NearMiss {
    category: Category,
    priority: u8,
    place: Option<String>,
    cost: u32,
    summary: String,
}

fn main() {}
