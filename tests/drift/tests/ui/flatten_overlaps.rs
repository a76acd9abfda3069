use drift_tests::ticket::v2::Ticket;
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Cost {
    cost: u32,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Row {
    cost: u32,
    #[contract(flatten)]
    bill: Cost,
    //~ error: `Row::cost` and `Row::bill` both use `cost` in ticket 2.0.0
    //~   schema: schemas/ticket/2.0.0.json:8
    //~   help: a value is moved and not copied, so leave it to one of the two
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial)]
struct Twice {
    #[contract(flatten)]
    near: NearMiss,
    #[contract(flatten)]
    bill: Cost,
    //~ error: `Twice::near` and `Twice::bill` both use `cost` in ticket 2.0.0
    //~   schema: schemas/ticket/2.0.0.json:8
    //~   help: a value is moved and not copied, so leave it to one of the two
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Ticket, partial, ignore(cost))]
struct Ignoring {
    #[contract(flatten)]
    bill: Cost,
    //~ error: `cost` is ignored, but `Ignoring::bill` uses it in ticket 2.0.0
    //~   schema: schemas/ticket/2.0.0.json:8
    //~   help: remove it from `ignore(..)`
}

#[derive(Consumer)]
#[contract(Ticket, partial)]
struct NearMiss {
    priority: u8,
    #[contract(flatten)]
    bill: Cost,
}
