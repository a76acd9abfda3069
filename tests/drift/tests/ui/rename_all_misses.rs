use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial, rename_all = "kebab-case")]
struct Row {
    need_onsite: bool,
}

#[derive(Consumer)]
#[contract(Ticket, partial, rename_all = "camelCase")]
struct NearMiss {
    need_onsite: bool,
}

fn main() {}
