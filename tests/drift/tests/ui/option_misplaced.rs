use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    #[contract(partial)]
    //~ error: `partial` goes on a struct or enum, not on a field
    //~   help: a field takes `with`, `try_with`, `produce_with`, `try_produce_with`, `try_from`, `rename`, `path`, `flatten`, `local`, `absent_as_none`, `none_as_absent`
    summary: String,
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    summary: String,
}
