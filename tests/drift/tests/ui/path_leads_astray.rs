use drift_tests::shipment::v1::Shipment;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Shipment, partial)]
struct Row {
    #[contract(path = "/sendr/address/city")]
    //~ error: `Row::city` reads the property `sendr`, which shipment 1.0.0 does not have
    //~   schema: schemas/shipment/1.0.0.json:6
    //~   note: did you mean `sender`?
    //~   help: write `sender` in its place in the `path`
    city: String,
    #[contract(path = "/receiver/email")]
    //~ error: `Row::email` reads the property `email`, which `Party` of shipment 1.0.0 does not have
    //~   schema: schemas/shipment/1.0.0.json:14
    //~   note: `Row` has no field for `fullName`, `phone`, `address`
    //~   help: remove the field, or correct its `path`
    email: Option<String>,
    #[contract(path = "/speed/hours")]
    //~ error: the `path` of `Row::hours` leads through `speed`, which is an enum (`shipment::v1_0_0::Speed`) in shipment 1.0.0
    //~   schema: schemas/shipment/1.0.0.json:9
    //~   note: a path leads only through objects that declare their properties
    //~   help: end the path at `speed`, and pick from it with `#[contract(with = function)]`
    hours: i64,
}

#[derive(Consumer)]
#[contract(Shipment, partial)]
struct NearMiss {
    #[contract(path = "/sender/address/city")]
    city: String,
}
