use drift_tests::shared::address::Address;
use driftlock::Consumer;

#[derive(Consumer)]
#[contract(Address, ignore(floor))]
struct City {
    city: String,
}

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Address)]
//~ error: `Row` neither uses nor ignores `floor`, which
//~   schema: schemas/_shared/address.json:5
//~   help: add the field `floor: Option<i64>`, or add `ignore(floor)` to `#[contract(..)]`
struct Row {
    #[contract(flatten)]
    place: City,
}

#[derive(Consumer)]
#[contract(Address)]
struct NearMiss {
    #[contract(flatten)]
    place: City,
    floor: Option<i16>,
}
