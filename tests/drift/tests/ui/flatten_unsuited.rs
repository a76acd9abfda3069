use drift_tests::ticket::{v1, v2};
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(v1::Ticket, partial)]
struct Old {
    cost: u32,
}

#[derive(Consumer)]
#[contract(v2::Ticket, partial)]
struct Keyed {
    #[contract(local)]
    id: u32,
}

#[derive(Consumer)]
#[contract(v2::Ticket, partial)]
struct Small {
    #[contract(try_from)]
    cost: u8,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(v2::Ticket)]
struct Row {
    #[contract(flatten)]
    old: Old,
    //~ error: `Row::old` flattens an `Old`, which is not a consumer of ticket 2.0.0
    //~   schema: schemas/ticket/2.0.0.json:1
    //~   help: flatten a struct that derives `Consumer` and names `ticket::v2_0_0::Ticket` as its contract
    //~   help: a consumer of a nested object needs no `flatten`: name the field after that property
    #[contract(flatten)]
    keyed: Keyed,
    //~ error: `Row::keyed` flattens a `Keyed`, which has `local` fields
    //~   schema: schemas/ticket/2.0.0.json:1
    //~   help: move them to `Row`, whose constructor then takes them
    #[contract(flatten)]
    small: Small,
    //~ error: `Row::small` flattens `Small`, whose conversion can fail
    //~   schema: schemas/ticket/2.0.0.json:1
    //~   help: add `try_from` to the `#[contract(..)]` of `Row`, which then gets `TryFrom` in place of `From`
}

#[derive(Consumer)]
#[contract(v2::Ticket, partial, try_from)]
struct NearMiss {
    #[contract(flatten)]
    small: Small,
}
