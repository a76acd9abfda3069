use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial, ignore(phone))]
struct Row {
    cost: i32,
}

#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial, ignore(fax))]
struct NearMiss {
    cost: i32,
}

fn main() {}
