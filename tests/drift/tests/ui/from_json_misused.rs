use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v1::Ticket, v2::Ticket, partial, from_json)]
//~ error: `from_json` goes through one contract, and would have to guess among several
//~   help: put it beside one of them, as in `#[contract(v1::Triage)] #[contract(v2::Triage, from_json)]`
struct Row {
    cost: u32,
}

#[derive(Consumer)]
#[contract(v1::Ticket)]
#[contract(v2::Ticket, from_json)]
#[contract(partial)]
struct NearMiss {
    cost: u32,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v2::Ticket, partial, from_json)]
//~ error: `from_json` has no value for the `local` field `id`
//~   help: read the contract's type, and pass it to `from_contract`
struct Stored {
    #[contract(local)]
    id: u64,
    cost: u32,
}
