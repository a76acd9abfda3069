use drift_tests::shipment::v1::Shipment;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Shipment, partial)]
struct Row {
    grams: i32,
    //~ error: `Row::grams` is an `i32`, but `grams` is an integer from 0 to 4294967295 in shipment 1.0.0
    //~   schema: schemas/shipment/1.0.0.json:5
    //~   note: `i32` holds -2147483648 to 2147483647
    //~   help: use `u32` in place of `i32`, or bound the value in the schema
    //~   help: to check each value at run time instead, mark the field `#[contract(try_from)]`
}

#[derive(Consumer)]
#[contract(Shipment, partial)]
struct NearMiss {
    pieces: i32,
}
