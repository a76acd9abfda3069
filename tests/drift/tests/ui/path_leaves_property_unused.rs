use drift_tests::shipment::v1::Party;
use driftlock::Consumer;

#[cfg(not(test))]
#[derive(Consumer)]
#[contract(Party, ignore(full_name, phone))]
//~ error: `Row` neither uses nor ignores `floor`, which
//~   schema: schemas/_shared/address.json:5
//~   help: add the field `#[contract(path = "/address/floor")] floor`, or add `ignore("/address/floor")` to `#[contract(..)]`
struct Row {
    #[contract(path = "/address/city")]
    city: String,
}

#[derive(Consumer)]
#[contract(Party, ignore(full_name, phone, "/address/floor"))]
struct NearMiss {
    #[contract(path = "/address/city")]
    city: String,
}
